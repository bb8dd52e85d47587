"""Multiplies the examples, in ways that leave their tags true."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from reservo_site.common.text import fold
from reservo_site.concierge.builtin.catalog import Catalog
from reservo_site.concierge.builtin.meaning.values import LINKS
from reservo_site.concierge.builtin.tags import TALK
from reservo_site.concierge.builtin.vocabulary import LANGUAGES, vocabulary
from reservo_site.concierge.training.examples import MARKED, SPACE, Example, Part, tagged

SWAPPED = (
    "room",
    "day",
    "start",
    "end",
    "length",
    "people",
    "need",
    "extra",
    "title",
    "guest",
    "pick",
    "count",
    "until",
)
FOLLOWS = {"detail", "yes", "no", "unsure", "retract", "if", "why", "cheaper", "rates", "fee", "what_if"}
JOINTS = {
    "en": ("", "", "", "Also ", "and ", "also, ", "oh and ", "Plus ", "btw ", "One more thing: ", "⏎", "+ "),
    "es": ("", "", "", "Y ", "y ", "también ", "ah y ", "Otra cosa, ", "aparte ", "Por cierto, ", "⏎", "y de paso "),
}
REPEATED = ("policy", "quote")  # Often asked twice in a message, of different things.
CORRECTED = ("room", "day", "start", "length", "people", "pick")
SECOND_THOUGHTS = {
    "en": "sorry|no|no wait|I mean|oops|scratch that|actually|or rather|make that|my bad|er no|correction|I meant",
    "es": "perdón|no|no espera|digo|quiero decir|ay no|mejor|miento|mejor dicho|no perdona|corrijo|qué digo",
}
# Spaces give ordinary words to their rooms and plans, and members go on using those words as words.
SPACES = (
    replace(SPACE, plans=(*SPACE.plans, ("desk",), ("team",), ("visitor",), ("office",), ("equipo",), ("socio",))),
    replace(SPACE, plans=(*SPACE.plans, ("guest",), ("member",), ("free",), ("fijo",), ("empresa",), ("visitante",))),
    replace(SPACE, plans=(*SPACE.plans, ("starter",), ("plus",), ("nomad",), ("gold",), ("lite",), ("externo",))),
    replace(SPACE, extras=()),
    *[SPACE] * 2,
)


class Variety:
    def __init__(self, examples: Sequence[Example], chance: random.Random) -> None:
        self._chance, self._states = chance, [example.state for example in examples if example.state]
        self._values: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._talk: dict[tuple[str, str], list[Part]] = defaultdict(list)
        self._openers: dict[tuple[str, str], list[Example]] = defaultdict(list)
        signed = {word for one in examples for word in re.findall(r", ([A-Z][a-z]{4,})$", one.key)}
        self._names = sorted(signed | {"Marlow"})  # Words that no space has for a room. A few writers may sign none.
        for example in examples:
            if _stands_alone(example) and len(example.parts) < 3:
                for kind in ("", example.parts[0][0]):
                    self._openers[example.language, kind].append(example)
            for kind, marked in example.parts:
                for words, role in MARKED.findall(marked):
                    self._values[_place_of(words, role, example.language)].append(words)
                if kind in ("talk", "hello", "thanks", "other") and "[" not in marked and not example.state:
                    self._talk[example.language, kind].append((kind, marked))

    def of(self, example: Example) -> tuple[Example, Catalog]:
        parts, state, language = list(example.parts), example.state, example.language
        is_only_talk = all(kind in TALK for kind, _ in parts)
        if parts[1:] and not is_only_talk and self._one_in(5):
            parts = [part for part in parts if part[0] not in ("talk", "hello", "thanks") or "[" in part[1]]
        if self._one_in(2):
            parts = [(kind, MARKED.sub(lambda found: self._swapped(found, language), text)) for kind, text in parts]
        if self._one_in(14):
            parts = [self._corrected(part, language) if len(part[1]) < 120 else part for part in parts]
        if self._one_in(4 if parts[-1][0] == "policy" else 10):
            alike = self._openers[language, parts[-1][0]] * self._one_in(2 if parts[-1][0] in REPEATED else 8)
            (kind, text), *rest = self._chance.choice(alike or self._openers[language, ""]).parts
            parts += [(kind, self._chance.choice(JOINTS[language]) + text), *rest]
        if not is_only_talk and self._one_in(7):
            parts.insert(0, self._chance.choice(self._talk[language, self._chance.choice(("talk", "talk", "hello"))]))
        if not is_only_talk and self._one_in(10):
            parts.append(self._chance.choice(self._talk[language, self._chance.choice(("talk", "thanks"))]))
        if parts[0][0] == "yes" and self._one_in(10):  # Most replies are a yes, but words that say nothing are not.
            parts = [self._chance.choice(self._talk[language, "talk"])]
        elif parts[-1][0] == "yes" and self._one_in(12):
            parts.append(self._chance.choice(self._talk[language, "other"]))
        if parts[-1][0] in ("yes", "no") and self._one_in(8):
            parts.append(self._chance.choice(self._talk[language, "thanks"]))
        if _stands_alone(example) and self._one_in(4):
            other, kinds = self._chance.choice(self._states), {kind.partition("+")[0] for kind, _ in parts}
            is_complete = all(f"]{role}" in "".join(text for _, text in parts) for role in ("room", "day", "start"))
            is_apart = not kinds & {"book", "move", "edit", "cancel", "wait", "again", *other.split()}
            state = other if is_apart or (is_complete and other.startswith(("answered", "done"))) else state
        state = state.replace("answered booking", "answered bookings").replace("bookingss", "bookings")
        space = self._chance.choice(SPACES)
        parts = [(kind, MARKED.sub(lambda found: self._of_a_plan_in(space, found), text)) for kind, text in parts]
        return replace(example, state=state, parts=self._retyped(parts)), space

    def with_talk(self, question: str) -> str:
        """The talk before a question is matched with it, and mostly has nothing to do with it."""
        talk = self._chance.choice(self._talk[self._chance.choice(LANGUAGES), "talk"])[1]
        return f"{talk} {question}" if len(talk) < 90 and self._one_in(4) else question

    def off_topic(self) -> str:
        return self._chance.choice(self._talk[self._chance.choice(LANGUAGES), "other"])[1]

    def _of_a_plan_in(self, space: Catalog, found: re.Match[str]) -> str:
        name = self._chance.choice(space.plans)[0]
        return re.sub(r"(?i)\b(pro|basic|flex|resident)\b", name, found[0]) if found[2] == "plan" else found[0]

    def _one_in(self, count: int) -> bool:
        return self._chance.randrange(count) == 0

    def _swapped(self, found: re.Match[str], language: str) -> str:
        words, role = found.groups()
        if role == "room" and words.istitle() and self._one_in(20):  # A name that the space does not have.
            return f"[{self._chance.choice(self._names)}]room"
        others = self._values[_place_of(words, role, language)] if role in SWAPPED and self._one_in(2) else ()
        return f"[{self._chance.choice(others or [words])}]{role}"

    def _corrected(self, part: Part, language: str) -> Part:
        """One value is first given wrongly, and mended at once or at the end."""
        kind, text = part
        spans = [found for found in MARKED.finditer(text) if found[2] in CORRECTED]
        if kind in TALK or not spans or "]old" in text:
            return part
        found = self._chance.choice(spans)
        alike = [one for one in self._values[_place_of(found[1], found[2], language)] if one != found[1]]
        if found[2] == "pick":  # A day is mended by a day, and a room by a room.
            alike = [one for one in alike[:400] if _sort_of(one, language) == _sort_of(found[1], language) != set()]
        if not alike:
            return part
        pause = self._chance.choice((", ", ", ", " ", "... "))
        mending = (
            pause + self._chance.choice(SECOND_THOUGHTS[language].split("|")) + pause.replace("...", "") + found[0]
        )
        before, after = f"{text[: found.start()]}[{self._chance.choice(alike)}]old", text[found.end() :]
        is_late = self._one_in(3) and f"]{found[2]}" not in after
        return kind, before + (after.rstrip(".?!, ") + mending if is_late else mending + after)

    def _retyped(self, parts: list[Part]) -> tuple[Part, ...]:
        if self._one_in(5):
            parts = [(kind, re.sub(r"[¿¡?!;]|[.,:](?![\w])", "", text)) for kind, text in parts]
        elif self._one_in(4):
            parts[-1] = (parts[-1][0], text[:-1] if (text := parts[-1][1])[-1] in ".?!" else f"{text}.")
        if self._one_in(4):
            parts = [(kind, fold(text) if self._one_in(2) else text.lower()) for kind, text in parts]
        elif self._one_in(4):
            parts[0] = (parts[0][0], re.sub(r"[^\W\d]", lambda letter: letter[0].upper(), parts[0][1], count=1))
        if self._one_in(6):
            parts = [(kind, re.sub(r"(?<![\]\w])[^\W\d]{4,}", self._mistyped, text)) for kind, text in parts]
        return tuple(parts)

    def _mistyped(self, found: re.Match[str]) -> str:
        word, at = found[0], self._chance.randrange(1, len(found[0]) - 1)
        slips = (word[at + 1 :], word[at] + word[at:], word[at + 1] + word[at] + word[at + 2 :])
        return word[:at] + self._chance.choice(slips) if self._one_in(7) else word


@cache
def _sort_of(words: str, language: str) -> set[str]:
    clauses = tagged(Example(language, "", (("talk", words),)))[1]
    return {token.kind for clause in clauses for token in clause.tokens} - {""}


def _stands_alone(example: Example) -> bool:
    kinds = [kind.partition("+")[0] for kind, _ in example.parts if kind not in ("talk", "hello", "thanks")]
    return not example.state and bool(kinds) and kinds[0] not in FOLLOWS


def _place_of(words: str, role: str, language: str) -> tuple[str, ...]:
    """Values that could stand in each other's place have one role, and open with the same little word or with none."""
    first = fold(words).split()[0]
    is_a_link = not vocabulary(language).phrases.get(first, {}).keys().isdisjoint(LINKS)
    return language, role, first * is_a_link, "#" * words.isdigit() + "@" * ("@" in words) + "'" * ("'s" in words)
