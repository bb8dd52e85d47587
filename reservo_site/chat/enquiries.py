"""A conversation's time with staff: how it starts, what each side writes, and how it ends."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Coalesce
from django.utils import translation
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.chat.models import Conversation, Enquiry, StaffReply, Turn
from reservo_site.chat.notices import mail_the_desk
from reservo_site.concierge.capabilities.person import PersonFact


def hand_to_staff(turn: Turn, facts: Sequence[PersonFact]) -> None:
    """Call this in the transaction that stores the turn's answer."""
    enquiry = Enquiry.objects.select_for_update().get_or_create(conversation_id=turn.conversation_id)[0]
    for subject in ({"topic": fact.topic, "room": fact.room} for fact in facts):
        if subject not in enquiry.subjects:
            enquiry.subjects.append(subject)
    enquiry.topic_to_mail = "fault" if any(fact.topic == "fault" for fact in facts) else enquiry.topic_to_mail or "help"
    enquiry.is_live, enquiry.waiting_since = True, enquiry.waiting_since or turn.created_at
    enquiry.save()
    mail_the_desk(now=turn.created_at)


def pass_on_if_with_staff(turn: Turn) -> None:
    """Finishes a turn that is not yet stored, so that neither the engine nor a model ever reads it as a request."""
    live = Enquiry.objects.filter(conversation=turn.conversation, is_live=True)
    if live.update(waiting_since=Coalesce("waiting_since", Value(turn.created_at))):
        turn.to_staff, turn.status, turn.lease_until = True, Turn.Status.DONE, None
        with translation.override(turn.language):
            turn.answer, turn.facts = _("Sent to our staff."), [PersonFact().as_json()]


def staff_came_between(turn: Turn) -> bool:
    """Whether a yes in this turn may be for staff, and not for what the assistant proposed just before."""
    last = Turn.objects.filter(conversation_id=turn.conversation_id, pk__lt=turn.pk).latest("id")
    return last.wants_person or last.replies.exists()


def choose_listener(conversation: Conversation, *, staff: bool) -> None:
    """The member's choice. The enquiry stays on staff's list either way, so that a fault is not forgotten."""
    Enquiry.objects.filter(conversation=conversation).update(is_live=staff)


@transaction.atomic
def reply_to(turn: Turn, *, author: User, text: str, now: datetime) -> None:
    Enquiry.objects.filter(conversation_id=turn.conversation_id).update(waiting_since=None, topic_to_mail="")
    Conversation.objects.filter(pk=turn.conversation_id).update(updated_at=now)
    turn.replies.create(author=author, text=text, created_at=now)
    Turn.objects.filter(pk=turn.pk).update(needs_review=False)
    _clear_from_review(turn.conversation)


@transaction.atomic
def hand_back(enquiry: Enquiry, *, read_up_to: int) -> bool:
    """Refuses if the member has written to staff since the turn `read_up_to`, as nobody would read that."""
    Enquiry.objects.select_for_update().filter(pk=enquiry.pk).first()
    unread = enquiry.conversation.turns.filter(pk__gt=read_up_to).exclude(to_staff=False, wants_person=False)
    if unread.exists():
        return False
    _clear_from_review(enquiry.conversation)
    enquiry.delete()
    return True


def mark_seen(turns: Iterable[Turn]) -> None:
    """They are being shown to the member, so a yes may be for them, and their replies need no mail. Prefetch those."""
    turns = list(turns)
    if offers := [turn.pk for turn in turns if turn.is_unseen]:
        Turn.objects.filter(pk__in=offers).update(is_unseen=False)
    if new := [reply.pk for turn in turns for reply in turn.replies.all() if not reply.is_delivered]:
        StaffReply.objects.filter(pk__in=new).update(is_delivered=True)


def _clear_from_review(conversation: Conversation) -> None:
    conversation.turns.filter(wants_person=True, needs_review=True).update(needs_review=False)
