"""Puts everything that a model wrote in a turn before the guards, and notes on each run what they stopped."""

import re
from collections.abc import Iterator
from decimal import Decimal

from agents.guards import Evidence, amounts_in, check_prose, check_request, leaves
from agents.messages import Text
from agents.records import Run, Stop
from reservo_site.concierge.capabilities.quote import QuoteFact
from reservo_site.concierge.capability import facts_of
from reservo_site.concierge.claims import claim_in_prose, claim_in_request
from reservo_site.concierge.facts import Fact, of_kind
from reservo_site.concierge.providers import BUILTIN
from reservo_site.concierge.redaction import ECHOES

BOOKING_TALK = re.compile(r"\b(?:book|reserv|cancel|apart|agend|anul)\w*[^.!?]*(?:[.!]|$)", re.IGNORECASE)


def evidence_in(facts: list[Fact]) -> Evidence:
    """Less the fields in which a tool only echoes its caller, or a model could vouch for itself."""
    return Evidence.of(fact.model_dump(mode="json", exclude=set(ECHOES)) for fact in facts)


def written_by_code(run: Run) -> bool:
    """The built-in engine writes only from facts, from the member's words and from the project's own sentences."""
    return run.model == BUILTIN


def screen(run: Run, *, evidence: Evidence, message: str) -> None:
    """`message` is the member's own, whose words may be repeated back to them."""
    stops = [*_in_prose(run, evidence), *_in_arguments(run, evidence, message)]
    run.stops = list(dict.fromkeys(stop for stop in stops if stop))


def stop_in_prose(text: str, evidence: Evidence) -> Stop | None:
    return check_prose(text, evidence) or claim_in_prose(text, evidence)


def may_speak(run: Run) -> bool:
    """Whether the run's closing words are whole, and passed the guards."""
    return bool(run.text) and not run.fault and not any(stop.text.strip() in run.text for stop in run.stops)


def _in_prose(run: Run, evidence: Evidence) -> Iterator[Stop | None]:
    texts = [b.text for said in run.history if said.role == "assistant" for b in said.blocks if isinstance(b, Text)]
    facts = facts_of(run)
    # No list of phrases catches every way to say "it is booked". So an agent that only looked at
    # rooms and prices may ask about booking, and may not state anything of it.
    knows_of_bookings = not facts or {fact.kind for fact in facts} - {"quote", "rooms", "availability", "unanswered"}
    for text in filter(None, dict.fromkeys([*texts, run.text])):  # The whole too: a figure may span two blocks.
        talk = None if knows_of_bookings or text not in run.text else BOOKING_TALK.search(text)
        yield stop_in_prose(text, evidence) or _misplaced_price(text, facts) or (talk and Stop(text, "claim", talk[0]))


def _misplaced_price(text: str, facts: list[Fact]) -> Stop | None:
    """A true price beside the wrong room."""
    quotes = of_kind(facts, QuoteFact)
    rooms = {quote.room for quote in quotes}
    if len(rooms) < 2:
        return None
    pieces = re.split("(" + "|".join(map(re.escape, sorted(rooms, key=len, reverse=True))) + ")", text)
    true = {(quote.room, Decimal(quote.price_cents)) for quote in quotes}

    def holds(prose: list[str]) -> bool:
        return all(
            (room, cents) in true
            for room, words in zip(pieces[1::2], prose, strict=False)
            for cents in amounts_in(words)
        )

    # Prices follow their rooms, or come before them.
    is_sound = holds(pieces[2::2]) or (amounts_in(pieces[0]) and holds(pieces[0::2]))
    return None if is_sound else Stop(text, "amount", text[:40])


def _cents_typed(message: str) -> set[Decimal]:
    return {Decimal(number.replace(",", ".")) * 100 for number in re.findall(r"\d{1,9}(?:[.,]\d\d?\b)?", message)}


def _in_arguments(run: Run, evidence: Evidence, message: str) -> Iterator[Stop | None]:
    for key, value in leaves([call.input for said in run.history for call in said.calls]):
        if key.endswith("_cents") and value is not None:
            allowed = evidence.cents | _cents_typed(message) if key == "amount_cents" else evidence.cents
            if not isinstance(value, int) or Decimal(value) not in allowed:
                yield Stop(str(value), "amount", str(value))
        elif isinstance(value, str) and value not in message:
            if key == "part":  # The answer repeats it.
                yield stop_in_prose(value, evidence)
            else:
                yield check_request(value, evidence) or claim_in_request(value)
