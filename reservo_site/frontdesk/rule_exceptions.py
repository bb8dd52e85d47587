"""The page on which staff make an exception, for a new booking or for one that exists."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reservo_site.accounts.credentials import signed_in
from reservo_site.accounts.models import User
from reservo_site.bookings.forms import ExtrasForm, LineField, StayForm, entered_stay, form_values
from reservo_site.bookings.models import Booking, Room
from reservo_site.bookings.refusals import Refusal
from reservo_site.bookings.staff import rule_exceptions
from reservo_site.common.admin_tools import admin_page
from reservo_site.common.money_field import MoneyField


class ExceptionForm(ExtrasForm, StayForm):
    room = forms.ModelChoiceField(Room.objects.all(), label=_("Room"), empty_label=None)
    price = MoneyField(label=_("Agreed price"), required=False, help_text=_("Left empty, it costs the usual price."))
    reason = LineField(label=_("Reason"), max_length=200, help_text=_("The booking's history keeps it."))

    def save(self, booking: Booking | None, *, by: User) -> Booking:
        given = self.cleaned_data
        terms: dict[str, Any] = {"price_cents": given["price"], "reason": given["reason"], "extras": given["extras"]}
        terms |= {"stay": entered_stay(given, current=booking.stay if booking else None), "now": timezone.now()}
        if booking:
            return rule_exceptions.change_by_exception(booking=booking, by=by, **terms)
        member = given["member"] or rule_exceptions.add_client(given["client"])
        return rule_exceptions.book_by_exception(member=member, title=given["title"], by=by, **terms)


class NewExceptionForm(ExceptionForm):
    member = forms.ModelChoiceField(User.objects.filter(erased_at=None), label=_("Member"), required=False)
    client = LineField(
        label=_("Or a new client's name"), max_length=150, required=False, help_text=_("They get no sign-in or mail.")
    )
    title = LineField(label=_("Title (optional)"), max_length=200, required=False)
    field_order = ["member", "client", "room", "date", "start", "end", "title"]

    def clean(self) -> None:
        super().clean()
        if not self.errors and bool(self.cleaned_data["member"]) == bool(self.cleaned_data["client"]):
            raise forms.ValidationError(_("Choose a member or name a new client, and not both."))


def exception_page(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    booking = None if pk is None else get_object_or_404(Booking, pk=pk)
    if booking:
        agreed = booking.price_cents if booking.price.agreed_line else None
        initial = form_values(booking.stay) | {"price": agreed}
        form = ExceptionForm(request.POST or None, initial=initial, ordered=booking.extras)
    else:
        form = NewExceptionForm(request.POST or None, initial={"date": timezone.localdate(), **request.GET.dict()})
    page: dict[str, object] = {"form": form, "booking": booking}
    if form.is_valid():
        try:
            with transaction.atomic():
                saved = form.save(booking, by=signed_in(request))
                page |= {"outcome": saved, "shown": _figures_of(saved)}
                is_agreed = request.POST.get("shown") == page["shown"]
                transaction.set_rollback(not is_agreed)  # The preview is the real thing, undone.
        except Refusal as refusal:
            form.add_error(None, refusal.message)
        else:
            if is_agreed:
                messages.success(request, _("Done. The booking's history is below."))
                return redirect("admin:bookings_booking_change", saved.pk)
    return admin_page(request, "frontdesk/exception.html", title=_("Make an exception"), **page)


def _figures_of(booking: Booking) -> str:
    return f"{booking.room_id} {booking.starts_at:%F %R} {booking.stay.minutes} {booking.price_cents}"
