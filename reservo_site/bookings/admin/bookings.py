"""The list of bookings, and a booking's form."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings import actions
from reservo_site.bookings.admin.booking_form import BookingForm
from reservo_site.bookings.models import Booking
from reservo_site.common import formats
from reservo_site.common.admin_tools import BoundedAdmin, DateRangeFilter
from reservo_site.common.lookups import resembling
from reservo_site.common.money_field import money_column


@admin.register(Booking)
class BookingAdmin(BoundedAdmin):
    form = BookingForm
    price = money_column("price_cents", _("price"))
    list_display = ["when", "room", "member", "title", "standing", "price", "fee"]
    list_filter = ["status", "awaits_approval", "room", ("starts_at", DateRangeFilter)]
    list_select_related = ["room", "member"]
    search_fields = resembling("member__username", "member__name", "member__email", "title", "room__name")
    ordering = ["-starts_at"]
    change_list_template = "admin/bookings/booking/change_list.html"

    @admin.display(description=_("when"), ordering="starts_at")
    def when(self, booking: Booking) -> str:
        return formats.span(booking.starts_at, booking.ends_at)

    @admin.display(description=_("status"), ordering="status")
    def standing(self, booking: Booking) -> str:
        return booking.standing

    @admin.display(description=_("fee"), ordering="fee_cents")
    def fee(self, booking: Booking) -> str:
        return formats.money(booking.fee_cents) if booking.fee_cents else ""

    @admin.display(description=_("guests"))
    def guest_list(self, booking: Booking) -> str:
        return ", ".join(booking.guests)

    def get_fields(self, request: HttpRequest, obj: Booking | None = None) -> Any:
        if obj is None:
            return ["member", "room", "date", "start", "end", "title", "guests"]
        if not self.has_change_permission(request, obj):
            return ["member", "room", "when", "title", "guest_list", "standing", "price", "fee"]
        return ["member", "room", "date", "start", "end", "shown", "title", "guests", "standing", "price", "fee"]

    def get_readonly_fields(self, request: HttpRequest, obj: Booking | None = None) -> list[str]:
        return ["member", "when", "guest_list", "standing", "price", "fee"] if obj else []

    def has_change_permission(self, request: HttpRequest, obj: Booking | None = None) -> bool:
        return super().has_change_permission(request) and (obj is None or obj.status == Booking.Status.CONFIRMED)

    def has_delete_permission(self, request: HttpRequest, obj: Booking | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Booking, form: Any, change: bool) -> None:
        staff, now = signed_in(request), timezone.now()
        if not change:
            obj.pk = actions.book_room(
                member=obj.member, stay=form.stay, title=obj.title, guests=obj.guests, by=staff, now=now, by_staff=True
            ).pk
        else:
            stored = Booking.objects.get(pk=obj.pk)
            steps = [partial(actions.edit_booking, title=obj.title, guests=obj.guests)]
            if form.stay != stored.stay:
                steps.append(partial(actions.move_booking, stay=form.stay, by_staff=True))
            # Guests leave before the room shrinks, and join after it grows.
            for step in reversed(steps) if len(obj.guests) > len(stored.guests) else steps:
                step(booking=stored, by=staff, now=now)
        obj.refresh_from_db()

    def response_post_save_add(self, request: HttpRequest, obj: Booking) -> Any:
        return redirect(reverse("frontdesk:grid", query={"date": obj.stay.day}))

    def response_post_save_change(self, request: HttpRequest, obj: Booking) -> Any:
        return self.response_post_save_add(request, obj)
