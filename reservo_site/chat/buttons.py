"""What the buttons in an answer do. Each press becomes a finished turn, at the cost of no model call."""

from collections.abc import Callable
from datetime import datetime

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.models import Proposal
from reservo_site.chat.intake import StillAnswering
from reservo_site.chat.models import Conversation, Turn
from reservo_site.chat.running import situation_before, store_answer
from reservo_site.common.text import one_line
from reservo_site.concierge.answer import Answer
from reservo_site.concierge.capability import read_facts
from reservo_site.concierge.dialogue import settling
from reservo_site.concierge.facts import Offer, StayRow, of_kind
from reservo_site.concierge.situation import Situation

LONGEST_COMMENT = 1000


def press_confirm(turn: Turn, proposal: Proposal, *, now: datetime) -> Turn:
    with translation.override(turn.language):
        return _press(turn, _("Confirm"), f"confirm:{proposal.pk}", lambda s: settling.confirm([proposal], s), now)


def press_decline(turn: Turn, proposal: Proposal, *, now: datetime) -> Turn:
    with translation.override(turn.language):
        return _press(turn, _("Decline"), f"decline:{proposal.pk}", lambda s: settling.decline([proposal], s), now)


def alternatives_in(turn: Turn) -> list[tuple[StayRow, Offer]]:
    """Each stay that the answer offers, with the fact that offers it."""
    return [(row, fact) for fact in of_kind(read_facts(turn.facts), Offer) for row in fact.stays]


def press_alternative(turn: Turn, number: int, *, key: str, now: datetime) -> Turn:
    row, offer = alternatives_in(turn)[number]
    with translation.override(turn.language):
        return _press(turn, row.label, f"pick:{number}:{key}", lambda s: settling.pick_alternative(row, offer, s), now)


def press_ask_for_person(turn: Turn, *, now: datetime) -> Turn:
    with translation.override(turn.language):
        return _press(turn, _("I'd like to talk to a person."), f"person:{turn.pk}", settling.call_a_person, now)


def give_feedback(turn: Turn, *, feedback: str, comment: str | None = None) -> None:
    if not turn.is_finished:
        raise StillAnswering(_("I am still answering your last message. Wait a moment, or stop it."))
    changes: dict[str, object] = {"feedback": feedback}
    if comment is not None:
        changes["comment"] = one_line(comment)[:LONGEST_COMMENT]
    if feedback == Turn.Feedback.DOWN:
        changes["needs_review"] = True
    Turn.objects.filter(pk=turn.pk).update(**changes)
    turn.refresh_from_db()


@transaction.atomic
def _press(shown: Turn, text: str, key: str, settle: Callable[[Situation], Answer], now: datetime) -> Turn:
    User.objects.select_for_update(no_key=True).values("pk").get(pk=shown.member_id)  # A double click waits here.
    conversation, key = shown.conversation, f"button:{key}"
    if earlier := conversation.turns.filter(idempotency_key=key).exclude(idempotency_key="").first():
        return earlier
    turn = Turn(
        conversation=conversation,
        member=shown.member,
        text=text,
        language=shown.language,
        by_button=True,
        idempotency_key=key,
        created_at=now,
    )
    store_answer(turn, settle(situation_before(turn, now=now)))
    Conversation.objects.filter(pk=conversation.pk).update(updated_at=now)
    return turn
