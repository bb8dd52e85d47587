"""Mail for whoever is not looking at the conversation: reception, or the member."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.mail.to_reception import tell_reception
from reservo_site.chat.models import Conversation, Message, StaffReply
from reservo_site.mail.outbox import queue_mail

TIME_TO_SEE = timedelta(minutes=2)
SUBJECTS = {
    Message.Topic.HELP: _("A member asks for a person"),
    Message.Topic.FAULT: _("A member reports a fault"),
    Message.Topic.REQUEST: _("A member has left a message"),
}


def mail_reception(*, now: datetime) -> None:
    """What arrives too soon after a mail on its topic goes in the next one, unless staff answer it first."""
    for topic, subject in SUBJECTS.items():
        untold = Message.objects.filter(topic=topic, is_mailed=False, reply=None).select_related(
            "turn__member", "enquiry"
        )
        if not untold.exists():  # Reading does not queue behind SQLite's writers.
            continue
        with transaction.atomic():
            rows = list(untold.select_for_update(of=["self"], skip_locked=True))
            if rows and tell_reception(topic, subject=subject, template="mail/enquiries.txt", now=now, messages=rows):
                untold.filter(pk__in=[row.pk for row in rows]).update(is_mailed=True)


def mail_unseen_replies(*, now: datetime) -> None:
    """One mail for each conversation. Safe to run in several processes at once."""
    unseen = StaffReply.objects.filter(is_delivered=False)
    overdue = unseen.filter(created_at__lte=now - TIME_TO_SEE).values("turn__conversation")
    for conversation in Conversation.objects.filter(pk__in=overdue).select_related("member"):
        with transaction.atomic():
            replies = list(unseen.filter(turn__conversation=conversation).select_for_update(of=["self"]))
            unseen.filter(pk__in=[reply.pk for reply in replies]).update(is_delivered=True)
            if replies and conversation.member.is_active:
                _mail_replies(conversation, replies)


def _mail_replies(conversation: Conversation, replies: list[StaffReply]) -> None:
    member, link = conversation.member, settings.RESERVO_URL + conversation.get_absolute_url()
    with translation.override(member.language or replies[-1].turn.language):
        body = render_to_string("mail/replies.txt", {"member": member, "replies": replies, "link": link})
        queue_mail(recipient=member.email, subject=str(_("Our staff have replied")), body=body)
