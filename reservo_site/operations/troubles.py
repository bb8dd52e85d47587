"""What is going wrong and why, from the settings and the database. `doctor` and staff's pages both show it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port, validate_host
from django.utils.translation import gettext as _, ngettext

from agents.interface import Fault
from agents.models import FAULTS, ModelPrice
from reservo_site.concierge.models import Outage
from reservo_site.concierge.providers import BUILTIN, FAILURES_BEFORE_PAUSE
from reservo_site.mail.models import Mail
from reservo_site.mail.outbox import is_address
from reservo_site.operations.disk import MEGABYTE, database_disk
from reservo_site.operations.jobs import JOBS, jobs_have_stopped
from reservo_site.operations.models import Incident
from reservo_site.operations.proxy import read_proxies
from reservo_site.operations.queue import a_worker_is_running

# How long each stays in view after it last happened.
PROXY_SHOWN_FOR = timedelta(minutes=15)
DEAD_WORKER_SHOWN_FOR = timedelta(days=1)
LOST_MAIL_SHOWN_FOR = timedelta(days=7)


@dataclass(frozen=True)
class Trouble:
    topic: str  # The heading under which doctor prints it.
    text: str
    remedy: str = ""
    cause: str = ""  # In the words of the server or library that failed.
    is_broken: bool = True


def all_troubles(*, now: datetime) -> list[Trouble]:
    return [*setting_troubles(), *disk_troubles(), *recorded_troubles(now=now)]


def setting_troubles() -> Iterator[Trouble]:
    """These need no database."""
    address = urlsplit(settings.RESERVO_URL)
    networks, unread = read_proxies(settings.RESERVO_TRUSTED_PROXY)
    name_the_proxy = _("Set RESERVO_TRUSTED_PROXY to the proxy's IP address or network, such as 127.0.0.1.")
    if unread:
        yield Trouble("settings", _("RESERVO_TRUSTED_PROXY cannot be read."), name_the_proxy, ", ".join(unread))
    elif address.scheme == "https" and not networks:
        yield Trouble("settings", _("RESERVO_URL is https, but no proxy is trusted."), name_the_proxy)
    if address.scheme not in ("http", "https"):
        yield Trouble("settings", _("RESERVO_URL must start with http:// or https://."), cause=settings.RESERVO_URL)
    elif not validate_host(split_domain_port(address.netloc)[0], settings.ALLOWED_HOSTS):
        yield Trouble("settings", _("RESERVO_ALLOWED_HOSTS leaves out the host of RESERVO_URL."), cause=address.netloc)
    if settings.MAIL_IS_HELD:
        remedy = _("Set EMAIL_URL, such as smtp+tls://user:password@host:587.")
        yield Trouble("mail", _("No mail server is set, so all mail is waiting."), remedy)
    if not is_address(settings.DEFAULT_FROM_EMAIL):
        remedy = _("Set RESERVO_MAIL_FROM to one address, such as rooms@example.com.")
        yield Trouble(
            "mail", _("The sender is not an address, so no mail leaves."), remedy, settings.DEFAULT_FROM_EMAIL
        )


def disk_troubles() -> Iterator[Trouble]:
    """Measured each time, since a full disk can record nothing."""
    if not (disk := database_disk()) or not disk.is_nearly_full:
        return
    remedy = _("Make room on the disk of %(folder)s, which has %(free)d MB free.") % {
        "folder": disk.folder,
        "free": disk.free_bytes // MEGABYTE,
    }
    if disk.is_full:
        yield Trouble("disk", _("The disk is full, so bookings and messages cannot be saved."), remedy)
    else:
        yield Trouble("disk", _("The disk is nearly full."), remedy, is_broken=False)


def recorded_troubles(*, now: datetime) -> list[Trouble]:
    return [*_proxy(now), *_mail(now), *_jobs(now), *_model()]


def _proxy(now: datetime) -> Iterator[Trouble]:
    recent = Incident.objects.filter(seen_at__gte=now - PROXY_SHOWN_FOR)
    if incident := recent.filter(name=Incident.UNTRUSTED_PROXY).first():
        text = _("A proxy at %(address)s is not trusted, so its visitors get no pages.") % {"address": incident.cause}
        yield Trouble("settings", text, _("If it is yours, add it to RESERVO_TRUSTED_PROXY."))
    if incident := recent.filter(name=Incident.SILENT_PROXY).first():
        text = _("The proxy at %(address)s did not say whether a request used HTTPS.") % {"address": incident.cause}
        yield Trouble("settings", text, _("Have it set X-Forwarded-Proto, or pages redirect for ever."))


def _mail(now: datetime) -> Iterator[Trouble]:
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


def _jobs(now: datetime) -> Iterator[Trouble]:
    if settings.RESERVO_WORKERS and not a_worker_is_running(now=now):
        yield Trouble("jobs", _("No worker is running, so members get no answers."), _("Start “reservo worker”."))
    elif jobs_have_stopped(now=now):
        remedy = _("Start the server or a worker, or schedule “reservo run_jobs”.")
        yield Trouble("jobs", _("The job that sends reminders and mail is not running."), remedy, is_broken=False)
    for incident in Incident.objects.filter(name__in=[job.name for job in JOBS]):
        text = _("The background job “%(name)s” is failing.") % {"name": incident.name}
        yield Trouble("jobs", text, _("The log has the details."), incident.cause)
    if Incident.objects.filter(name=Incident.DEAD_WORKER, seen_at__gte=now - DEAD_WORKER_SHOWN_FOR).exists():
        text = _("In the last day a worker was killed, or lost the database, in mid-turn. Its turns were passed on.")
        yield Trouble("jobs", text, _("Look at its log, and at its machine's memory."), is_broken=False)


def _model() -> Iterator[Trouble]:
    model = settings.RESERVO_MODEL
    if outage := Outage.objects.filter(model=model, failures__gte=FAILURES_BEFORE_PAUSE).first():
        text = _("%(model)s keeps failing, so the built-in engine is answering.") % {"model": model}
        fault = Fault(outage.fault or Fault.UNAVAILABLE)
        yield Trouble("model", text, model_remedy(fault), f"{FAULTS[fault]}. {outage.error}".strip())
    if model != BUILTIN and not ModelPrice.objects.filter(model=model).exists():
        text = _("%(model)s has no price yet, so its cost counts as zero.") % {"model": model}
        yield Trouble("prices", text, _("Enter it under Model prices."), is_broken=False)


def model_remedy(fault: Fault) -> str:
    remedies = {
        Fault.BAD_KEY: _("Set RESERVO_MODEL_KEY to a valid key."),
        Fault.BAD_REQUEST: _("Check the name in RESERVO_MODEL, the account's credit, and that tool calls are on."),
        Fault.RATE_LIMITED: _("Wait, or check the account's limits and credit."),
        Fault.TIMEOUT: _("Use a quicker model, or raise RESERVO_TURN_SECONDS."),
        Fault.CUT_OFF: _("Raise RESERVO_MODEL_TOKENS, or the server's context."),
    }
    return remedies.get(fault, _("Check RESERVO_MODEL_URL, its server, and any proxy set in the environment."))
