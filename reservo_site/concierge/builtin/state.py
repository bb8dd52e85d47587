"""Where the conversation stands, worked out from the facts of its last answers.

Facts are the same whichever model produced them, so the engine can take over in mid-conversation.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from agents.messages import Json
from reservo_site.bookings.models import Proposal
from reservo_site.common import formats
from reservo_site.concierge.details import Details
from reservo_site.concierge.facts import of_kind
from reservo_site.concierge.situation import Exchange

Stage = Literal["", "asked", "proposed", "refused", "answered", "done"]


@dataclass(frozen=True)
class State:
    stage: Stage = ""
    focus: list[Details] = field(default_factory=list)  # The requests that "it" and "and on Friday?" refer to.
    missing: list[str] = field(default_factory=list)
    choices: list[Details] = field(default_factory=list)  # What "the second one" picks from.

    @property
    def action(self) -> str:
        return (self.focus[-1].action or "") if self.focus else ""

    @property
    def is_open(self) -> bool:
        return self.stage in ("asked", "proposed", "refused")


def details_of(proposal: Proposal) -> Details:
    start = formats.local(proposal.starts_at)
    last_day = proposal.stays[-1].day if proposal.count > 1 else None
    return Details.model_validate(
        {
            "action": proposal.action,
            "room": proposal.room.name,
            "date": start.date(),
            "start": start.time(),
            "minutes": proposal.stays[0].minutes,
            "weeks": last_day and (last_day - start.date()).days // 7 + 1,
            "booking_ids": [proposal.booking_id] if proposal.booking_id else [],
            "replaces": proposal.pk if proposal.status == Proposal.Status.PENDING else None,
        }
    )


def state_after(recent: Sequence[Exchange]) -> State:
    """Talk about policies, or about nothing, leaves the state as it was."""
    return next((state for exchange in reversed(recent) if (state := _state_of(exchange)).focus), State())


def _stay(row: Json) -> Json:
    start, end = datetime.fromisoformat(row["start"]), datetime.fromisoformat(row["end"])
    minutes = int((end - start).total_seconds()) // 60
    return {"room": row["room"], "date": start.date(), "start": start.time(), "end": None, "minutes": minutes}


def _known(fact: Json, **changes: object) -> Details:
    return Details.model_validate({**fact.get("known", {}), **changes})


def _booked(row: Json, ids: list[int]) -> Details:
    return Details.model_validate({"action": "bookings", **_stay(row), "booking_ids": ids})


def _state_of(exchange: Exchange) -> State:
    facts = exchange.facts
    if questions := of_kind(facts, "question"):
        fact = questions[0]
        choices = [_known(fact, **reading) for reading in fact.get("readings", [])]
        choices += [_known(fact, booking_ids=[row["booking_id"]]) for row in fact.get("bookings", [])]
        choices += [_known(fact, room=name) for name in fact.get("rooms", [])]
        return State("asked", [_known(fact)], fact["missing"], choices)
    if pending := [details_of(p) for p in exchange.proposals if p.status == Proposal.Status.PENDING]:
        return State("proposed", pending, choices=pending)
    if refusals := [fact for fact in of_kind(facts, "refusal") if fact["known"]]:
        fact = refusals[0]
        choices = [_known(fact, **_stay(row)) for row in fact.get("alternatives", [])]
        forget: Json = {"room": None} if fact["reason"] == "unknown_room" else {}
        return State("refused", [_known(fact, **forget)], choices=choices)
    if outcomes := of_kind(facts, "outcome"):
        return State("done", [_booked(f, [] if f["action"] == "cancel" else f["booking_ids"]) for f in outcomes])
    if confirmed := [p for p in exchange.proposals if p.status == Proposal.Status.CONFIRMED]:
        ids = [list(p.results.values_list("pk", flat=True)) for p in confirmed]
        done = [details_of(p).but(action="bookings", booking_ids=made) for p, made in zip(confirmed, ids, strict=True)]
        return State("done", done)
    focus = [details_of(proposal) for proposal in exchange.proposals] or _answered(facts)
    return State("answered", focus, choices=focus)


def _answered(facts: list[Json]) -> list[Details]:
    if about_rooms := of_kind(facts, "quote") or of_kind(facts, "availability"):
        return [_known(fact, room=fact["room"]) for fact in about_rooms]
    if listed := of_kind(facts, "rooms"):
        return [_known(listed[0], room=name) for name in listed[0]["names"]] or [_known(listed[0])]
    rows = of_kind(facts, "booking") + [row for fact in of_kind(facts, "bookings") for row in fact["bookings"]]
    statements = [Details(action="statement") for _ in of_kind(facts, "statement")]
    return [_booked(row, [row["booking_id"]]) for row in rows] or statements
