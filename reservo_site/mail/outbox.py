"""Queue mail in the transaction that causes it, and deliver it later."""

import logging
import smtplib
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import F
from django.utils import timezone

from reservo_site.common.text import one_line
from reservo_site.mail.models import Mail

logger = logging.getLogger(__name__)

BATCH = 100


def queue_mail(*, recipient: str, subject: str, body: str, calendar: str = "") -> None:
    if recipient:
        Mail.objects.create(
            recipient=recipient, subject=one_line(subject)[:250], body=body.strip() + "\n", calendar=calendar
        )


def deliver_mail(*, now: datetime) -> int:
    """Send what is due and return how many left. Safe to run in several processes at once."""
    sent = 0
    for mail in Mail.objects.filter(status=Mail.Status.WAITING, due_at__lte=now).order_by("id")[:BATCH]:
        row = Mail.objects.filter(pk=mail.pk)
        # Claiming the mail schedules its retry, so a process that dies while sending loses nothing.
        retry_at = max(now, timezone.now()) + timedelta(minutes=min(2**mail.attempts, 60))
        if not row.filter(attempts=mail.attempts).update(attempts=F("attempts") + 1, due_at=retry_at):
            continue
        try:
            _as_message(mail).send()
        except (OSError, ValueError) as error:
            logger.warning("Mail %s was not sent: %s", mail.pk, error)
            row.update(error=str(error), status=Mail.Status.REJECTED if _is_final(error) else Mail.Status.WAITING)
            if not isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError | ValueError):
                break  # The server is down, and the others would each wait for the same timeout.
        else:
            # The text may hold a link that sets a password, and has no use once it has left.
            row.update(status=Mail.Status.SENT, error="", body="", calendar="")
            sent += 1
    return sent


def _is_final(error: Exception) -> bool:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(code >= 500 for code, _reply in error.recipients.values())
    return isinstance(error, ValueError)


def _as_message(mail: Mail) -> EmailMessage:
    # The same id on every attempt lets a mailbox drop a repeat.
    message_id = f"<{mail.pk}.{mail.created_at.timestamp()}@{urlsplit(settings.RESERVO_URL).hostname}>"
    message = EmailMessage(mail.subject, mail.body, to=[mail.recipient], headers={"Message-ID": message_id})
    if mail.calendar:
        message.attach("booking.ics", mail.calendar, "text/calendar")
    return message
