"""What a turn ends with."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from agents.messages import Json
from agents.records import Report
from reservo_site.bookings.models import Proposal
from reservo_site.concierge.changes import Deed, proposal_fact
from reservo_site.concierge.facts import Fact, Part, describe


@dataclass
class Answer:
    parts: list[Part]
    facts: list[Fact] = field(default_factory=list)
    # What the member is asked to confirm: new ones, not yet stored, and earlier ones shown again.
    proposals: list[Proposal] = field(default_factory=list)
    replaced: list[Proposal] = field(default_factory=list)
    report: Report | None = None
    model: str = ""
    fallback: str = ""
    deeds: list[Deed] = field(default_factory=list)

    @classmethod
    def of(cls, facts: Sequence[Fact] = (), proposals: Sequence[Proposal] = (), *, opening: str = "") -> Self:
        """Worded by code alone."""
        parts = describe([*facts, *map(proposal_fact, proposals)])
        return cls([Part(opening), *parts] if opening else parts, [*facts], [*proposals])

    @property
    def text(self) -> str:
        return "\n\n".join(part.text for part in self.parts)

    def as_fields(self) -> Json:
        """As a turn stores it. A part names its facts by their places among the turn's."""
        parts = [{"text": part.text, "facts": [*map(self.facts.index, part.facts)]} for part in self.parts]
        return {"answer": self.text, "facts": [fact.as_json() for fact in self.facts], "parts": parts}
