"""The buttons for leaving the waitlist, checking in and leaving early."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings import checking_in, releasing, waiting
from reservo_site.bookings.models import Proposal
from reservo_site.bookings.refusals import Refusal


@login_required
@require_POST
def leave(request: HttpRequest, wait_id: int) -> HttpResponse:
    place = get_object_or_404(signed_in(request).waits, pk=wait_id)
    return _ask(request, partial(waiting.propose_leaving, wait=place, now=timezone.now()))


@login_required
@require_POST
def release(request: HttpRequest, booking_id: int) -> HttpResponse:
    booking = get_object_or_404(signed_in(request).bookings, pk=booking_id)
    return _ask(request, partial(releasing.propose_ending, booking=booking, now=timezone.now()))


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
    return redirect("bookings:list")


def _ask(request: HttpRequest, propose: Callable[[], Proposal]) -> HttpResponse:
    try:
        proposal = propose()
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("bookings:list")
    proposal.save()
    return redirect("bookings:proposal", proposal.pk)
