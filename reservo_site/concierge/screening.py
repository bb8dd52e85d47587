"""Puts everything that a model wrote in a turn before the guards, and notes on each run what they stopped."""

from decimal import Decimal

from agents.guards import Evidence, check_figures, check_prose, leaves
from agents.messages import Json, Text
from agents.records import Run, Stop
from reservo_site.concierge.providers import BUILTIN


def evidence_in(facts: list[Json]) -> Evidence:
    """Less the fields in which a tool only echoes its caller, or a model could vouch for itself."""
    echoes = ("known", "part")
    return Evidence.of({key: value for key, value in fact.items() if key not in echoes} for fact in facts)


def written_by_code(run: Run) -> bool:
    """The built-in engine writes only from facts, or small talk from the project's own sentences."""
    return run.model == BUILTIN


def screen(run: Run, *, evidence: Evidence, message: str) -> None:
    """`message` is the member's own, whose words may be repeated back to them."""
    stops: list[Stop | None] = []
    given: list[object] = [run.task, run.context]
    for said in run.history:
        if said.role == "assistant":
            given += [call.input for call in said.calls]
            if said.calls or not written_by_code(run):
                stops += [check_prose(block.text, evidence) for block in said.blocks if isinstance(block, Text)]
    if run.text and not any(stops) and not written_by_code(run):
        stops.append(check_prose(run.text, evidence))  # A figure may be split over two blocks.
    for key, value in leaves(given):
        if key.endswith("_cents") and value is not None and key != "amount_cents":
            if not isinstance(value, int) or Decimal(value) not in evidence.cents:
                stops.append(Stop(str(value), "amount", str(value)))
        elif isinstance(value, str) and value not in message:
            stops.append(check_prose(value, evidence) if key in ("part", "query") else check_figures(value, evidence))
    run.stops = list(dict.fromkeys(stop for stop in stops if stop))


def may_speak(run: Run) -> bool:
    """Whether the run's closing words are whole, and passed the guards."""
    return bool(run.text) and not run.fault and not any(stop.text.strip() in run.text for stop in run.stops)
