"""Lays an answer's typed parts out for a page: each is words, and then the cards of what it tells."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from django.db.models import Prefetch

from reservo_site.bookings.action import action_of
from reservo_site.bookings.models import Proposal
from reservo_site.chat.models import Turn
from reservo_site.concierge.capability import read_facts
from reservo_site.concierge.facts import Fact
from reservo_site.concierge.parts import Caption, Changes, Listing, Part, read_part


@dataclass
class Card:
    kind: str
    facts: list[Fact]

    @property
    def template(self) -> str:
        return f"chat/cards/{self.kind}.html"


@dataclass
class Block:
    part: Part
    text: str = ""  # What is written out of the part's own.
    cards: list[Card] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)  # They are one card.
    pieces: list[tuple[str, str]] = field(default_factory=list)  # For staff: the text again, with its links.

    @property
    def lists_its_items(self) -> bool:
        return isinstance(self.part, Listing) and bool(self.part.items) and not (self.cards or self.proposals)

    @property
    def total_cents(self) -> int | None:
        amounts = [cents for one in self.proposals if (cents := action_of(one).amount_cents) is not None]
        return sum(amounts) if amounts else None

    @property
    def telling(self) -> Proposal:
        """The proposal whose status the card shows. It has buttons only while all are pending."""
        return min(self.proposals, key=lambda proposal: proposal.current_status == Proposal.Status.PENDING)


def with_proposals() -> "Prefetch[str]":
    """For turns whose cards are to be drawn."""
    return Prefetch("proposals", Proposal.objects.with_outcome().select_related("room", "booking__room"))


def lay_out(turn: Turn, proposals: Iterable[Proposal] | None = None, *, briefly: bool = False) -> list[Block]:
    """`briefly` leaves out what a card says again. A notice of failure has no parts."""
    facts, shown = read_facts(turn.facts), list(turn.proposals.all() if proposals is None else proposals)
    parts = [read_part(row, facts) for row in turn.parts] or [Part(turn.answer, facts)]
    blocks = [Block(part, "" if briefly and _is_on_a_card(part) else part.text, _cards(part.facts)) for part in parts]
    cards = {block.part.action: block for block in blocks if isinstance(block.part, Changes)}
    for proposal in shown:
        if proposal.action in cards:
            cards[proposal.action].proposals.append(proposal)
        else:
            blocks.append(Block(Part(""), proposals=[proposal]))
    for block in cards.values():
        block.text = "" if block.proposals[1:] else block.text  # The card of several has it inside.
    return blocks


def _is_on_a_card(part: Part) -> bool:
    return isinstance(part, Caption) or (isinstance(part, Changes) and part.is_on_the_card)


def _cards(facts: Iterable[Fact]) -> list[Card]:
    drawn = (fact for fact in facts if fact.has_card)
    return [Card(kind, list(alike)) for kind, alike in groupby(drawn, lambda fact: fact.kind)]
