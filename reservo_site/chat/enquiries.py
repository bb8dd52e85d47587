"""A conversation's time with staff: how it starts, what each side writes, and how it ends."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Min, Q, Value
from django.db.models.functions import Coalesce
from django.utils import translation
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.chat.models import Conversation, Enquiry, StaffReply, Turn
from reservo_site.chat.notices import mail_the_desk
from reservo_site.concierge.capabilities.person import PersonFact

FOR_STAFF = Q(wants_person=True) | Q(to_staff=True)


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
    replies = StaffReply.objects.filter(turn__conversation=turn.conversation_id)
    return last.wants_person or replies.filter(Q(turn=last) | Q(created_at__gt=last.created_at)).exists()


def choose_listener(conversation: Conversation, *, staff: bool) -> None:
    """The member's choice. The enquiry stays on staff's list either way, so that a fault is not forgotten."""
    Enquiry.objects.filter(conversation=conversation).update(is_live=staff)


@transaction.atomic
def reply_to(turn: Turn, *, author: User, text: str, now: datetime) -> None:
    """Answers that turn, and a request for a person that was made under it. Anything else still waits."""
    _add_reply(turn, author=author, text=text, now=now)
    requests = turn.conversation.turns.filter(pk__gt=turn.pk, wants_person=True, by_button=True)
    answered = [turn.pk, *(request.pk for request in requests if request.asked_under == turn)]
    Turn.objects.filter(pk__in=answered).update(needs_review=False)
    _stop_waiting(turn.conversation, answered=Q(pk__in=answered) | Q(replies__isnull=False))


@transaction.atomic
def reply_in(enquiry: Enquiry, *, author: User, text: str, read_up_to: int | None, now: datetime) -> None:
    """Answers all that the member wrote to staff up to the turn `read_up_to`, or with None up to the last."""
    conversation = enquiry.conversation
    last = conversation.turns.latest("id")
    _add_reply(last, author=author, text=text, now=now)
    read = Q(pk__lte=read_up_to or last.pk)
    conversation.turns.filter(read, Q(wants_person=True) | Q(pk=last.pk)).update(needs_review=False)
    _stop_waiting(conversation, answered=read)


@transaction.atomic
def hand_back(enquiry: Enquiry, *, author: User, text: str, read_up_to: int, now: datetime) -> bool:
    """With `text` as a last reply. Refuses if the member has written to staff since the turn `read_up_to`."""
    Enquiry.objects.select_for_update().filter(pk=enquiry.pk).first()
    turns = enquiry.conversation.turns
    if turns.filter(FOR_STAFF, pk__gt=read_up_to).exists():
        return False
    if text:
        reply_in(enquiry, author=author, text=text, read_up_to=read_up_to, now=now)
    turns.filter(wants_person=True, needs_review=True).update(needs_review=False)
    enquiry.delete()
    return True


def mark_seen(turns: Iterable[Turn]) -> None:
    """They are being shown to the member, so a yes may be for them, and their replies need no mail. Prefetch those."""
    turns = list(turns)
    if offers := [turn.pk for turn in turns if turn.is_unseen]:
        Turn.objects.filter(pk__in=offers).update(is_unseen=False)
    if new := [reply.pk for turn in turns for reply in turn.replies.all() if not reply.is_delivered]:
        StaffReply.objects.filter(pk__in=new).update(is_delivered=True)


def _add_reply(turn: Turn, *, author: User, text: str, now: datetime) -> None:
    Enquiry.objects.select_for_update().filter(pk=turn.conversation_id).first()  # First, as a member's message does.
    Conversation.objects.filter(pk=turn.conversation_id).update(updated_at=now)
    turn.replies.create(author=author, text=text, created_at=now)


def _stop_waiting(conversation: Conversation, *, answered: Q) -> None:
    """From now on the member has waited since their first message to staff that is not `answered`, if any."""
    if enquiry := Enquiry.objects.filter(conversation=conversation, waiting_since__isnull=False).first():
        waiting = conversation.turns.filter(FOR_STAFF, created_at__gte=enquiry.waiting_since).exclude(answered)
        enquiry.waiting_since = waiting.aggregate(first=Min("created_at"))["first"]
        enquiry.topic_to_mail = enquiry.topic_to_mail if enquiry.waiting_since else ""
        enquiry.save(update_fields=["waiting_since", "topic_to_mail"])
