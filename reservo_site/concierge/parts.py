"""The typed parts of an answer. Plain text renders them here, and the page in `chat.cards`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from agents.messages import Json


@dataclass(frozen=True)
class Part:
    """A paragraph. On the page, the cards of the facts that it tells follow it."""

    kind: ClassVar[str] = "text"

    text: str
    facts: Sequence[Any] = ()

    @property
    def plain(self) -> str:
        return self.text

    def opened_with(self, words: str) -> list["Part"]:
        return [replace(self, text=f"{words} {self.text}")]

    def as_json(self, facts: Sequence[object]) -> Json:
        """It names its facts by their places among the turn's."""
        return {"kind": self.kind, **vars(self), "facts": [*map(facts.index, self.facts)]}


@dataclass(frozen=True)
class Caption(Part):
    """Words that a card or a button says better, so the member's page leaves them out."""

    kind: ClassVar[str] = "caption"

    def opened_with(self, words: str) -> list[Part]:
        return [Part(words), self]


@dataclass(frozen=True)
class Listing(Part):
    """A heading and its items. Where its facts have a card, the page draws that in place of the items."""

    kind: ClassVar[str] = "list"

    items: Sequence[str] = ()
    numbered: bool = False
    footer: str = ""

    @property
    def plain(self) -> str:
        lines = (f"{number}. {item}" if self.numbered else f"• {item}" for number, item in enumerate(self.items, 1))
        return "\n".join(filter(None, [self.text, *lines, self.footer]))


@dataclass(frozen=True)
class Changes(Listing):
    """An answer's proposals of one action, which are one card. Several have an item each."""

    kind: ClassVar[str] = "changes"

    action: str = ""
    is_on_the_card: bool = True  # The card says all that `text` does.
    question: str = ""

    @property
    def plain(self) -> str:
        return ("\n\n" if self.items else " ").join(filter(None, [super().plain, self.question]))


KINDS = {one.kind: one for one in (Part, Caption, Listing, Changes)}


def read_part(row: Json, facts: Sequence[object]) -> Part:
    fields: Json = {name: value for name, value in row.items() if name != "kind"}
    fields["facts"] = [facts[place] for place in row["facts"]]
    return KINDS[row["kind"]](**fields)


def as_text(parts: Sequence[Part]) -> str:
    return "\n\n".join(part.plain for part in parts)
