"""Striking a person out of the text and JSON of other people's rows."""

import json
import re
from collections.abc import Sequence
from typing import Any

from django.contrib.admin.models import LogEntry
from django.db.models import Model, Q, TextField
from django.db.models.functions import Cast

from agents.models import AgentRun, Handoff
from reservo_site.bookings.models import Booking, BookingEvent, Charge, Proposal
from reservo_site.chat.models import Conversation, StaffReply, Turn
from reservo_site.mail.models import Mail

STRUCK = "…"
FREE_TEXT: dict[type[Model], list[str]] = {
    Booking: ["title"],
    BookingEvent: ["note"],
    Charge: ["note"],
    Proposal: ["title", "guests", "before"],
    Conversation: ["title"],
    Turn: ["text", "answer", "facts", "parts", "progress", "comment"],
    StaffReply: ["text"],
    AgentRun: ["task", "briefing", "history", "steps", "gaps", "stops", "error"],
    Handoff: ["reason", "task", "context"],
    Mail: ["subject", "body", "calendar", "error"],
    LogEntry: ["object_repr"],
}
ADDRESS_LISTS = ("guests",)


def strike_out(terms: Sequence[str]) -> None:
    """Only where a term stands whole, so that ana@example.com leaves juliana@example.com alone."""
    if not terms:
        return
    pattern = re.compile(rf"(?<![\w.+-])({'|'.join(map(re.escape, terms))})(?![\w@-]|\.\w)", re.IGNORECASE)
    spellings = {*terms, *(json.dumps(term)[1:-1] for term in terms)}  # SQLite keeps JSON with its escapes.
    for model, fields in FREE_TEXT.items():
        rows = model._base_manager  # Unlike the ledger's own, it can update.
        texts = {f"{field}_text": Cast(field, TextField()) for field in fields}
        likely = Q(*((f"{text}__icontains", one) for text in texts for one in spellings), _connector=Q.OR)
        for row in list(rows.alias(**texts).filter(likely).values("pk", *fields)):
            pk = row.pop("pk")
            rows.filter(pk=pk).update(**_struck(row, pattern))


def _struck(value: Any, pattern: re.Pattern[str], key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _struck(item, pattern, name) for name, item in value.items()}
    if isinstance(value, list):
        items = [_struck(item, pattern) for item in value]
        return [item for item in items if item != STRUCK] if key in ADDRESS_LISTS else items
    return pattern.sub(STRUCK, value) if isinstance(value, str) else value
