from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reservo_site.common.admin_tools import ReadOnlyAdmin
from reservo_site.common.lookups import resembling
from reservo_site.mail.models import Mail


@admin.register(Mail)
class MailAdmin(ReadOnlyAdmin):
    list_display = ["subject", "recipient", "status", "attempts", "created_at"]
    list_filter = ["status"]
    search_fields = resembling("recipient", "subject")
    # No body: it may hold a link that sets someone's password.
    fields = ["recipient", "subject", "status", "attempts", "error", "created_at", "due_at"]
    actions = ["send_again"]

    @admin.action(description=_("Try again now"))
    def send_again(self, request: HttpRequest, queryset: QuerySet[Mail]) -> None:
        queryset.filter(status__in=Mail.UNDELIVERED).update(status=Mail.Status.WAITING, due_at=timezone.now())
