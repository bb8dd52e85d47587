"""A conversation's time with staff: how it starts, what each side writes, and how it ends."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Min, Q, Value
from django.db.models.functions import Coalesce
from django.utils import translation
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.chat.enquiry_mail import mail_reception
from reservo_site.chat.models import Conversation, Enquiry, Message, StaffReply, Turn
from reservo_site.concierge.capabilities.person import PersonFact

FOR_STAFF = Q(to_staff=True) | Q(pk__in=Message.objects.values("turn"))


def hand_to_staff(turn: Turn, facts: Sequence[PersonFact]) -> None:
    """Call this in the transaction that stores the turn's answer. Only asking for a person silences the assistant."""
    enquiry = Enquiry.objects.select_for_update().get_or_create(conversation_id=turn.conversation_id)[0]
    for fact in facts:
        said = {"topic": fact.topic, "room": fact.room or "", "text": fact.part or turn.text}
        if not enquiry.messages.filter(**said, reply=None).update(turn=turn):  # Said twice, it is one message.
            enquiry.messages.create(**said, turn=turn, created_at=turn.created_at)
    enquiry.is_live |= turn.wants_person
    enquiry.waiting_since = enquiry.waiting_since or turn.created_at
    enquiry.save()
    mail_reception(now=turn.created_at)


def open_messages(member: User) -> list[tuple[str, datetime, str | None]]:
    """Of all their conversations: each one's words, when it was sent, and any reply."""
    messages = Message.objects.filter(enquiry__conversation__member=member).exclude(topic=Message.Topic.HELP)
    return list(messages.values_list("text", "created_at", "reply__text"))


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
    reply = _add_reply(turn, author=author, text=text, now=now)
    requests = turn.conversation.turns.filter(pk__gt=turn.pk, wants_person=True, by_button=True)
    answered = [turn.pk, *(request.pk for request in requests if request.asked_under == turn)]
    Turn.objects.filter(pk__in=answered).update(needs_review=False)
    Message.objects.filter(turn__in=answered).update(reply=reply)
    _stop_waiting(turn.conversation, answered=Q(pk__in=answered) | Q(replies__isnull=False))


@transaction.atomic
def reply_in(enquiry: Enquiry, *, author: User, text: str, read_up_to: int | None, now: datetime) -> None:
    """Answers all that the member wrote to staff up to the turn `read_up_to`, or with None up to the last."""
    conversation = enquiry.conversation
    last = conversation.turns.latest("id")
    reply = _add_reply(last, author=author, text=text, now=now)
    read_messages = enquiry.messages.filter(turn__lte=read_up_to or last.pk)
    (read_messages.filter(reply=None) or read_messages).update(reply=reply)
    read = Q(pk__lte=read_up_to or last.pk)
    conversation.turns.filter(read, Q(wants_person=True) | Q(pk=last.pk)).update(needs_review=False)
    _stop_waiting(conversation, answered=read)


@transaction.atomic
def hand_back(enquiry: Enquiry, *, author: User, text: str, read_up_to: int, now: datetime) -> bool:
    """With `text` as a last reply. Refuses if the member has written to staff since the turn `read_up_to`.

    Faults and messages stay open, unless they are all that the conversation is on the list for.
    """
    Enquiry.objects.select_for_update().filter(pk=enquiry.pk).first()
    turns = enquiry.conversation.turns
    if turns.filter(FOR_STAFF, pk__gt=read_up_to).exists():
        return False
    if text:
        reply_in(enquiry, author=author, text=text, read_up_to=read_up_to, now=now)
    turns.filter(wants_person=True, needs_review=True).update(needs_review=False)
    Enquiry.objects.filter(pk=enquiry.pk).update(is_live=False)
    _close(enquiry, Q(topic=Message.Topic.HELP) if enquiry.is_with_a_person else Q(), answered=Q(to_staff=True))
    return True


@transaction.atomic
def close_message(message: Message) -> None:
    if enquiry := Enquiry.objects.select_for_update().filter(pk=message.enquiry_id).first():
        _close(enquiry, Q(pk=message.pk), answered=Q(replies__isnull=False))


def _close(enquiry: Enquiry, which: Q, *, answered: Q) -> None:
    """A member stays on the list while they are writing to staff, and until what they wrote is `answered`."""
    Message.objects.filter(which, enquiry=enquiry).delete()
    _stop_waiting(enquiry.conversation, answered=answered)
    Enquiry.objects.filter(pk=enquiry.pk, is_live=False, waiting_since=None, messages=None).delete()


def mark_seen(turns: Iterable[Turn]) -> None:
    """They are being shown to the member, so a yes may be for them, and their replies need no mail. Prefetch those."""
    turns = list(turns)
    if offers := [turn.pk for turn in turns if turn.is_unseen]:
        Turn.objects.filter(pk__in=offers).update(is_unseen=False)
    if new := [reply.pk for turn in turns for reply in turn.replies.all() if not reply.is_delivered]:
        StaffReply.objects.filter(pk__in=new).update(is_delivered=True)


def _add_reply(turn: Turn, *, author: User, text: str, now: datetime) -> StaffReply:
    Enquiry.objects.select_for_update().filter(pk=turn.conversation_id).first()  # First, as a member's message does.
    Conversation.objects.filter(pk=turn.conversation_id).update(updated_at=now)
    return turn.replies.create(author=author, text=text, created_at=now)


def _stop_waiting(conversation: Conversation, *, answered: Q) -> None:
    """From now on the member has waited since their first message to staff that is not `answered`, if any."""
    if enquiry := Enquiry.objects.filter(conversation=conversation, waiting_since__isnull=False).first():
        written = conversation.turns.filter(to_staff=True, created_at__gte=enquiry.waiting_since).exclude(answered)
        firsts = (
            rows.aggregate(first=Min("created_at"))["first"] for rows in (written, enquiry.messages.filter(reply=None))
        )
        enquiry.waiting_since = min(filter(None, firsts), default=None)
        enquiry.save(update_fields=["waiting_since"])
