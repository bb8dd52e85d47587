"""The page on which a member says yes or no to a proposal."""

from contextlib import suppress
from datetime import datetime
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings import proposals
from reservo_site.bookings.action import action_of
from reservo_site.bookings.forms import extras_values, form_values
from reservo_site.bookings.models import Proposal
from reservo_site.bookings.refusals import Refusal, RoomTaken, TermsChanged


@login_required
@never_cache
def proposal(request: HttpRequest, proposal_id: int) -> HttpResponse:
    own = Proposal.objects.filter(member=signed_in(request)).with_outcome()
    shown, answer, now = get_object_or_404(own, pk=proposal_id), request.POST.get("answer"), timezone.now()
    context: dict[str, object] = {"proposal": shown, "action": action_of(shown), "form_query": _form_query(shown)}
    try:
        if answer == "no":
            return _decline(request, shown)
        if answer == "yes" and shown.status != Proposal.Status.CONFIRMED:
            return _confirm(request, shown, now)
        if answer == "again" and shown.status_at(now) == Proposal.Status.EXPIRED:
            return show(proposals.propose_again(shown, now=now))
    except Refusal as refusal:
        messages.error(request, refusal.message)
        if isinstance(refusal, TermsChanged):
            with suppress(Refusal):
                return show(proposals.propose_again(shown, now=now))
        shown.refresh_from_db()
        address = reverse("portal:move", args=[shown.booking_id]) if shown.booking_id else reverse("portal:book")
        context |= {"form_address": address, **alternatives_for(refusal, shown.title, shown.guests, shown.extras)}
    return render(request, "portal/proposal.html", context)


def _confirm(request: HttpRequest, shown: Proposal, now: datetime) -> HttpResponse:
    action = action_of(proposals.confirm_proposal(proposal=shown, now=now))
    done = _("Waiting for approval: %(stay)s") if action.needs_approval else action.done
    messages.success(request, done % {"stay": next(iter(action.proposal.stays), ""), **action.particulars})
    return redirect("portal:list")


def _decline(request: HttpRequest, shown: Proposal) -> HttpResponse:
    proposals.close_proposals([shown])
    shown.refresh_from_db()  # A yes from another tab may have come first.
    if shown.status == Proposal.Status.CONFIRMED:
        text = _("You had already said yes to that, so declining changed nothing. You can change your bookings here.")
        messages.error(request, text)
    else:
        messages.info(request, _("You declined the proposal. Your bookings stay as they were."))
    return redirect("portal:list")


def _form_query(proposal: Proposal) -> str:
    """Opens the booking form on a proposal that is only a room and a time, as those from the calendar are."""
    is_open = proposal.action == "book" and proposal.current_status == Proposal.Status.PENDING
    is_bare = not (proposal.title or proposal.guests or proposal.extras or proposal.is_offer or proposal.count > 1)
    return urlencode(form_values(proposal.stay)) if is_open and is_bare else ""


def show(proposal: Proposal) -> HttpResponse:
    proposal.save()
    return redirect("portal:proposal", proposal.pk)


def alternatives_for(refusal: Refusal, title: str, guests: list[str], extras: dict[str, int]) -> dict[str, object]:
    kept = {"title": title, "guests": ", ".join(guests), **extras_values(extras)}
    wanted = form_values(refusal.stay) | kept if isinstance(refusal, RoomTaken) and refusal.stay else None
    return {"alternatives": [(stay, form_values(stay) | kept) for stay in refusal.alternatives], "wanted": wanted}
