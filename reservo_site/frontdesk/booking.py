"""What staff do to one booking. Each page shows what it costs before anything changes."""

from collections.abc import Callable
from functools import partial

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings import actions
from reservo_site.bookings.attendance import checking_in
from reservo_site.bookings.forms import ExtrasForm, LineField
from reservo_site.bookings.models import Booking
from reservo_site.bookings.pricing import LateCost
from reservo_site.bookings.refusals import Refusal
from reservo_site.common import formats
from reservo_site.common.admin_tools import admin_page


class ReasonForm(forms.Form):
    reason = LineField(label=_("Reason"), max_length=200)


def extras(request: HttpRequest, pk: int) -> HttpResponse:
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
    return admin_page(request, "frontdesk/post.html", title=_("Extras"), form=form, booking=booking)


def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    booking = get_object_or_404(Booking, pk=pk)
    cost = LateCost() if booking.is_free_to_cancel() else LateCost.of(booking)
    cancel = partial(actions.cancel_booking, by_staff=True)
    return _confirm(request, booking, cancel, title=_("Cancel booking"), cost=cost)


def no_show(request: HttpRequest, pk: int) -> HttpResponse:
    booking = get_object_or_404(Booking, pk=pk)
    cost = LateCost() if booking.awaits_approval else LateCost.of(booking)
    return _confirm(request, booking, actions.mark_no_show, title=_("Mark as a no-show"), cost=cost)


def undo_no_show(request: HttpRequest, pk: int) -> HttpResponse:
    booking = get_object_or_404(Booking, pk=pk)
    price = formats.money(booking.price_cents)
    note = _("The fee is dropped, and the booking stands again at %(price)s.") % {"price": price}
    return _confirm(request, booking, actions.undo_no_show, title=_("Undo the no-show"), note=note)


def check_in(request: HttpRequest, pk: int) -> HttpResponse:
    check_in = partial(checking_in.check_in, by_staff=True)
    return _confirm(request, get_object_or_404(Booking, pk=pk), check_in, title=_("Check in"))


def release(request: HttpRequest, pk: int) -> HttpResponse:
    booking, note = get_object_or_404(Booking, pk=pk), _("The price stays as it is, included time too.")
    return _confirm(request, booking, actions.release_booking, title=_("Free the room"), note=note)


def waive(request: HttpRequest, pk: int) -> HttpResponse:
    booking = get_object_or_404(Booking, pk=pk)
    cost = LateCost(booking.fee_cents, booking.lost_minutes)
    return _confirm(request, booking, actions.waive_fee, title=_("Waive the fee"), cost=cost, asks=ReasonForm)


def _confirm(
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
    page = {"booking": booking, "form": form, "fee_cents": fee_cents, "cost": cost, "note": note}
    return admin_page(request, "frontdesk/confirm.html", title=title, **page)
