"""Reads the examples, whose format is in docs/tags.md."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from pathlib import Path

from reservo_site.concierge.builtin.catalog import Catalog
from reservo_site.concierge.builtin.grammar import read_tokens
from reservo_site.concierge.builtin.grammar.patterns import Calendar
from reservo_site.concierge.builtin.meaning.values import is_a_link, plain_role
from reservo_site.concierge.builtin.tags import Clause
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.builtin.vocabulary import LANGUAGES, LANGUAGES_DIR, vocabulary, words_in
from reservo_site.concierge.capability import registry
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.state import State

MARKED = re.compile(r"\[([^\[\]]+)\]([a-z]+)")
LINE = re.compile(r"(?:\(([a-z_ ]+)\) )?(.+?)(?:\t(.*))?")
TODAY = date(2027, 2, 2)
HELD_OUT = 10  # One writer in so many.
SPACE = Catalog(
    rooms=(("Pod 2",), ("Birch",), ("Cedro",), ("Loft",), ("Sala Norte",), ("Atlas",), ("Summit",)),
    seats=(2, 4, 6, 8, 10, 12, 20),
    plans=(("basic", "básico", "básica"), ("pro",), ("flex",), ("resident", "residente")),
    equipment=(
        ("whiteboard",),
        ("screen",),
        ("projector",),
        ("video conference",),
        ("microphones", "microphone", "mics", "mic", "micrófono", "micro"),
    ),
    extras=(
        *(("coffee", "café", "cafecito"), ("lunch", "almuerzo", "comida"), ("catering",)),
        *(("pastries", "bollería", "pan dulce", "medialunas", "pasteles"), ("technician", "tech", "técnico")),
    ),
)
TIMING = ("day", "repeat", "start")
Part = tuple[str, str]  # A clause's kind with its flags, and its marked text.


@dataclass(frozen=True)
class Example:
    language: str
    state: str
    parts: tuple[Part, ...]
    writer: str = ""
    meaning: str = ""

    @property
    def key(self) -> str:
        return self.state + "".join(text for _, text in self.parts)

    @property
    def is_held_out(self) -> bool:
        return bool(self.writer) and zlib.crc32(self.writer.encode()) % HELD_OUT == 0

    @property
    def as_state(self) -> State:
        """As much of one as its words tell."""
        stage, *words = self.state.split() or [""]
        words = [word for word in words if word != "several"]
        actions = words[:1] if stage == "asked" else words
        aside = {"fee": "terms"}.get(name := "".join(words), name)
        if stage == "offered":
            return State(offers=True)
        if stage == "answered" and aside in registry() and registry()[aside].is_an_aside:
            return State(aside=Details(action=aside))
        focal = {name for name, one in registry().items() if one.slots & {"replaces", "room", "booking_ids", "month"}}
        if stage == "done" or not set(actions) <= focal:
            focus = [Details(action="bookings", booking_ids=[1])] * (stage == "done")
            return State("done" if focus else "", focus, told=" ".join(words))
        focus = [Details(action=one, booking_ids=[1] * ("booking_ids" in registry()[one].slots)) for one in actions]
        if self.state == "proposed book several":
            focus = [Details(action="book", repeat="week", date=TODAY, count=8)]
        choices = focus[:1] * 3 if stage == "refused" else [Details(action="book")] * 3 * (actions == ["search"])
        return State(stage, focus, words[1:] if stage == "asked" else [], choices)  # type: ignore[arg-type]


def example_files(language: str) -> Iterator[tuple[Path, str]]:
    """Each with the kind of its lines that name none."""
    yield from ((path, "") for path in sorted((LANGUAGES_DIR / language / "writers").glob("*.txt")))
    for name, capability in registry().items():
        yield from ((path, name) for path in capability.folder.glob(f"examples.{language}.txt"))


@cache
def all_examples() -> list[Example]:
    examples = []
    for language in LANGUAGES:
        for path, kind in example_files(language):
            writer = ""
            for line in path.read_text(encoding="utf-8").splitlines():
                if line.startswith("@"):
                    writer = line
                elif line.strip() and not line.startswith("#"):
                    examples.append(read_example(f"{kind}: {line}" if kind else line, language, writer))
    return examples


def read_example(line: str, language: str, writer: str = "") -> Example:
    found = LINE.fullmatch(line)
    if not found or not all(": " in part for part in found[2].split(" | ")):
        raise ValueError(f"Each clause must start with its kind: {line}")
    parts = (part.partition(": ")[::2] for part in found[2].split(" | "))
    return Example(language, found[1] or "", tuple(parts), writer, found[3] or "")


def tagged(example: Example, catalog: Catalog = SPACE) -> tuple[str, list[Clause]]:
    """The message as a member would send it, and its tokens in their clauses, with their roles."""
    text, roles, starts = "", list[str](), []
    for _, marked in example.parts:
        starts.append(len(text))
        pieces = MARKED.split(marked.strip().replace("⏎", "\n") + " ")
        for plain, words, role in zip(pieces[::3], [*pieces[1::3], ""], [*pieces[2::3], ""], strict=True):
            text, roles = text + plain + words, roles + [""] * len(plain) + [role] * len(words)
    calendar = Calendar(TODAY, vocabulary(example.language).data["day_first"])
    tokens = read_tokens(text, language=example.language, catalog=catalog, calendar=calendar)
    tokens = [replace(token, role=_role_of(token, roles)) for token in tokens]
    clauses = []
    for (label, _), start, end in zip(example.parts, starts, [*starts[1:], len(text)], strict=True):
        kind, *flags = label.split("+")
        if own := tuple(token for token in tokens if start <= (token.start + token.end) // 2 < end):
            clauses.append(Clause(kind, own, frozenset(flags)))
    return text, clauses


def _role_of(token: Token, roles: list[str]) -> str:
    """Writers differ on where a span ends, and on whether "Friday morning" is one. These make them agree."""
    first, *others = dict.fromkeys(filter(None, roles[token.start : token.end])) or [""]
    if others and first in ("pick", "old") and others[-1] in ("start", "day") and token.any("range", "period"):
        return "turn"
    role, plain = others[-1] if others and first == "old" else first, plain_role(token)
    if role in ("title", "bar"):
        return role
    if is_a_link(replace(token, role=role)):
        return ""
    is_a_date = role == "day" and re.fullmatch(r"((to|on|for) )?(the )?\d\d?", token.text)
    if role in TIMING and plain in (*TIMING, "end") and not (is_a_date or "ordinal" in token):
        return role if (role, plain) == ("repeat", "day") else plain
    return role


def word_counts(language: str) -> dict[str, int]:
    """The words to know. Those that stand mostly within days and times are misspellings for the grammar to mend."""
    free, within = Counter[str](), Counter[str]()
    for example in all_examples():
        for _, marked in example.parts if example.language == language else ():
            spans = [words for words, role in MARKED.findall(marked) if role not in ("title", "bar", "guest")]
            within.update(words_in(" ".join(spans)))
            free.update(words_in(MARKED.sub(r"\1", marked)))
    free.subtract(within)
    return {word: count + within[word] for word, count in sorted(free.items()) if 2 * count > within[word]}
