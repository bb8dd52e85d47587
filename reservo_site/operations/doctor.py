"""What the doctor command looks at."""

from dataclasses import dataclass
from typing import Literal

from django.conf import settings
from django.core.mail import get_connection
from django.db import Error, connection
from django.utils import timezone

from agents.interface import Fault, ModelError, ModelRequest
from agents.providers import UnknownProvider
from agents.records import opening_message
from reservo_site.concierge.builtin.learning.encoder import encoder_folder, load_encoder
from reservo_site.concierge.builtin.warmup import engine_status
from reservo_site.concierge.providers import BUILTIN, remote_model
from reservo_site.concierge.team import TEAM
from reservo_site.operations.checks import check_settings
from reservo_site.operations.database import pending_migrations
from reservo_site.operations.jobs import jobs_have_stopped

MODEL_REMEDIES = {
    Fault.BAD_KEY: "Set RESERVO_MODEL_KEY to a valid key.",
    Fault.BAD_REQUEST: "Check the name in RESERVO_MODEL, and that the server has tool calls turned on.",
    Fault.RATE_LIMITED: "Wait, or raise the account's limits.",
    Fault.TIMEOUT: "Use a quicker model, or raise RESERVO_TURN_SECONDS.",
}


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "BROKEN"]
    text: str
    remedy: str = ""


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
        return Finding("BROKEN", f"{pending} migrations have not been applied.", "Run the migrate command.")
    return Finding("ok", f"{connection.display_name} answers, and is up to date.")


def _encoder() -> Finding:
    folder = encoder_folder()
    if folder is None:
        return Finding(
            "note", engine_status(), "Unset RESERVO_ENCODER if it is set, and run the fetch_encoder command."
        )
    if load_encoder(folder) is None:
        return Finding(
            "BROKEN", f"The files in {folder} are damaged.", "Delete them and run the fetch_encoder command."
        )
    return Finding("ok", engine_status())


def _mail() -> Finding:
    if "smtp" not in settings.EMAIL_BACKEND:
        return Finding(
            "note", "Mail is printed, not sent.", "Set EMAIL_URL, such as smtp+tls://user:password@host:587."
        )
    where = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with get_connection():
            pass  # Opening it is the test.
    except OSError as error:
        return Finding("BROKEN", f"{where}: {error}", "Check the host, port, user and password in EMAIL_URL.")
    if "@localhost" in settings.DEFAULT_FROM_EMAIL:
        return Finding("note", f"Servers may refuse mail from {settings.DEFAULT_FROM_EMAIL}.", "Set RESERVO_MAIL_FROM.")
    return Finding("ok", f"{where} accepts the connection.")


def _jobs() -> Finding:
    try:
        stopped = jobs_have_stopped(now=timezone.now())
    except Error:
        return Finding("note", "Cannot tell until the database is mended.")
    if stopped:
        return Finding("note", "Reminders have not run lately.", "Start the server or a worker, or schedule run_jobs.")
    return Finding("ok", "Reminders are running.")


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
        remedy = MODEL_REMEDIES.get(error.fault, "Check RESERVO_MODEL_URL, and that its server is running.")
        return Finding("BROKEN", f"{name}: {error}", remedy)
    if reply.stop_reason != "tool_use":
        return Finding("note", f"{name} answers, but called no tool.", "Judge it with the evaluate command.")
    return Finding("ok", f"{name} answers, and calls tools.")


EXAMINATIONS = {
    "settings": _settings,
    "database": _database,
    "encoder": _encoder,
    "mail": _mail,
    "jobs": _jobs,
    "model": _model,
}
