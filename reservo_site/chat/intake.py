"""Takes a member's message in: checks it, and stores it as a turn that will run once, or that goes to staff."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.chat.enquiries import pass_on_if_with_staff
from reservo_site.chat.models import Conversation, Turn
from reservo_site.common import formats
from reservo_site.common.text import UNPRINTABLE, one_line
from reservo_site.concierge.answering import language_of

LONGEST_MESSAGE = 2000
LONGEST_KEY = 255


class NotAccepted(Exception):
    status, code = 400, "invalid"


class TooManyMessages(NotAccepted):
    status, code = 429, "throttled"


class StillAnswering(NotAccepted):
    status, code = 409, "busy"


class KeyReused(NotAccepted):
    status, code = 409, "key_reused"


def clean_message(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if len(text) > LONGEST_MESSAGE:
        values = {"length": len(text), "most": LONGEST_MESSAGE}
        raise NotAccepted(_("That message has %(length)d characters, and the limit is %(most)d.") % values)
    if UNPRINTABLE.search(text):
        raise NotAccepted(_("That message contains control characters. Remove them and send it again."))
    if not text.strip("\u200b\u200c\u200d\ufeff \n\t"):
        raise NotAccepted(_("The message is empty. Write something first."))
    return text


def accept_message(
    *, member: User, conversation: Conversation | None, text: str, now: datetime, key: str = ""
) -> tuple[Turn, bool]:
    """The turn, and whether it is new: the same `key` again gives the turn that it made before."""
    text = clean_message(text)
    if len(key) > LONGEST_KEY or UNPRINTABLE.search(key):
        raise NotAccepted(_("The idempotency key must be at most %(most)d plain characters.") % {"most": LONGEST_KEY})
    language = language_of(text)
    with transaction.atomic():
        # A member's messages pass here one at a time, in every process, so the checks below hold.
        User.objects.select_for_update(no_key=True).values("pk").get(pk=member.pk)
        conversation = conversation or _open_conversation(member, key, now)
        turns = conversation.turns.order_by("-id")
        if key and (earlier := turns.filter(idempotency_key=key).exclude(idempotency_key="").first()):
            if earlier.text != text:
                raise KeyReused(_("That idempotency key was used for another message."))
            return earlier, False
        check_rate(member, now)
        if conversation.turns.filter(lease_until__isnull=False).exists():
            raise StillAnswering(_("I am still answering your last message. Wait a moment, or stop it."))
        language = language or turns.values_list("language", flat=True).first()
        turn = Turn(
            conversation=conversation,
            member=member,
            text=text,
            language=language or member.language or formats.language(),
            idempotency_key=key,
            created_at=now,
            lease_until=now + timedelta(seconds=settings.RESERVO_LEASE_SECONDS),
        )
        pass_on_if_with_staff(turn)
        turn.save()
        conversation.title = conversation.title or Truncator(one_line(text)).chars(60)[:80]
        conversation.updated_at = now
        conversation.save(update_fields=["title", "updated_at"])
    return turn, True


def _open_conversation(member: User, key: str, now: datetime) -> Conversation:
    opened = member.conversations.filter(opening_key=key).exclude(opening_key="").first()
    return opened or member.conversations.create(opening_key=key, created_at=now)


def check_rate(member: User, now: datetime) -> None:
    recent = Turn.objects.filter(member=member, by_button=False, created_at__gt=now - timedelta(minutes=1))
    if recent.count() >= settings.RESERVO_TURNS_PER_MINUTE:
        raise TooManyMessages(_("That is too many messages in one minute. Wait a little and send it again."))
