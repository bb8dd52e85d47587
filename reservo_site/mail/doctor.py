"""Whether mail leaves."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.core.mail import get_connection
from django.utils.translation import gettext as _, ngettext

from reservo_site.common.registries import Check, Finding, Trouble
from reservo_site.mail.failures import describe_failure
from reservo_site.mail.models import Mail
from reservo_site.mail.outbox import is_address

LOST_MAIL_SHOWN_FOR = timedelta(days=7)


def _mail() -> Finding:
    if settings.MAIL_IS_HELD:
        return Finding("ok", "There is no server to test.")  # Its trouble is shown instead.
    if "smtp" not in settings.EMAIL_BACKEND:
        return Finding(
            "note", "Mail is printed, not sent.", "Set EMAIL_URL, such as smtp+tls://user:password@host:587."
        )
    where = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with get_connection():
            pass  # Opening it is the test.
    except (OSError, ValueError) as error:
        remedy = "Check the scheme, host, port, user and password in EMAIL_URL."
        return Finding("BROKEN", f"{where}: {describe_failure(error)}", remedy)
    if "@localhost" in settings.DEFAULT_FROM_EMAIL:
        return Finding("note", f"Servers may refuse mail from {settings.DEFAULT_FROM_EMAIL}.", "Set RESERVO_MAIL_FROM.")
    return Finding("ok", f"{where} accepts the connection.")


def _in_settings() -> Iterator[Trouble]:
    if settings.MAIL_IS_HELD:
        remedy = _("Set EMAIL_URL, such as smtp+tls://user:password@host:587.")
        yield Trouble("mail", _("No mail server is set, so all mail is waiting."), remedy)
    if not is_address(settings.DEFAULT_FROM_EMAIL):
        remedy = _("Set RESERVO_MAIL_FROM to one address, such as rooms@example.com.")
        yield Trouble(
            "mail", _("The sender is not an address, so no mail leaves."), remedy, settings.DEFAULT_FROM_EMAIL
        )


def _undelivered(now: datetime) -> Iterator[Trouble]:
    failed = Mail.objects.exclude(error="").order_by("-id")
    if latest := failed.filter(status=Mail.Status.WAITING).first():
        text = _("Some mail could not be delivered. It is kept, and will be tried again.")
        yield Trouble("mail", text, _("Check EMAIL_URL and RESERVO_MAIL_FROM."), latest.error)
    lost = failed.filter(status__in=[Mail.Status.REJECTED, Mail.Status.GIVEN_UP], due_at__gte=now - LOST_MAIL_SHOWN_FOR)
    if latest := lost.first():
        count = lost.count()
        text = ngettext(
            "%(count)d mail was not delivered, and will not be tried again.",
            "%(count)d mails were not delivered, and will not be tried again.",
            count,
        ) % {"count": count}
        remedy = _("Mend the cause, then choose “Try again now” under Outgoing mail.")
        others_leave = Mail.objects.filter(status=Mail.Status.SENT, pk__gt=latest.pk).exists()
        yield Trouble("mail", text, remedy, f"{latest.recipient}: {latest.error}", is_broken=not others_leave)


CHECKS = [Check("mail", _mail, _in_settings, _undelivered)]
