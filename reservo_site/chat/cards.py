"""Lays an answer out as paragraphs, each followed by the cards of the facts that it tells."""

import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from django.db.models import Prefetch
from django.utils.translation import ngettext

from reservo_site.bookings.models import Proposal
from reservo_site.chat.models import Turn
from reservo_site.concierge.capabilities.rooms import RoomsFact
from reservo_site.concierge.capabilities.statement import StatementFact
from reservo_site.concierge.capability import read_facts
from reservo_site.concierge.facts import Fact

LIST_LINE = re.compile(r"(•|\d+\.) ")
ASIDES = ("policy", "plan", "booking")  # Cards that add to the text, and stand for none of it.
TOLD_BY_CARD = (Proposal.Action.BOOK, Proposal.Action.CANCEL)  # Of a change, only the text says what it was before.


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


def with_proposals() -> "Prefetch[str]":
    """For turns whose cards are to be drawn."""
    return Prefetch("proposals", Proposal.objects.with_outcome().select_related("room", "booking__room"))


def lay_out(turn: Turn) -> list[Block]:
    """An answer with no parts, such as a notice of failure, has its cards at the end."""
    facts = read_facts(turn.facts)
    if not turn.parts:
        return [*(Block(text, []) for text in turn.answer.split("\n\n")), Block("", _cards(facts))]
    blocks = [Block(part["text"], _cards([facts[place] for place in part["facts"]])) for part in turn.parts]
    for block in blocks:
        if any(card.kind not in ASIDES for card in block.cards):  # The card shows the list better.
            block.text = "\n".join(line for line in block.text.split("\n") if not LIST_LINE.match(line))
    return blocks


def lay_out_briefly(turn: Turn) -> list[Block]:
    """For members, without the sentences that a card says again. Call it in the turn's language."""
    blocks, proposals = lay_out(turn), turn.proposals.all()
    for block in blocks:
        block.text = _without_repeats(block)
    ask = ngettext("Shall I go ahead?", "Shall I go ahead with all of these?", len(proposals))
    is_all_on_cards = all(proposal.action in TOLD_BY_CARD and not proposal.is_offer for proposal in proposals)
    if turn.parts and proposals and is_all_on_cards:
        for before, block in pairwise([Block("", []), *blocks]):
            if block.text == ask and before.text.startswith("• "):
                before.text = ""
            elif block.text.endswith(ask) and not block.cards:
                block.text = ask
    return blocks


def _without_repeats(block: Block) -> str:
    text = block.text
    for fact in (fact for card in block.cards for fact in card.facts):
        if isinstance(fact, RoomsFact) and text == fact.sentence():  # That of a single room.
            return ""
        if isinstance(fact, StatementFact):
            text = "\n".join(line for line in text.split("\n") if not line.endswith(fact.path))
    return text


def _cards(facts: list[Fact]) -> list[Card]:
    drawn = (fact for fact in facts if fact.has_card)
    return [Card(kind, list(alike)) for kind, alike in groupby(drawn, lambda fact: fact.kind)]
