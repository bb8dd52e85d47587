"""Staff's sign-in, and rights in the reader's language: Django stores their names in English, and shows them so."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext, gettext_lazy

from reservo_site.accounts.credentials import signed_in
from reservo_site.accounts.forms import StaffSignInForm
from reservo_site.accounts.models import SignInDomain
from reservo_site.common.lookups import resembling

VERBS = {
    "add": gettext_lazy("can add"),
    "change": gettext_lazy("can change"),
    "delete": gettext_lazy("can delete"),
    "view": gettext_lazy("can view"),
}


class RightsField(forms.ModelMultipleChoiceField[Permission]):
    def label_from_instance(self, right: Permission) -> str:
        subject = capfirst(ContentType.objects.get_for_id(right.content_type_id).name)
        verb = VERBS.get(right.codename.partition("_")[0]) or gettext(right.name).lower()
        return f"{subject}: {verb}"


class TranslatedRights(admin.ModelAdmin[Any]):
    def formfield_for_manytomany(self, db_field: Any, *args: Any, **kwargs: Any) -> Any:
        if db_field.related_model is Permission:
            kwargs |= {"form_class": RightsField, "queryset": self._rights_that_open_a_page()}
        return super().formfield_for_manytomany(db_field, *args, **kwargs)

    def _rights_that_open_a_page(self) -> QuerySet[Permission]:
        pages = self.admin_site._registry
        models = [*pages, *(inline.model for page in pages.values() for inline in page.inlines)]
        models.remove(Group)  # No right opens its pages.
        return Permission.objects.filter(content_type__in=ContentType.objects.get_for_models(*models).values())


admin.site.login_form = StaffSignInForm
admin.site.unregister(Group)


@admin.register(Group)
class RightsGroupAdmin(TranslatedRights, GroupAdmin):
    """For superusers alone, since whoever can change a group can give it any right."""

    search_fields = resembling("name")

    def has_view_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return signed_in(request).is_superuser

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission


@admin.register(SignInDomain)
class SignInDomainAdmin(admin.ModelAdmin[SignInDomain]):
    def has_module_permission(self, request: HttpRequest) -> bool:
        return bool(settings.RESERVO_SSO_ISSUER) and super().has_module_permission(request)
