"""Bookings, and the front desk."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings import actions, checking_in
from reservo_site.bookings.admin.approvals import approvals_page
from reservo_site.bookings.admin.booking_form import BookingForm
from reservo_site.bookings.admin.desk import book_page, desk_address, desk_page, move_page
from reservo_site.bookings.admin.importing import TableForm, import_page
from reservo_site.bookings.admin.ledger import as_download
from reservo_site.bookings.admin.overrides import exception_page
from reservo_site.bookings.forms import ExtrasForm
from reservo_site.bookings.imports.bookings import import_bookings
from reservo_site.bookings.imports.columns import BOOKING_COLUMNS
from reservo_site.bookings.imports.exports import bookings_csv
from reservo_site.bookings.models import Booking
from reservo_site.bookings.pricing import LateCost
from reservo_site.bookings.refusals import Refusal
from reservo_site.common import formats
from reservo_site.common.admin_tools import BoundedAdmin, DateRangeFilter, admin_page, extra_page, listed_rows
from reservo_site.common.lookups import resembling


class ReasonForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=200, widget=forms.TextInput({"class": "vTextField"}))


class RecordedUploadForm(TableForm):
    as_recorded = forms.BooleanField(
        label=_("As recorded: also take the past, closed hours and leavers"), required=False
    )


@admin.register(Booking)
class BookingAdmin(BoundedAdmin):
    form = BookingForm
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

    @admin.display(description=_("price"), ordering="price_cents")
    def price(self, booking: Booking) -> str:
        return formats.money(booking.price_cents)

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
        return redirect(desk_address(obj.stay.day))

    def response_post_save_change(self, request: HttpRequest, obj: Booking) -> Any:
        return self.response_post_save_add(request, obj)

    def get_urls(self) -> list[URLPattern]:
        return [
            extra_page(self, "desk/", "desk", desk_page, "bookings.view_booking"),
            extra_page(self, "desk/book/", "book", book_page, "bookings.view_booking", "bookings.add_booking"),
            extra_page(self, "<int:pk>/move/", "move", move_page, "bookings.view_booking", "bookings.change_booking"),
            extra_page(self, "import/", "import", self.upload, "bookings.import_bookings"),
            extra_page(self, "export/", "export", self.export, "bookings.import_bookings"),
            extra_page(self, "approvals/", "approvals", approvals_page, "bookings.change_booking"),
            extra_page(self, "exception/", "exception", exception_page, "bookings.make_exception"),
            extra_page(self, "<int:pk>/exception/", "exception", exception_page, "bookings.make_exception"),
            extra_page(self, "<int:pk>/extras/", "extras", self.extras, "bookings.change_booking"),
            extra_page(self, "<int:pk>/cancel/", "cancel", self.cancel, "bookings.change_booking"),
            extra_page(self, "<int:pk>/no-show/", "no_show", self.no_show, "bookings.change_booking"),
            extra_page(self, "<int:pk>/undo-no-show/", "undo_no_show", self.undo_no_show, "bookings.waive_fee"),
            extra_page(self, "<int:pk>/check-in/", "check_in", self.check_in, "bookings.change_booking"),
            extra_page(self, "<int:pk>/release/", "release", self.release, "bookings.change_booking"),
            extra_page(self, "<int:pk>/waive/", "waive", self.waive, "bookings.waive_fee"),
            *super().get_urls(),
        ]

    def upload(self, request: HttpRequest) -> HttpResponse:
        importer = partial(import_bookings, by=signed_in(request), now=timezone.now())
        form = RecordedUploadForm if request.user.has_perm("bookings.make_exception") else TableForm
        return import_page(request, form, importer, title=_("Import bookings"), columns=BOOKING_COLUMNS.values())

    def export(self, request: HttpRequest) -> HttpResponse:
        return as_download(bookings_csv(listed_rows(self, request)), "bookings.csv")

    def extras(self, request: HttpRequest, pk: int) -> HttpResponse:
        booking = get_object_or_404(Booking, pk=pk)
        form = ExtrasForm(request.POST if request.method == "POST" else None, ordered=booking.extras)
        if form.is_valid():
            try:
                actions.edit_booking(booking=booking, by=signed_in(request), now=timezone.now(), **form.cleaned_data)
            except Refusal as refusal:
                form.add_error(None, refusal.message)
            else:
                messages.success(request, _("Done. The booking's history is below."))
                return redirect("admin:bookings_booking_change", booking.pk)
        return admin_page(request, "admin/bookings/post.html", title=_("Extras"), form=form, booking=booking)

    def cancel(self, request: HttpRequest, pk: int) -> HttpResponse:
        booking = get_object_or_404(Booking, pk=pk)
        cost = LateCost() if booking.is_free_to_cancel() else LateCost.of(booking)
        cancel = partial(actions.cancel_booking, by_staff=True)
        return self._confirm(request, booking, cancel, title=_("Cancel booking"), cost=cost)

    def no_show(self, request: HttpRequest, pk: int) -> HttpResponse:
        booking = get_object_or_404(Booking, pk=pk)
        cost = LateCost() if booking.awaits_approval else LateCost.of(booking)
        return self._confirm(request, booking, actions.mark_no_show, title=_("Mark as a no-show"), cost=cost)

    def undo_no_show(self, request: HttpRequest, pk: int) -> HttpResponse:
        booking = get_object_or_404(Booking, pk=pk)
        price = formats.money(booking.price_cents)
        note = _("The fee is dropped, and the booking stands again at %(price)s.") % {"price": price}
        return self._confirm(request, booking, actions.undo_no_show, title=_("Undo the no-show"), note=note)

    def check_in(self, request: HttpRequest, pk: int) -> HttpResponse:
        check_in = partial(checking_in.check_in, by_staff=True)
        return self._confirm(request, get_object_or_404(Booking, pk=pk), check_in, title=_("Check in"))

    def release(self, request: HttpRequest, pk: int) -> HttpResponse:
        booking, note = get_object_or_404(Booking, pk=pk), _("The price stays as it is, included time too.")
        return self._confirm(request, booking, actions.release_booking, title=_("Free the room"), note=note)

    def waive(self, request: HttpRequest, pk: int) -> HttpResponse:
        booking = get_object_or_404(Booking, pk=pk)
        cost = LateCost(booking.fee_cents, booking.lost_minutes)
        return self._confirm(request, booking, actions.waive_fee, title=_("Waive the fee"), cost=cost, asks=ReasonForm)

    def _confirm(
        self,
        request: HttpRequest,
        booking: Booking,
        act: Callable[..., Booking],
        *,
        title: StrOrPromise,
        cost: LateCost | None = None,
        note: StrOrPromise = "",
        asks: type[forms.Form] = forms.Form,
    ) -> HttpResponse:
        """Show the fee first, and act only if it is still the one shown."""
        form, fee_cents = asks(request.POST if request.method == "POST" else None), cost.fee_cents if cost else 0
        if form.is_valid() and request.POST.get("fee_cents") != str(fee_cents):
            messages.error(
                request, _("The fee is now %(fee)s, so I have done nothing.") % {"fee": formats.money(fee_cents)}
            )
        elif form.is_valid():
            try:
                act(booking=booking, by=signed_in(request), now=timezone.now(), **form.cleaned_data)
            except Refusal as refusal:
                messages.error(request, refusal.message)
            else:
                if url_has_allowed_host_and_scheme(back := request.POST.get("next", ""), allowed_hosts=None):
                    return HttpResponseRedirect(back)  # The list that staff pressed the button in shows the change.
                messages.success(request, _("Done. The booking's history is below."))
            return redirect("admin:bookings_booking_change", booking.pk)
        return admin_page(
            request,
            "admin/bookings/confirm.html",
            title=title,
            booking=booking,
            form=form,
            fee_cents=fee_cents,
            cost=cost,
            note=note,
        )
