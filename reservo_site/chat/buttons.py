"""What the buttons in an answer do. Each press becomes a finished turn, at the cost of no model call."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.actions.leave_wait import propose_leaving
from reservo_site.bookings.models import Booking, Proposal
from reservo_site.bookings.proposals import propose_again, propose_cancellation
from reservo_site.bookings.refusals import NothingToChange, Refusal
from reservo_site.bookings.waitlist.places import waits_of
from reservo_site.chat.intake import StillAnswering
from reservo_site.chat.models import Conversation, Enquiry, Turn
from reservo_site.chat.running import situation_before, store_answer
from reservo_site.chat.strips import FreeHours
from reservo_site.common.text import one_line
from reservo_site.concierge.answer import Answer
from reservo_site.concierge.capabilities.waits import WaitsFact
from reservo_site.concierge.capability import read_facts
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue import settling
from reservo_site.concierge.dialogue.replacing import replaced_by
from reservo_site.concierge.dialogue.state import details_of
from reservo_site.concierge.facts import Offer, StayRow, of_kind
from reservo_site.concierge.refusals import RefusalFact
from reservo_site.concierge.situation import Exchange, Situation

LONGEST_COMMENT = 1000


def press_confirm(turn: Turn, proposal: Proposal, *, now: datetime) -> Turn:
    with translation.override(turn.language):
        return _press(turn, _("Confirm"), f"confirm:{proposal.pk}", lambda s: settling.confirm([proposal], s), now)


def press_confirm_all(turn: Turn, *, now: datetime) -> Turn:
    shown = list(turn.proposals.order_by("id"))
    chosen = [proposal for proposal in shown if proposal.status == Proposal.Status.PENDING] or shown
    with translation.override(turn.language):
        return _press(turn, _("Confirm all"), f"all:{turn.pk}", lambda s: settling.confirm(chosen, s), now)


def press_card(turn: Turn, action: str, *, agree: bool, now: datetime) -> Turn:
    """For the one card of an answer's several proposals of one action. It settles exactly those."""
    chosen, settle = (
        list(turn.proposals.filter(action=action).order_by("id")),
        settling.confirm if agree else settling.decline,
    )
    with translation.override(turn.language):
        text = _("Confirm") if agree else _("Decline")
        return _press(turn, text, f"card:{turn.pk}:{action}:{agree}", partial(settle, chosen), now)


def press_decline(turn: Turn, proposal: Proposal, *, now: datetime) -> Turn:
    with translation.override(turn.language):
        return _press(turn, _("Decline"), f"decline:{proposal.pk}", lambda s: settling.decline([proposal], s), now)


def press_check_again(turn: Turn, expired: Proposal, *, now: datetime) -> Turn:
    """With the others of its answer that have expired, since one may make room for another."""
    lapsed = Proposal.objects.filter(turns__in=expired.turns.all(), status=Proposal.Status.PENDING, expires_at__lt=now)
    together = list(dict.fromkeys([expired, *lapsed.order_by("id")]))

    def check(situation: Situation) -> Answer:
        if len(together) > 1 or expired.count > 1:
            # A yes to what has expired writes nothing, and is answered with as much of it as can still be had.
            return settling.confirm(together, situation)
        try:
            fresh = propose_again(expired, now=now)
        except Refusal as refusal:
            return Answer.of([RefusalFact.of(refusal, details_of(expired))])
        return replace(Answer.of([], [fresh]), replaced=[expired, *replaced_by([fresh], [], situation)])

    with translation.override(turn.language):
        return _press(turn, _("Check again"), f"again:{expired.pk}", check, now)


def alternatives_in(turn: Turn) -> list[tuple[StayRow, Offer]]:
    """Each stay that the answer offers, with the fact that offers it."""
    facts = read_facts(turn.facts)
    offers = [*of_kind(facts, Offer), *FreeHours.among(facts)]
    return [(row, offer) for offer in offers for row in offer.stays]


def press_alternative(turn: Turn, number: int, *, key: str, now: datetime) -> Turn:
    row, offer = alternatives_in(turn)[number]
    with translation.override(turn.language):
        return _press(turn, row.label, f"pick:{number}:{key}", lambda s: settling.pick_alternative(row, offer, s), now)


def press_cancel(turn: Turn, booking: Booking, *, now: datetime) -> Turn:
    propose = _proposing(lambda: propose_cancellation(booking=booking, now=now))
    with translation.override(turn.language):
        return _press(turn, _("Cancel %(stay)s") % {"stay": booking.stay}, f"cancel:{booking.pk}", propose, now)


def refusals_in(turn: Turn) -> list[RefusalFact]:
    """Those for whose room the member can wait."""
    return [fact for fact in of_kind(read_facts(turn.facts), RefusalFact) if fact.can_wait]


def press_wait(turn: Turn, number: int, *, now: datetime) -> Turn:
    propose = partial(settling.request, refusals_in(turn)[number].known.but(action="wait"))
    with translation.override(turn.language):
        return _press(turn, _("Put me on the waitlist"), f"wait:{turn.pk}:{number}", propose, now)


def requests_in(turn: Turn) -> list[Details]:
    return [details for fact in read_facts(turn.facts) for details in fact.requests]


def press_request(turn: Turn, number: int, *, key: str, now: datetime) -> Turn:
    details = requests_in(turn)[number]
    with translation.override(turn.language):
        text = _("Change my booking") if details.booking_ids else _("Book %(name)s") % {"name": details.room}
        return _press(turn, text, f"request:{number}:{key}", partial(settling.request, details), now)


def offers_reception(turn: Turn) -> bool:
    return any(fact.is_an_offer for fact in read_facts(turn.facts))


def press_pass_on(turn: Turn, *, now: datetime) -> Turn:
    pass_on = partial(settling.pass_on, Exchange(turn.text, turn.answer, read_facts(turn.facts)))
    with translation.override(turn.language):
        return _press(turn, _("Pass it to reception"), f"reception:{turn.pk}", pass_on, now)


def waits_in(turn: Turn) -> list[StayRow]:
    return [row for fact in of_kind(read_facts(turn.facts), WaitsFact) for row in fact.waits]


def press_leave(turn: Turn, number: int, *, now: datetime) -> Turn:
    row = waits_in(turn)[number]

    def propose() -> Proposal:
        for wait in waits_of(member=turn.member, now=now):
            if StayRow.of(wait.stay).as_json() == row.as_json():
                return propose_leaving(wait=wait, now=now)
        raise NothingToChange(_("You are no longer on the waitlist for that."))

    with translation.override(turn.language):
        return _press(turn, _("Leave the waitlist"), f"leave:{turn.pk}:{number}", _proposing(propose), now)


def _proposing(propose: Callable[[], Proposal]) -> Callable[[Situation], Answer]:
    def answer(situation: Situation) -> Answer:
        try:
            return Answer.of([], [propose()])
        except Refusal as refusal:
            return Answer.of([RefusalFact.of(refusal, Details())])

    return answer


def press_ask_for_person(turn: Turn, *, now: datetime) -> Turn:
    with translation.override(turn.language):
        return _press(turn, _("I'd like to talk to a person."), f"person:{turn.pk}", settling.call_a_person, now)


def turn_behind(request: Turn) -> Turn | None:
    """What a request for a person is about: the turn whose button was pressed, or else the last one typed."""
    typed = request.conversation.turns.filter(pk__lt=request.pk, by_button=False, wants_person=False)
    return request.asked_under or typed.order_by("id").last()


def give_feedback(turn: Turn, *, feedback: str, comment: str | None = None) -> None:
    if not turn.is_finished:
        raise StillAnswering(_("I am still answering your last message. Wait a moment, or stop it."))
    changes: dict[str, object] = {"feedback": feedback, "feedback_at": timezone.now()}
    if comment is not None:
        changes["comment"] = one_line(comment)[:LONGEST_COMMENT]
    if feedback == Turn.Feedback.DOWN:
        changes["needs_review"] = True
    Turn.objects.filter(pk=turn.pk).update(**changes)
    turn.refresh_from_db()


@transaction.atomic
def _press(shown: Turn, text: str, key: str, settle: Callable[[Situation], Answer], now: datetime) -> Turn:
    User.objects.select_for_update(no_key=True).values("pk").get(pk=shown.member_id)  # A double click waits here.
    conversation, key = shown.conversation, f"button:{key}:"
    last = conversation.turns.latest("id")
    if last.by_button and last.idempotency_key.startswith(key) and _still_stands(last, now):
        return last
    turn = Turn(
        conversation=conversation,
        member=shown.member,
        text=text,
        language=shown.language,
        by_button=True,
        idempotency_key=f"{key}{last.pk}",
        created_at=now,
    )
    store_answer(turn, settle(situation_before(turn, now=now)))
    Conversation.objects.filter(pk=conversation.pk).update(updated_at=now)
    return turn


def _still_stands(turn: Turn, now: datetime) -> bool:
    """Whether the same press again would only repeat it."""
    if turn.wants_person:
        return turn.needs_review and Enquiry.objects.filter(pk=turn.conversation_id, is_live=True).exists()
    return all(proposal.status_at(now) == Proposal.Status.PENDING for proposal in turn.proposals.all())
