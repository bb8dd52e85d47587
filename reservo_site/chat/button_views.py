"""The buttons in an answer: what each says in the member's name, and how it is answered."""

import hashlib
from collections.abc import Callable
from functools import partial, wraps
from typing import TypeVar

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_list_or_404, get_object_or_404
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings.models import Proposal
from reservo_site.chat import buttons
from reservo_site.chat.buttons import Press
from reservo_site.chat.models import Turn
from reservo_site.chat.views import own_turn, show_turn
from reservo_site.concierge.capability import read_facts
from reservo_site.concierge.dialogue import settling
from reservo_site.concierge.situation import Exchange

Item = TypeVar("Item")


def button(read_press: Callable[..., Press]) -> Callable[..., HttpResponse]:
    """Makes a view of a function that takes the member's own turn, and runs in that turn's language."""

    @login_required
    @require_POST
    @wraps(read_press)
    def view(request: HttpRequest, turn_id: int, **given: object) -> HttpResponse:
        shown = own_turn(request, turn_id)
        with translation.override(shown.language):
            turn = buttons.answer_press(read_press(request, shown, **given), under=shown, now=timezone.now())
        return show_turn(request, turn)

    return view


@button
def confirm(request: HttpRequest, turn: Turn, proposal_id: int) -> Press:
    proposal = get_object_or_404(turn.proposals, pk=proposal_id)
    return Press(_("Confirm"), f"confirm:{proposal.pk}", partial(settling.confirm, [proposal]))


@button
def decline(request: HttpRequest, turn: Turn, proposal_id: int) -> Press:
    proposal = get_object_or_404(turn.proposals, pk=proposal_id)
    return Press(_("Decline"), f"decline:{proposal.pk}", partial(settling.decline, [proposal]))


@button
def confirm_all(request: HttpRequest, turn: Turn) -> Press:
    shown = get_list_or_404(turn.proposals.order_by("id"))
    chosen = [proposal for proposal in shown if proposal.status == Proposal.Status.PENDING] or shown
    return Press(_("Confirm all"), f"all:{turn.pk}", partial(settling.confirm, chosen))


@button
def settle_card(request: HttpRequest, turn: Turn, action: str, *, agree: bool) -> Press:
    """For the one card of an answer's several proposals of one action. It settles exactly those."""
    chosen = get_list_or_404(turn.proposals.order_by("id"), action=action)
    text, settle = (_("Confirm"), settling.confirm) if agree else (_("Decline"), settling.decline)
    return Press(text, f"card:{turn.pk}:{action}:{agree}", partial(settle, chosen))


@button
def check_again(request: HttpRequest, turn: Turn, proposal_id: int) -> Press:
    unconfirmed = signed_in(request).proposals.exclude(status=Proposal.Status.CONFIRMED)
    expired = get_object_or_404(unconfirmed, pk=proposal_id, expires_at__lt=timezone.now())
    return Press(_("Check again"), f"again:{expired.pk}", partial(buttons.check_again, expired))


@button
def pick(request: HttpRequest, turn: Turn, number: int) -> Press:
    row, offer = _nth(buttons.alternatives_in(turn), number)
    return Press(row.label, f"pick:{number}:{_key(request, turn)}", partial(settling.pick_alternative, row, offer))


@button
def cancel(request: HttpRequest, turn: Turn, booking_id: int) -> Press:
    booking = get_object_or_404(signed_in(request).bookings, pk=booking_id)
    text = _("Cancel %(stay)s") % {"stay": booking.stay}
    return Press(text, f"cancel:{booking.pk}", partial(buttons.cancel, booking))


@button
def wait(request: HttpRequest, turn: Turn, number: int) -> Press:
    details = _nth(buttons.refusals_in(turn), number).known.but(action="wait")
    return Press(_("Put me on the waitlist"), f"wait:{turn.pk}:{number}", partial(settling.request, details))


@button
def leave(request: HttpRequest, turn: Turn, number: int) -> Press:
    row = _nth(buttons.waits_in(turn), number)
    return Press(_("Leave the waitlist"), f"leave:{turn.pk}:{number}", partial(buttons.leave, row))


@button
def ask_for_person(request: HttpRequest, turn: Turn) -> Press:
    return Press(_("I'd like to talk to a person."), f"person:{turn.pk}", settling.call_a_person)


@button
def make_request(request: HttpRequest, turn: Turn, number: int) -> Press:
    details = _nth(buttons.requests_in(turn), number)
    text = _("Change my booking") if details.booking_ids else _("Book %(name)s") % {"name": details.room}
    return Press(text, f"request:{number}:{_key(request, turn)}", partial(settling.request, details))


@button
def pass_on(request: HttpRequest, turn: Turn) -> Press:
    facts = read_facts(turn.facts)
    if not any(fact.is_an_offer for fact in facts):
        raise Http404
    exchange = Exchange(turn.text, turn.answer, facts)
    return Press(_("Pass it to reception"), f"reception:{turn.pk}", partial(settling.pass_on, exchange))


def _nth(items: list[Item], number: int) -> Item:
    if number >= len(items):
        raise Http404
    return items[number]


def _key(request: HttpRequest, turn: Turn) -> str:
    return hashlib.sha256(f"{turn.pk}{request.POST.get('key')}".encode()).hexdigest()
