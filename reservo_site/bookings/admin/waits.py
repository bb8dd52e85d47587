"""Who waits for what."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.models import Wait
from reservo_site.bookings.waitlist.places import leave_waitlist
from reservo_site.common import formats
from reservo_site.common.admin_tools import DateRangeFilter
from reservo_site.common.lookups import resembling


@admin.register(Wait)
class WaitAdmin(admin.ModelAdmin[Wait]):
    """It is part of the front desk's work, and takes the rights over bookings."""

    list_display = ["when", "room", "member", "status", "created_at"]
    fields = ["when", "room", "member", "status", "created_at"]
    list_filter = ["status", "room", ("starts_at", DateRangeFilter)]
    list_select_related = ["room", "member"]
    search_fields = resembling("member__username", "member__name", "room__name")
    ordering = ["-starts_at", "id"]
    actions = ["take_off"]

    @admin.display(description=_("when"), ordering="starts_at")
    def when(self, wait: Wait) -> str:
        return formats.span(wait.starts_at, wait.ends_at)

    @admin.action(description=_("Take off the waitlist"), permissions=["take_off"])
    def take_off(self, request: HttpRequest, queryset: QuerySet[Wait]) -> None:
        for wait in queryset:
            leave_waitlist(wait=wait, now=timezone.now())
        self.message_user(request, _("They are off the waitlist."))

    def has_take_off_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("bookings.change_booking")

    def has_view_permission(self, request: HttpRequest, obj: Wait | None = None) -> bool:
        return request.user.has_perm("bookings.view_booking")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Wait | None = None) -> bool:
        return False
