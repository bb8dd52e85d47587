"""A run of tokens, and the questions that the later stages ask of one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile

from reservo_site.concierge.builtin.entities import entity_kind
from reservo_site.concierge.builtin.tokens import NOTHING, Token, text_of
from reservo_site.concierge.builtin.vocabulary import vocabulary

PART_TAGS = ("morning", "afternoon", "evening")


def _is_plain_word(token: Token) -> bool:
    return "word" in token and not entity_kind(token) and not token.any("number", "ordinal", *PART_TAGS)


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
        return Phrase(self.tokens + other.tokens, self.language, self.message)

    def __getitem__(self, part: slice) -> "Phrase":
        return Phrase(self.tokens[part], self.language, self.message)

    def at(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self) else NOTHING

    def where(self, keep: Callable[[Token], bool]) -> "Phrase":
        return Phrase(tuple(filter(keep, self.tokens)), self.language, self.message)

    @cached_property
    def text(self) -> str:
        return text_of(self.tokens)

    @cached_property
    def outline(self) -> str:
        """The text with each entity replaced by its kind, which is what the classifier reads."""
        return " ".join(f"<{kind}>" if (kind := entity_kind(token)) else token.text for token in self.tokens)

    @property
    def typed(self) -> str:
        """As the member wrote it, less an "and" that only joined it to the clause before."""
        tokens = list(dropwhile(lambda token: token.any("pause", "and"), self.tokens)) or self.tokens
        if not tokens:
            return ""
        start, end = min(token.start for token in tokens), max(token.end for token in tokens)
        return self.message[start:end].strip(" \n,;:+").lstrip(".?!) ").rstrip("¿¡ ")

    def typed_for(self, token: Token) -> str:
        return self.message[token.start : token.end]

    @property
    def typed_without_names(self) -> str:
        """With a plain word for each room's name, which would mean something else to the sentence encoder."""
        room_word = next(word for word, tags in vocabulary(self.language).phrases.items() if "room_word" in tags)
        text = self.typed
        for token in self.tagged("room"):
            text = text.replace(self.typed_for(token), room_word)
        return text

    @property
    def entities(self) -> list[Token]:
        return [token for token in self.tokens if entity_kind(token)]

    def tagged(self, *tags: str) -> list[Token]:
        return [token for token in self.tokens if token.any(*tags)]

    def says(self, *cues: str) -> bool:
        return any(vocabulary(self.language).cues[cue].search(self.text) for cue in cues)

    def opens_with(self, cue: str) -> bool:
        return bool(vocabulary(self.language).cues[cue].match(self.text.lstrip(".?,:(- ")))

    def closes_with(self, cue: str) -> bool:
        return any(found.end() == len(self.text) for found in vocabulary(self.language).cues[cue].finditer(self.text))

    def words_beyond(self, *cues: str) -> list[str]:
        """The words that are neither entities nor among these cues."""
        text = " ".join(token.text if _is_plain_word(token) else "|" for token in self)
        for cue in cues:
            text = vocabulary(self.language).cues[cue].sub("|", text)
        return text.replace("|", " ").split()

    @property
    def is_asked(self) -> bool:
        has_a_mark = (
            any(token.text == "?" or "opens_question" in token for token in self.tokens[:-1])
            or self.at(len(self) - 1).text == "?"
        )
        is_a_statement = self.at(len(self) - 1).text == "."  # Whoever types a full stop would type the "?" too.
        opens_as_one = not is_a_statement and self.past_the_padding().opens_with("question")
        return has_a_mark or opens_as_one or self.says("enquiry")

    @property
    def opens_with_order(self) -> bool:
        return self.past_the_padding().opens_with("order")

    def past_the_padding(self) -> "Phrase":
        size = next((n for n in range(min(6, len(self)), 0, -1) if self[:n]._is_padding()), 0)
        return self[size:]

    def _is_padding(self) -> bool:
        return not self.entities and not self.words_beyond("filler", "connector")


def joined(phrases: Sequence[Phrase]) -> Phrase:
    return sum(phrases[1:], phrases[0])
