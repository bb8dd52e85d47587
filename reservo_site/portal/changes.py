"""The forms and buttons with which a member asks for a change. All but a check-in lead to a proposal."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings import proposals
from reservo_site.bookings.actions.leave_wait import propose_leaving
from reservo_site.bookings.actions.release import propose_ending
from reservo_site.bookings.actions.wait import propose_wait
from reservo_site.bookings.attendance import checking_in
from reservo_site.bookings.forms import NewBookingForm, StayForm, TitleAndGuestsForm, entered_stay, form_values
from reservo_site.bookings.models import Proposal
from reservo_site.bookings.pricing import extras_on_offer
from reservo_site.bookings.refusals import Refusal, RoomTaken
from reservo_site.bookings.signals import turned_away
from reservo_site.portal.proposals import alternatives_for, show


@login_required
def book(request: HttpRequest, *, waits: bool = False) -> HttpResponse:
    form = NewBookingForm(request.POST or None, initial=request.GET.dict())

    def propose() -> Proposal:
        stay, given = entered_stay(form.cleaned_data), {"member": signed_in(request), **form.particulars}
        if waits:
            return propose_wait(stay=stay, now=timezone.now(), **given)
        return proposals.propose_booking(stays=[stay], now=timezone.now(), **given)

    return _ask(request, form, propose, heading=_("Join the waitlist") if waits else _("Book a room"))


@login_required
def move(request: HttpRequest, booking_id: int) -> HttpResponse:
    booking = get_object_or_404(signed_in(request).bookings, pk=booking_id)
    form = StayForm(request.POST or None, initial=form_values(booking.stay))

    def propose() -> Proposal:
        stay = entered_stay(form.cleaned_data, current=booking.stay)
        return proposals.propose_move(booking=booking, stay=stay, now=timezone.now())

    return _ask(request, form, propose, heading=_("Change a booking"), booking=booking)


@login_required
def edit(request: HttpRequest, booking_id: int) -> HttpResponse:
    booking = get_object_or_404(signed_in(request).bookings, pk=booking_id)
    form = TitleAndGuestsForm(
        request.POST or None, initial={"title": booking.title, "guests": booking.guests}, ordered=booking.extras
    )

    def propose() -> Proposal:
        return proposals.propose_edit(booking=booking, now=timezone.now(), **form.particulars)

    heading = _("Title, guests and extras") if booking.extras or extras_on_offer() else _("Title and guests")
    return _ask(request, form, propose, heading=heading, booking=booking, button=_("Check and confirm"))


@login_required
@require_POST
def cancel(request: HttpRequest, booking_id: int) -> HttpResponse:
    booking = get_object_or_404(signed_in(request).bookings, pk=booking_id)
    return _press(request, partial(proposals.propose_cancellation, booking=booking, now=timezone.now()))


@login_required
@require_POST
def leave(request: HttpRequest, wait_id: int) -> HttpResponse:
    place = get_object_or_404(signed_in(request).waits, pk=wait_id)
    return _press(request, partial(propose_leaving, wait=place, now=timezone.now()))


@login_required
@require_POST
def release(request: HttpRequest, booking_id: int) -> HttpResponse:
    booking = get_object_or_404(signed_in(request).bookings, pk=booking_id)
    return _press(request, partial(propose_ending, booking=booking, now=timezone.now()))


@login_required
@require_POST
def check_in(request: HttpRequest, booking_id: int) -> HttpResponse:
    booking = get_object_or_404(signed_in(request).bookings, pk=booking_id)
    try:
        checking_in.check_in(booking=booking, by=signed_in(request), now=timezone.now())
    except Refusal as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, _("Checked in: %(stay)s") % {"stay": booking.stay})
    return redirect("portal:list")


def _press(request: HttpRequest, propose: Callable[[], Proposal]) -> HttpResponse:
    try:
        return show(propose())
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("portal:list")


def _ask(request: HttpRequest, form: Form, propose: Callable[[], Proposal], **more: object) -> HttpResponse:
    context = {"form": form, "form_address": request.path, **more}
    if form.is_valid():
        try:
            return show(propose())
        except Refusal as refusal:
            title, guests = form.cleaned_data.get("title", ""), form.cleaned_data.get("guests", [])
            context |= {
                "refusal": refusal.message,
                **alternatives_for(refusal, title, guests, form.cleaned_data.get("extras", {})),
            }
            if isinstance(refusal, RoomTaken) and refusal.stay:
                turned_away.send(Proposal, stay=refusal.stay, now=timezone.now())
    return render(request, "portal/stay_form.html", context)
