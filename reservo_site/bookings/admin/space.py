"""Equipment, plans, hours, terms and policies."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import models
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.admin.importing import UploadForm, import_page
from reservo_site.bookings.admin.pictures import PictureAdmin, PictureField
from reservo_site.bookings.models import Equipment, Holiday, OpeningHours, Plan, Policy, Space
from reservo_site.bookings.pictures import LOGO
from reservo_site.bookings.policies import claim_examples
from reservo_site.bookings.schedule import bookings_while_closed
from reservo_site.bookings.space_file.dumping import MODELS, dump_space
from reservo_site.bookings.space_file.loading import load_space
from reservo_site.common.admin_tools import SingletonAdmin, extra_page
from reservo_site.common.lookups import resembling


def _warn_of_bookings_while_closed(request: HttpRequest) -> None:
    if warning := bookings_while_closed():
        messages.warning(request, warning)


class SpaceFileForm(UploadForm):
    file = forms.FileField(label=_("TOML file"), widget=forms.FileInput({"accept": ".toml"}))


class OpeningHoursInline(admin.TabularInline[OpeningHours, Space]):
    model = OpeningHours
    extra, max_num = 0, 7
    formfield_overrides = {models.TimeField: {"widget": forms.TimeInput({"type": "time", "step": 900}, format="%H:%M")}}


class SpaceForm(forms.ModelForm[Space]):
    picture = PictureField(_("Logo"), LOGO)

    class Meta:
        widgets = {"accent": forms.ColorInput}


@admin.register(Space)
class SpaceAdmin(PictureAdmin, SingletonAdmin):
    form = SpaceForm
    picture_key = "logo"
    inlines = [OpeningHoursInline]

    def get_fields(self, request: HttpRequest, obj: Space | None = None) -> Any:
        return sorted(super().get_fields(request, obj), key=lambda name: name not in ("name", "accent", "picture"))

    def ensure_row(self) -> None:
        Space.ensure()

    def get_urls(self) -> list[URLPattern]:
        tables = ["openinghours", *(model._meta.model_name for model in MODELS.values())]
        writing = [f"bookings.{verb}_{table}" for table in tables for verb in ("add", "change")]
        return [
            extra_page(self, "file/", "file", self.upload, "bookings.change_space", *writing),
            extra_page(self, "download/", "download", self.download, "bookings.change_space", *writing),
            *super().get_urls(),
        ]

    def upload(self, request: HttpRequest) -> HttpResponse:
        page = {"title": _("Space file"), "template": "admin/bookings/space_file.html"}
        return import_page(request, SpaceFileForm, load_space, **page)

    def download(self, request: HttpRequest) -> HttpResponse:
        disposition = {"Content-Disposition": 'attachment; filename="space.toml"'}
        return HttpResponse(dump_space(), content_type="application/toml; charset=utf-8", headers=disposition)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        _warn_of_bookings_while_closed(request)


@admin.register(Holiday)
class HolidayAdmin(admin.ModelAdmin[Holiday]):
    list_display = ["name", "date"]

    def save_model(self, request: HttpRequest, obj: Holiday, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        _warn_of_bookings_while_closed(request)


@admin.register(Equipment)
class EquipmentAdmin(admin.ModelAdmin[Equipment]):
    list_display = ["name_es", "name_en", "aliases"]
    fields = ["name_es", "name_en", "aliases"]


@admin.register(Plan)
class PlanAdmin(admin.ModelAdmin[Plan]):
    list_display = ["name", "discount_percent", "included_minutes", "aliases"]
    fieldsets = [
        (None, {"fields": ["name", "discount_percent", "included_minutes", "included_rooms", "aliases"]}),
        (
            _("Fair use"),
            {
                "fields": ["longest_minutes", "weekly_minutes", "days_ahead", "rooms"],
                "description": _("An empty field sets no limit."),
            },
        ),
    ]
    formfield_overrides = {models.ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}


@admin.register(Policy)
class PolicyAdmin(admin.ModelAdmin[Policy]):
    list_display = ["slug", "title_es", "title_en"]
    search_fields = resembling("slug", "title_es", "title_en", "text_es", "text_en", "examples")
    fields = ["title_en", "text_en", "title_es", "text_es", "examples", "slug"]
    prepopulated_fields = {"slug": ["title_en"]}
    formfield_overrides = {models.TextField: {"widget": forms.Textarea({"rows": 4, "class": "vLargeTextField"})}}

    def save_model(self, request: HttpRequest, obj: Policy, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        claim_examples(obj, obj.example_list)

    def response_post_save_add(self, request: HttpRequest, obj: Policy) -> Any:
        """Back to the page that the policy was started from, if there was one."""
        address = request.GET.get("next", "")
        if url_has_allowed_host_and_scheme(address, allowed_hosts=None):
            return HttpResponseRedirect(address)
        return super().response_post_save_add(request, obj)
