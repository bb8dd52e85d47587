"""What the buttons in an answer do. Each press becomes a finished turn, at the cost of no model call."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.actions.leave_wait import propose_leaving
from reservo_site.bookings.models import Booking, Proposal
from reservo_site.bookings.proposals import propose_again, propose_cancellation
from reservo_site.bookings.refusals import NothingToChange, Refusal
from reservo_site.bookings.waitlist.places import waits_of
from reservo_site.chat.free_hours import FreeHours
from reservo_site.chat.intake import StillAnswering
from reservo_site.chat.models import Conversation, Enquiry, Turn
from reservo_site.chat.running import situation_before, store_answer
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
from reservo_site.concierge.situation import Situation

LONGEST_COMMENT = 1000


@dataclass(frozen=True)
class Press:
    text: str  # What stands for the member's message.
    key: str  # The same for both clicks of a double click.
    settle: Callable[[Situation], Answer]


def alternatives_in(turn: Turn) -> list[tuple[StayRow, Offer]]:
    """Each stay that the answer offers, with the fact that offers it."""
    facts = read_facts(turn.facts)
    offers = [*of_kind(facts, Offer), *FreeHours.among(facts)]
    return [(row, offer) for offer in offers for row in offer.stays]


def refusals_in(turn: Turn) -> list[RefusalFact]:
    """Those for whose room the member can wait."""
    return [fact for fact in of_kind(read_facts(turn.facts), RefusalFact) if fact.can_wait]


def requests_in(turn: Turn) -> list[Details]:
    return [details for fact in read_facts(turn.facts) for details in fact.requests]


def waits_in(turn: Turn) -> list[StayRow]:
    return [row for fact in of_kind(read_facts(turn.facts), WaitsFact) for row in fact.waits]


def check_again(expired: Proposal, situation: Situation) -> Answer:
    """With the others of its answer that have expired, since one may make room for another."""
    now = situation.now
    lapsed = Proposal.objects.filter(turns__in=expired.turns.all(), status=Proposal.Status.PENDING, expires_at__lt=now)
    together = list(dict.fromkeys([expired, *lapsed.order_by("id")]))
    if len(together) > 1 or expired.count > 1:
        # A yes to what has expired writes nothing, and is answered with as much of it as can still be had.
        return settling.confirm(together, situation)
    try:
        fresh = propose_again(expired, now=now)
    except Refusal as refusal:
        return Answer.of([RefusalFact.of(refusal, details_of(expired))])
    return replace(Answer.of([], [fresh]), replaced=[expired, *replaced_by([fresh], [], situation)])


def cancel(booking: Booking, situation: Situation) -> Answer:
    try:
        return Answer.of([], [propose_cancellation(booking=booking, now=situation.now)])
    except Refusal as refusal:
        return Answer.of([RefusalFact.of(refusal, Details())])


def leave(row: StayRow, situation: Situation) -> Answer:
    try:
        for wait in waits_of(member=situation.member, now=situation.now):
            if StayRow.of(wait.stay).as_json() == row.as_json():
                return Answer.of([], [propose_leaving(wait=wait, now=situation.now)])
        raise NothingToChange(_("You are no longer on the waitlist for that."))
    except Refusal as refusal:
        return Answer.of([RefusalFact.of(refusal, Details())])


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
def answer_press(press: Press, *, under: Turn, now: datetime) -> Turn:
    User.objects.select_for_update(no_key=True).values("pk").get(pk=under.member_id)  # A double click waits here.
    conversation, key = under.conversation, f"button:{press.key}:"
    last = conversation.turns.latest("id")
    if last.by_button and last.idempotency_key.startswith(key) and _still_stands(last, now):
        return last
    turn = Turn(
        conversation=conversation,
        member=under.member,
        text=press.text,
        language=under.language,
        by_button=True,
        idempotency_key=f"{key}{last.pk}",
        created_at=now,
    )
    store_answer(turn, press.settle(situation_before(turn, now=now)))
    Conversation.objects.filter(pk=conversation.pk).update(updated_at=now)
    return turn


def _still_stands(turn: Turn, now: datetime) -> bool:
    """Whether the same press again would only repeat it."""
    if turn.wants_person:
        return turn.needs_review and Enquiry.objects.filter(pk=turn.conversation_id, is_live=True).exists()
    return all(proposal.status_at(now) == Proposal.Status.PENDING for proposal in turn.proposals.all())
