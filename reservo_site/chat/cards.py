"""Lays an answer out as paragraphs, each followed by the cards of the facts that it tells."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from reservo_site.chat.models import Turn
from reservo_site.concierge.capability import read_facts
from reservo_site.concierge.facts import Fact

LIST_LINE = re.compile(r"(•|\d+\.) ")


@dataclass
class Card:
    kind: str
    facts: list[Fact]

    @property
    def template(self) -> str:
        return f"chat/cards/{self.kind}.html"


@dataclass
class Block:
    text: str
    cards: list[Card]
    pieces: list[tuple[str, str]] = field(default_factory=list)  # For staff: the text again, with its links.


def lay_out(turn: Turn) -> list[Block]:
    """An answer with no parts, such as a notice of failure, has its cards at the end."""
    facts = read_facts(turn.facts)
    if not turn.parts:
        return [*(Block(text, []) for text in turn.answer.split("\n\n")), Block("", _cards(facts))]
    blocks = [Block(part["text"], _cards([facts[place] for place in part["facts"]])) for part in turn.parts]
    for block in blocks:
        if any(card.kind != "policy" for card in block.cards):  # The card shows the list better.
            block.text = "\n".join(line for line in block.text.split("\n") if not LIST_LINE.match(line))
    return blocks


def _cards(facts: list[Fact]) -> list[Card]:
    drawn = (fact for fact in facts if fact.has_card)
    return [Card(kind, list(alike)) for kind, alike in groupby(drawn, lambda fact: fact.kind)]
