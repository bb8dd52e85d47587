"""Lays an answer out as paragraphs with cards among them, each card after the words that it illustrates."""

import re
from dataclasses import dataclass, field
from itertools import count

from django.utils import translation

from agents.messages import Json
from reservo_site.chat.models import Turn
from reservo_site.concierge import wording
from reservo_site.concierge.facts import of_kind
from reservo_site.concierge.wording_changes import reading_text, stay_text

LIST_LINE = re.compile(r"(•|\d+\.) ")


@dataclass
class Card:
    name: str  # Of its template in chat/cards/.
    facts: list[Json]
    extra: Json = field(default_factory=dict)

    @property
    def template(self) -> str:
        return f"chat/cards/{self.name}.html"


@dataclass
class Block:
    text: str = ""
    cards: list[Card] = field(default_factory=list)
    pieces: list[tuple[str, str]] = field(default_factory=list)  # For staff: the text again, with its links.


def lay_out(turn: Turn) -> list[Block]:
    blocks = [Block(text) for text in turn.answer.split("\n\n")]
    unplaced = Block()
    with translation.override(turn.language):
        for card in _cards(turn.facts):
            sentences = "\n\n".join(wording.describe(card.facts)).split("\n\n")
            block = next((block for block in blocks if block.text == sentences[-1]), unplaced)
            block.cards.append(card)
    for block in blocks:
        if any(card.name != "policy" for card in block.cards):  # The card shows the list better.
            block.text = "\n".join(line for line in block.text.split("\n") if not LIST_LINE.match(line))
    return [*blocks, unplaced] if unplaced.cards else blocks


def _cards(facts: list[Json]) -> list[Card]:
    cards = [Card("policy", [fact]) for fact in of_kind(facts, "policy")]
    cards += [Card("rooms", [fact]) for fact in of_kind(facts, "rooms") if len(fact["rooms"]) > 1]
    if quotes := of_kind(facts, "quote"):
        cards.append(Card("quotes", quotes, {"cheapest": wording.cheapest_of(quotes) if quotes[1:] else None}))
    days = [fact for fact in of_kind(facts, "availability") if fact["open"]]
    for day in dict.fromkeys(fact["date"] for fact in days):
        rows = [fact for fact in days if fact["date"] == day]
        cards.append(Card("availability", rows, _strips(rows)))
    numbers = count()
    for fact in facts:
        if alternatives := fact.get("alternatives"):
            cards.append(Card("alternatives", [fact], {"options": [(next(numbers), row) for row in alternatives]}))
        elif fact["kind"] == "question" and (choices := _choices(fact)):
            cards.append(Card("choices", [fact], {"choices": choices}))
    return cards


def _choices(question: Json) -> list[tuple[str, str]]:
    """Each choice's label, and the message that a click on it sends."""
    labels = [*map(reading_text, question.get("readings", [])), *map(stay_text, question.get("bookings", []))]
    numbered = [(label, str(number)) for number, label in enumerate(labels, 1)]
    return numbered or [(name, name) for name in question.get("rooms", [])]


def _minutes(clock: str) -> int:
    return int(clock[:2]) * 60 + int(clock[3:])


def _strips(rows: list[Json]) -> Json:
    """Positions in percent of the open day, for an SVG, since the page's policy allows no inline style."""
    first, last = _minutes(rows[0]["open"][0][0]), _minutes(rows[0]["open"][-1][1])

    def place(minutes: int) -> float:
        return round(100 * (minutes - first) / (last - first), 2)

    def bar(start: str, end: str) -> Json:
        left = place(_minutes(start))
        return {"x": str(left), "width": str(round(place(_minutes(end)) - left, 2)), "label": f"{start}–{end}"}

    step = 120 if last - first <= 14 * 60 else 240
    ticks = [{"x": str(place(m)), "label": m // 60} for m in range(-(-first // 60) * 60, last + 1, step)]
    return {"ticks": ticks, "strips": [{**row, "bars": [bar(*gap) for gap in row["free"]]} for row in rows]}
