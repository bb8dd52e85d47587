"""A run of tokens, and the questions that the later stages ask of one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile

from reservo_site.concierge.builtin.tokens import NOTHING, Token

PART_TAGS = ("morning", "afternoon", "evening")
TIME_TAGS = ("start", "range", "end", "all_day")
LINKING_CUES = frozenset(("filler", "glue", "except", "instead_of", "onwards", "and_later", "correction"))


@dataclass(frozen=True)
class Phrase:
    tokens: tuple[Token, ...]
    language: str
    message: str  # The whole message as typed, which the tokens point into.

    def __iter__(self) -> Iterator[Token]:
        return iter(self.tokens)

    def __len__(self) -> int:
        return len(self.tokens)

    def __add__(self, other: "Phrase") -> "Phrase":
        return self.of(self.tokens + other.tokens)

    def __getitem__(self, part: slice) -> "Phrase":
        return self.of(self.tokens[part])

    def of(self, tokens: Iterable[Token]) -> "Phrase":
        return Phrase(tuple(tokens), self.language, self.message)

    def at(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self) else NOTHING

    def where(self, keep: Callable[[Token], bool]) -> "Phrase":
        return self.of(filter(keep, self.tokens))

    def opening_with(self, cue: str) -> "Phrase":
        """With a cue that the classifier found, where no listed word gives it."""
        mark = replace(NOTHING, start=self.at(0).start, end=self.at(0).start, cues=frozenset([cue]))
        return self.of([mark, *self.tokens])

    @property
    def typed(self) -> str:
        """As the member wrote it, less an "and" that only joined it to the clause before."""
        tokens = list(dropwhile(lambda token: token.any("pause", "and"), self.tokens)) or self.tokens
        start, end = min((t.start for t in tokens), default=0), max((t.end for t in tokens), default=0)
        return self.message[start:end].strip(" \n,;:+").lstrip(".?!) ").rstrip("¿¡ ")

    def typed_for(self, token: Token) -> str:
        return self.message[token.start : token.end]

    @property
    def entities(self) -> list[Token]:
        return [token for token in self.tokens if token.kind]

    @property
    def own_words(self) -> list[Token]:
        """Those that say something of their own: no value, no politeness and no mere link between values."""
        idle = ("number", "ordinal", *PART_TAGS)
        return [t for t in self if "word" in t and not (t.kind or t.any(*idle) or t.cues & LINKING_CUES)]

    def tagged(self, *tags: str) -> list[Token]:
        return [token for token in self.tokens if token.any(*tags)]

    def says(self, *cues: str) -> bool:
        return any(not token.cues.isdisjoint(cues) for token in self.tokens)

    def opens_with(self, *cues: str) -> bool:
        """Past any punctuation and politeness."""
        first = next((t for t in self if t.cues & {*cues} or not (t.is_a_mark or "filler" in t.cues)), NOTHING)
        return not first.cues.isdisjoint(cues)

    def closes_with(self, *cues: str) -> bool:
        return self[-1:].says(*cues)

    @property
    def is_asked(self) -> bool:
        if any(token.text == "?" or "opens_question" in token for token in self.tokens):
            return True
        # Whoever types a full stop would type the "?" too.
        return self.at(len(self) - 1).text != "." and self.where(lambda t: "and" not in t).opens_with("question")


def runs_on(first: Phrase, second: Phrase) -> bool:
    """With no mark between them, and no word that opens a clause."""
    is_marked = first.tokens[-1].is_a_mark or second.at(0).is_a_mark
    return not (is_marked or second.opens_with("also", "reason", "filler", "contrast"))


def joined(phrases: Iterable[Phrase]) -> Phrase:
    first, *others = phrases
    return sum(others, first)
