"""How the engine plays a specialist: from a task's typed details to tool calls, and from their results to words."""

from collections.abc import Iterable, Sequence

from django.utils.translation import gettext as _

from agents.messages import Json
from reservo_site.concierge.details import Details

Call = tuple[str, Json]

WHEN = ("room", "date", "start", "end", "minutes")
NEEDS = ("people", "equipment")
TOOLS = {
    "quote": ("get_quote", (*WHEN, *NEEDS, "tier")),
    "rooms": ("list_rooms", ("room", *NEEDS)),
    "availability": ("check_availability", (*WHEN, *NEEDS)),
    "book": ("book_room", (*WHEN, *NEEDS, "tier", "weekly", "weeks", "until", "skip", "replaces", "replaces_all")),
    "move": ("move_booking", (*WHEN, "people", "replaces")),
    "cancel": ("cancel_booking", ("booking_ids", "replaces_all")),
    "bookings": ("list_bookings", ("",)),
    "booking": ("get_booking", ("",)),
    "statement": ("get_statement", ("month", "amount_cents")),
}


def of_kind(facts: Iterable[Json], *kinds: str) -> list[Json]:
    return [fact for fact in facts if fact["kind"] in kinds]


def opening_calls(details: Details, earlier_results: Sequence[Json]) -> list[Call]:
    quotes = of_kind((fact for result in earlier_results for fact in result.get("facts", [])), "quote")
    if details.cheapest and quotes:
        winner = min(quotes, key=lambda quote: quote["price_cents"])
        details = details.but(room=winner["room"], minutes=details.minutes or winner["known"].get("minutes"))
    calls = _calls(details)
    return calls[:1] if details.action == "book" else calls


def next_calls(details: Details, facts: list[Json], *, replies: int) -> list[Call]:
    """After `replies` rounds of calls: the next room to try, a handoff, or nothing."""
    untried = _calls(details)[replies:] if details.action == "book" else []
    if untried and not of_kind(facts, "proposal", "question"):
        return untried[:1]
    if not details.then_ask:
        return []
    priced = of_kind(facts, "proposal", "quote", "booking")
    context = (
        {key: priced[0][key] for key in ("room", "tier", "minutes", "price_cents") if key in priced[0]}
        if len(priced) == 1
        else {}
    )
    package = {"receiver": "policy_agent", "reason": _("This is a question of policy."), "task": details.then_ask}
    return [("handoff_to_specialist", {**package, "context": context})]


def _calls(details: Details) -> list[Call]:
    name, fields = TOOLS[details.action or "rooms"]
    variants = [details.but(**dict(option)) for option in details.options] or [details]
    one_booking = (
        {"booking_id": details.booking_ids[0]} if details.booking_ids and details.action in ("move", "booking") else {}
    )
    return [(name, variant.as_json(*fields) | one_booking) for variant in variants]
