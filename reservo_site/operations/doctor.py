"""What the doctor command looks at: a test of each part as it is now, and the troubles that are known."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

from django.conf import settings
from django.core.mail import get_connection
from django.db import Error, connection
from django.urls import reverse
from django.utils import timezone

from agents.interface import ModelError, ModelRequest
from agents.providers import UnknownProvider
from agents.records import opening_message
from reservo_site.concierge.builtin.network.pieces import encoder_folder, encoder_pieces
from reservo_site.concierge.builtin.warmup import engine_status
from reservo_site.concierge.providers import BUILTIN, remote_model
from reservo_site.concierge.team import TEAM
from reservo_site.mail.failures import describe_failure
from reservo_site.operations.backups import RECENT, nightly_backups
from reservo_site.operations.checks import check_settings
from reservo_site.operations.database import pending_migrations, taken_at
from reservo_site.operations.integrations import MCP, SSO, TELEMETRY, Integration
from reservo_site.operations.models import Incident
from reservo_site.operations.troubles import Trouble, disk_troubles, model_remedy, recorded_troubles, setting_troubles


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "BROKEN"]
    text: str
    remedy: str = ""


def examine() -> Iterator[tuple[str, Finding]]:
    troubles = [*setting_troubles(), *disk_troubles()]
    with suppress(Error):  # The database's own examination reports this.
        troubles += recorded_troubles(now=timezone.now())
    for topic, examination in EXAMINATIONS.items():
        known = [_as_finding(trouble) for trouble in troubles if trouble.topic == topic]
        try:
            finding = examination()
        except Exception as error:
            finding = Finding("BROKEN", f"{type(error).__name__}: {error}")
        if finding.verdict != "ok" or not known:
            yield topic, finding
        yield from ((topic, one) for one in known)
    yield from ((one.topic, _as_finding(one)) for one in troubles if one.topic not in EXAMINATIONS)


def _as_finding(trouble: Trouble) -> Finding:
    text = f"{trouble.text} Cause: {trouble.cause}" if trouble.cause else trouble.text
    return Finding("BROKEN" if trouble.is_broken else "note", text, trouble.remedy)


def _settings() -> Finding:
    for problem in check_settings():
        return Finding("BROKEN", problem.msg, problem.hint or "")
    return Finding("ok", f"The data is in {settings.DATA_DIR}, and links start with {settings.RESERVO_URL}.")


def _database() -> Finding:
    try:
        pending = pending_migrations()
    except Error as error:
        return Finding(
            "BROKEN", " ".join(str(error).split()), "Check DATABASE_URL and its server, or RESERVO_DATA_DIR."
        )
    if pending:
        return Finding("BROKEN", f"{len(pending)} migrations have not been applied.", "Run the migrate command.")
    return Finding("ok", f"{connection.display_name} answers, and is up to date.")


def _encoder() -> Finding:
    folder = encoder_folder()
    if folder is None:
        return Finding(
            "note", engine_status(), "Unset RESERVO_ENCODER if it is set, and run the fetch_encoder command."
        )
    if encoder_pieces(folder) is None:
        return Finding(
            "BROKEN", f"The files in {folder} are damaged.", "Delete them and run the fetch_encoder command."
        )
    return Finding("ok", engine_status())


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


def _jobs() -> Finding:
    try:
        Incident.objects.exists()  # Whatever is wrong with the jobs is among the troubles, if those can be read.
    except Error:
        return Finding("note", "Cannot tell until the database is mended.")
    return Finding("ok", "Reminders are running.")


def _backup() -> Finding:
    if connection.vendor != "sqlite":
        return Finding("note", "Reservo does not back up PostgreSQL.", "Run pg_dump every night.")
    if not settings.RESERVO_BACKUPS_KEPT:
        return Finding("note", "Nightly backups are off.", "Unset RESERVO_BACKUPS_KEPT.")
    remedy = "Keep the server running, or run the run_jobs command every night."
    if not (backups := nightly_backups()):
        return Finding("note", f"There is no backup in {settings.RESERVO_BACKUP_DIR}.", remedy)
    taken = taken_at(backups[-1])
    text = f"The last backup is {backups[-1]}, from {timezone.localtime(taken):%Y-%m-%d %H:%M}."
    if timezone.now() - taken > RECENT:
        return Finding("note", f"There is no recent backup. {text}", remedy)
    return Finding("ok", text)


def _model() -> Finding:
    name = settings.RESERVO_MODEL
    if name == BUILTIN:
        return Finding("ok", "The built-in engine answers, and needs no connection.")
    question = [opening_message("What is the cancellation policy?")]
    try:
        reply = remote_model(name).complete(ModelRequest(TEAM.supervisor, "", question, settings.RESERVO_TURN_SECONDS))
    except UnknownProvider as error:
        return Finding("BROKEN", str(error), "Set RESERVO_MODEL.")
    except ModelError as error:
        return Finding("BROKEN", f"{name}: {error}", model_remedy(error.fault))
    if reply.stop_reason != "tool_use":
        return Finding("note", f"{name} answers, but called no tool.", "Judge it with the evaluate command.")
    return Finding("ok", f"{name} answers, and calls tools.")


def _integration(integration: Integration, examination: Callable[[], Finding]) -> Finding:
    """Only once it is ready can `examination` import its extra."""
    for problem in integration.problems():
        return Finding("BROKEN", *problem)
    return examination() if integration.is_on() else Finding("ok", f"Off, until {integration.switch} is set.")


def _mcp() -> Finding:
    from reservo_site.mcp.tools import tools

    return Finding("ok", f"{len(tools())} tools are served at {settings.RESERVO_URL}{reverse('mcp')}.")


def _sso() -> Finding:
    from reservo_site.accounts.sso.provider import ProviderError, check_provider

    try:
        check_provider()
    except ProviderError as error:
        return Finding("BROKEN", str(error), "Check RESERVO_SSO_ISSUER.")
    callback = settings.RESERVO_URL + reverse("accounts:sso_callback")
    return Finding("ok", f"{settings.RESERVO_SSO_ISSUER} answers. The redirect URI to give it is {callback}")


def _telemetry() -> Finding:
    from reservo_site.telemetry.export import collector_accepts

    if not collector_accepts():
        remedy = "Check OTEL_EXPORTER_OTLP_ENDPOINT, which must take OTLP over HTTP, and OTEL_EXPORTER_OTLP_HEADERS."
        return Finding("BROKEN", "The collector does not accept traces. The exporter's log says why.", remedy)
    content = "with" if settings.RESERVO_OTEL_CONTENT else "without"
    return Finding("ok", f"The collector accepts traces, which go {content} members' text.")


EXAMINATIONS: dict[str, Callable[[], Finding]] = {
    "settings": _settings,
    "database": _database,
    "encoder": _encoder,
    "mail": _mail,
    "jobs": _jobs,
    "backup": _backup,
    "model": _model,
    "mcp": partial(_integration, MCP, _mcp),
    "sso": partial(_integration, SSO, _sso),
    "telemetry": partial(_integration, TELEMETRY, _telemetry),
}
