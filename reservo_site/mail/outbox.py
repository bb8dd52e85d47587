"""Queue mail in the transaction that causes it, and deliver it later."""

import logging
import re
import smtplib
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives
from django.core.mail.message import sanitize_address
from django.db.models import F
from django.utils import timezone

from reservo_site.common.brand import current_brand
from reservo_site.common.text import one_line
from reservo_site.mail import letterhead
from reservo_site.mail.failures import describe_failure, is_final
from reservo_site.mail.models import Mail

logger = logging.getLogger(__name__)

BATCH = 100
GIVE_UP_AFTER = timedelta(days=5)  # As RFC 5321 advises.


def queue_mail(*, recipient: str, subject: str, body: str, calendar: str = "", due_at: datetime | None = None) -> None:
    if recipient:
        Mail.objects.create(
            recipient=recipient,
            subject=one_line(subject)[:250],
            body=body.strip() + "\n",
            calendar=calendar,
            due_at=due_at or timezone.now(),
        )


def deliver_mail(*, now: datetime) -> int:
    """Send what is due and return how many left. Safe to run in several processes at once."""
    if settings.MAIL_IS_HELD:
        return 0
    sent = 0
    for mail in Mail.objects.filter(status=Mail.Status.WAITING, due_at__lte=now).order_by("id")[:BATCH]:
        row = Mail.objects.filter(pk=mail.pk)
        earlier = _undelivered_before(mail)
        if ahead := [other.due_at for other in earlier if other.status == Mail.Status.WAITING]:
            row.filter(attempts=mail.attempts).update(due_at=max(ahead))
            continue
        # Claiming the mail schedules its retry, so a process that dies while sending loses nothing.
        retry_at = max(now, timezone.now()) + timedelta(minutes=min(2**mail.attempts, 60))
        if not row.filter(attempts=mail.attempts).update(attempts=F("attempts") + 1, due_at=retry_at):
            continue
        try:
            _as_message(mail).send()
        except (OSError, ValueError) as error:
            cause = describe_failure(error)
            logger.warning("Mail %s was not sent: %s", mail.pk, cause)
            row.update(error=cause, status=_status_after(error, mail, now=now))
            if not isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError | ValueError):
                break  # The server is down, and the others would each wait for the same timeout.
        else:
            # The text may hold a link that sets a password, and has no use once it has left.
            row.update(status=Mail.Status.SENT, error="", body="", calendar="")
            outdated = [other.pk for other in earlier if other.events <= mail.events]
            Mail.objects.filter(pk__in=outdated).update(status=Mail.Status.OUTDATED, body="", calendar="")
            sent += 1
    return sent


def is_address(text: str) -> bool:
    """Whether Django can send from it or to it. A name may come first."""
    try:
        return "@" in sanitize_address(text, "utf-8").rpartition("<")[2]
    except ValueError:
        return False


def _undelivered_before(mail: Mail) -> list[Mail]:
    """Those to the same person about the same event, so that no "Booked" arrives after its "Cancelled"."""
    if not (events := mail.events):
        return []
    earlier = Mail.objects.filter(status__in=Mail.UNDELIVERED, recipient=mail.recipient, pk__lt=mail.pk)
    return [other for other in earlier if other.events & events]


def _status_after(error: Exception, mail: Mail, *, now: datetime) -> Mail.Status:
    if is_final(error) or not is_address(mail.recipient):
        return Mail.Status.REJECTED
    return Mail.Status.GIVEN_UP if now - mail.created_at > GIVE_UP_AFTER else Mail.Status.WAITING


def _as_message(mail: Mail) -> EmailMessage:
    # The same id on every attempt lets a mailbox drop a repeat.
    message_id = f"<{mail.pk}.{mail.created_at.timestamp()}@{urlsplit(settings.RESERVO_URL).hostname}>"
    brand = current_brand()
    message = EmailMultiAlternatives(
        mail.subject, mail.body, letterhead.sender(brand), [mail.recipient], headers={"Message-ID": message_id}
    )
    message.attach_alternative(letterhead.as_html(mail.body, brand), "text/html")
    if mail.calendar:
        # RFC 6047: without its method, a mail program sees only a file. So does Outlook, if it is an attachment.
        method = re.search(r"^METHOD:(\w+)", mail.calendar, re.MULTILINE)
        message.attach_alternative(mail.calendar, f"text/calendar; method={method[1]}" if method else "text/calendar")
        # For programs that show no invitations. Its type keeps the others from showing the event twice.
        message.attach("booking.ics", mail.calendar.encode(), "application/ics")
    return message
