"""Queue mail in the transaction that causes it, and deliver it later."""

import logging
import re
import smtplib
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives
from django.core.mail.message import SafeMIMEText, sanitize_address
from django.db.models import F
from django.utils import timezone

from reservo_site.common.brand import current_brand
from reservo_site.common.text import one_line
from reservo_site.mail import letterhead
from reservo_site.mail.models import Mail

logger = logging.getLogger(__name__)

BATCH = 100
GIVE_UP_AFTER = timedelta(days=5)  # As RFC 5321 advises.
# Replies to a recipient that are about us: the relay wants a sign-in, or does not accept the sender.
RELAY_REFUSAL = re.compile(r"^(530|554)|\b5\.7\.\d|relay(ing)? (access )?(denied|not)|unable to relay", re.IGNORECASE)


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
            cause = describe_failure(error)
            logger.warning("Mail %s was not sent: %s", mail.pk, cause)
            row.update(error=cause, status=_status_after(error, mail, now=now))
            if not isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError | ValueError):
                break  # The server is down, and the others would each wait for the same timeout.
        else:
            # The text may hold a link that sets a password, and has no use once it has left.
            row.update(status=Mail.Status.SENT, error="", body="", calendar="")
            sent += 1
    return sent


def is_address(text: str) -> bool:
    """Whether Django can send from it or to it. A name may come first."""
    try:
        return "@" in sanitize_address(text, "utf-8").rpartition("<")[2]
    except ValueError:
        return False


def describe_failure(error: Exception) -> str:
    if isinstance(error, UnicodeEncodeError):  # Its own text quotes the character.
        return "SMTP cannot carry a character outside ASCII in the user or the password."
    code, reply = _reply_in(error)
    return one_line(f"{code} {reply}" if code else str(error) or type(error).__name__)[:500]


def _reply_in(error: Exception) -> tuple[int, str]:
    """What the server said, or code 0 if it said nothing."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, refusal = next(iter(error.recipients.values()))
        return code, refusal.decode(errors="replace")
    if isinstance(error, smtplib.SMTPResponseException):
        reply = error.smtp_error
        return error.smtp_code, reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    return 0, ""


def _status_after(error: Exception, mail: Mail, *, now: datetime) -> Mail.Status:
    """A refusal of this mail is final. Mail that fails for the set-up's sake waits for that to be mended."""
    code, reply = _reply_in(error)
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        is_final = code >= 500 and not RELAY_REFUSAL.search(f"{code} {reply}")
    else:
        is_final = (isinstance(error, smtplib.SMTPDataError) and code >= 500) or not is_address(mail.recipient)
    if is_final:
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
        part = SafeMIMEText(mail.calendar, "calendar", "utf-8")
        if method := re.search(r"^METHOD:(\w+)", mail.calendar, re.MULTILINE):
            part.set_param("method", method[1])  # RFC 6047: without it, a mail program sees only a file.
        part.add_header("Content-Disposition", "attachment", filename="booking.ics")
        message.attach(part)
    return message
