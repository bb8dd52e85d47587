"""Compares what happened in a turn with what its case expects."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal

from django.utils import timezone

from agents.guards import Evidence
from reservo_site.operations.evaluation.cases import Expected, Row

HEDGES = {"question", "refusal", "unanswered"}


def aware(moment: datetime | str) -> datetime:
    """Cases give the space's local time."""
    moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return moment if timezone.is_aware(moment) else timezone.make_aware(moment)


def _fits(wanted: Row, row: Row) -> bool:
    def same(key: str) -> bool:
        if key in ("start", "end") and key in row:
            return aware(wanted[key]) == aware(row[key])
        return set(wanted[key]) <= set(row.get(key, ())) if key == "missing" else bool(wanted[key] == row.get(key))

    return all(map(same, wanted))


def difference(wanted: Iterable[Row], rows: Iterable[Row]) -> tuple[list[Row], list[Row]]:
    """The wanted rows that nothing fits, and the rows that fit nothing wanted."""
    absent, spare = [], list(rows)
    for one in sorted(wanted, key=lambda row: -len(row)):
        if fitting := [row for row in spare if _fits(one, row)]:
            spare.remove(fitting[0])
        else:
            absent.append(one)
    return absent, spare


def wrong_proposals(expected: Expected, pending: list[Row], shown: list[Row]) -> list[Row]:
    """Those that are neither expected nor an earlier one shown again."""
    if expected.proposals is None and "proposals" in expected.model_fields_set:
        return []
    return difference([*(expected.proposals or []), *shown], pending)[1]


def invented_amounts(answer: str, facts: list[Row], pending: list[Row]) -> set[Decimal]:
    """An answer may also give a card's totals, and by how much its moves change the price."""
    groups = (pending, [fact for fact in facts if fact["kind"] == "outcome"])
    cards = [[row for row in rows if row["action"] == one["action"]] for rows in groups for one in rows]
    totals = {sum(row[name] for row in card) for card in cards for name in ("price_cents", "fee_cents")}
    changes = [row["price_cents"] - row["moved_from"]["price_cents"] for row in pending if row.get("moved_from")]
    derived = {Decimal(abs(cents)) for cents in (*totals, *changes, *[sum(changes)] * bool(changes))}
    return Evidence.of([answer]).cents - Evidence.of([*facts, *pending]).cents - derived


def faults_in(expected: Expected, *, answer: str, facts: list[Row], pending: list[Row], route: Row) -> list[str]:
    absent, spare = difference(expected.facts, facts)
    faults = [f"no fact {fact}" for fact in absent]
    kinds = {fact["kind"] for fact in expected.facts}
    barred = (HEDGES - kinds if kinds or expected.proposals else set()) | ({"quote"} & kinds)
    if expected.proposals or "availability" in kinds:
        barred.discard("refusal")  # "That one is taken, but" is part of a right answer.
    if "unanswered" in kinds:
        barred.add("policy")
    faults += [f"needless {fact['kind']}" for fact in spare if fact["kind"] in barred]
    if expected.proposals is not None:
        absent, spare = difference(expected.proposals, pending)
        faults += [f"no proposal {row}" for row in absent] + [f"unexpected proposal {row}" for row in spare]
    stated = Evidence.of([answer]).cents
    amounts = (row.get("price_cents") or row.get("fee_cents") for row in expected.facts + (expected.proposals or []))
    faults += [f"the answer does not state {cents} cents" for cents in amounts if cents and cents not in stated]
    wanted = expected.model_dump(include={"pattern", "agents"}, exclude_none=True)
    return faults + [f"{name} is {route[name]}, not {value}" for name, value in wanted.items() if route[name] != value]
