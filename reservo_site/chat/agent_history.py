"""An agent's history in readable form: each call with labelled arguments, and its result as sentences."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from django.utils.translation import gettext as _, gettext_lazy
from django_stubs_ext import StrOrPromise

from agents.messages import Json
from reservo_site.common import formats
from reservo_site.concierge.capability import facts_in, registry
from reservo_site.concierge.facts import describe
from reservo_site.concierge.team import AGENT_LABELS

TOOL_LABELS = {capability.tool.name: capability.did for capability in registry().values()} | {
    "handoff_to_specialist": gettext_lazy("Handed off"),
    "route_to_agent": gettext_lazy("Chose a specialist"),
    "split_into_subtasks": gettext_lazy("Split the request"),
    "chain_subtasks": gettext_lazy("Chained the steps"),
}
FIELD_LABELS = {
    "room": gettext_lazy("room"),
    "tier": gettext_lazy("plan"),
    "date": gettext_lazy("day"),
    "start": gettext_lazy("start"),
    "end": gettext_lazy("end"),
    "minutes": gettext_lazy("length"),
    "people": gettext_lazy("people"),
    "equipment": gettext_lazy("equipment"),
    "until": gettext_lazy("last date"),
    "skip": gettext_lazy("left out"),
    "month": gettext_lazy("month"),
    "shift_minutes": gettext_lazy("minutes later"),
    "extra_minutes": gettext_lazy("minutes longer"),
    "booking_ids": gettext_lazy("bookings"),
    "price_cents": gettext_lazy("price"),
    "amount_cents": gettext_lazy("amount"),
    "replaces": gettext_lazy("replaces proposal"),
    "query": gettext_lazy("question"),
    "then_ask": gettext_lazy("question"),
    "part": gettext_lazy("part"),
    "agent": gettext_lazy("agent"),
    "receiver": gettext_lazy("receiver"),
    "reason": gettext_lazy("reason"),
    "task": gettext_lazy("task"),
    "context": gettext_lazy("details"),
    "known": gettext_lazy("details"),
    "options": gettext_lazy("options"),
    "subtasks": gettext_lazy("parts"),
    "missing": gettext_lazy("missing"),
    "action": gettext_lazy("action"),
    "cheapest": gettext_lazy("the cheapest"),
    # No tool takes these, but a trace keeps each call as it was made.
    "booking_id": gettext_lazy("booking"),
    "weeks": gettext_lazy("weeks"),
    "weekly": gettext_lazy("weekly"),
}
Field = tuple[StrOrPromise, str]


@dataclass
class Entry:
    """A tool call with its result, or, with no `tool`, something that the agent said."""

    title: StrOrPromise
    tool: str = ""
    call_id: str = ""
    fields: list[Field] = field(default_factory=list)
    paragraphs: list[str] = field(default_factory=list)
    is_error: bool = False


def agent_label(name: str) -> StrOrPromise:
    return AGENT_LABELS.get(name, name)


def labelled(values: object) -> list[Field]:
    if not isinstance(values, dict):
        return [(_("arguments"), str(values))]
    shown = {key: value for key, value in values.items() if value not in (None, [], {}, "")}
    return [(FIELD_LABELS.get(key, key), _value(key, value)) for key, value in shown.items()]


def _value(key: str, value: object) -> str:
    match value:
        case dict():
            return ", ".join(f"{label}: {text}" for label, text in labelled(value))
        case list():
            return ("\n" if any(isinstance(item, dict) for item in value) else ", ").join(_value(key, v) for v in value)
        case bool():
            return _("yes") if value else _("no")
        case int() if key.endswith("_cents") and abs(value) < 10**18:
            return formats.money(value)
        case int() if key == "minutes":
            return formats.length(value)
        case str() if key in ("date", "until", "skip"):
            with suppress(ValueError):
                return formats.day(date.fromisoformat(value))
    return str(agent_label(str(value)) if key in ("agent", "receiver") else value)


def entries_of(history: list[Json]) -> list[Entry]:
    blocks = [block for message in history[1:] for block in message["content"]]
    results = {block["tool_use_id"]: block for block in blocks if block["type"] == "tool_result"}
    entries: list[Entry] = []
    for block in blocks:
        told = "\n\n".join(paragraph for entry in entries for paragraph in entry.paragraphs)
        if block["type"] == "text" and block["text"] not in ("", told):  # Not if it only repeats the results.
            entries.append(Entry(_("Answered"), paragraphs=[block["text"]]))
        elif block["type"] == "tool_use":
            entry = Entry(TOOL_LABELS.get(block["name"], _("Called a tool")), block["name"], block["id"])
            entry.fields = labelled(block["input"])
            if result := results.get(block["id"]):
                entry.is_error = result["is_error"]
                entry.paragraphs = _result_text(result)
            entries.append(entry)
    return entries


def _result_text(result: Json) -> list[str]:
    if result["is_error"]:
        return [_("The call was not valid, so nothing was run.")]
    return [part.plain for part in describe(facts_in([result["content"]]))]
