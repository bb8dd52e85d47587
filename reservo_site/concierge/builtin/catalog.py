"""The space's own names, read afresh for every message so that staff's changes apply at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from rapidfuzz.distance import OSA

from reservo_site.bookings.models import Equipment, Plan
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.common.text import fold, listed
from reservo_site.concierge.builtin.tokens import Token, is_known, join, split_words
from reservo_site.concierge.builtin.vocabulary import LANGUAGES, vocabulary

LONGEST_NAME = 6
Names = tuple[tuple[str, ...], ...]  # For each thing, its own name and then its aliases.


def _key(name: str) -> str:
    return "".join(token.text for token in split_words(name) if not token.any("dash", "stop", "pause"))


def _equipment_synonyms() -> list[list[str]]:
    tables = [vocabulary(language).data["equipment"] for language in LANGUAGES]
    return [[name for table in tables for name in listed(table.get(group, ""))] for group in tables[0]]


@dataclass(frozen=True)
class Catalog:
    rooms: Names = ()
    plans: Names = ()
    equipment: Names = ()
    seats: tuple[int, ...] = ()

    @classmethod
    def load(cls) -> Self:
        rooms = bookable_rooms()
        return cls(
            rooms=tuple(tuple(room.name_list) for room in rooms),
            plans=tuple(tuple(plan.name_list) for plan in Plan.objects.all()),
            equipment=tuple(tuple(item.name_list) for item in Equipment.objects.all()),
            seats=tuple(room.seats for room in rooms),
        )

    @property
    def room_names(self) -> list[str]:
        """Cheapest first."""
        return [names[0] for names in self.rooms]

    @cached_property
    def _index(self) -> dict[str, tuple[str, str]]:
        """Each way of writing a name, without its spaces, to its kind and proper name. Later entries win."""
        index: dict[str, tuple[str, str]] = {}
        for group in _equipment_synonyms():
            own = next((names[0] for names in self.equipment if set(map(fold, names)) & set(group)), group[0])
            index |= {name.replace(" ", ""): ("equipment", own) for name in group}
        for kind, things in (("equipment", self.equipment), ("plan", self.plans), ("room", self.rooms)):
            if kind == "room":
                index |= {_key(short): (kind, names[0]) for names in things if (short := _without_room_word(names[0]))}
            index |= {_key(alias): (kind, names[0]) for names in things for alias in names[1:]}
            index |= {_key(names[0]): (kind, names[0]) for names in things}
        index.pop("", None)
        return index

    def tag_names(self, tokens: list[Token], language: str) -> list[Token]:
        tagged, position = [], 0
        while position < len(tokens):
            size, found = self._name_at(tokens[position : position + LONGEST_NAME], language)
            run = tokens[position : position + size]
            tagged.append(join(run, {found[0]: found[1]}) if found else run[0])
            position += size
        return tagged

    def _name_at(self, tokens: list[Token], language: str) -> tuple[int, tuple[str, str] | None]:
        if tokens[0].any("stop", "pause", "dash"):
            return 1, None
        for size in range(len(tokens), 0, -1):
            key = "".join(token.text for token in tokens[:size] if "dash" not in token)
            if "dash" in tokens[size - 1]:
                continue
            if key in self._index:
                return size, self._index[key]
            for ending in ("s", "es"):  # "Studio's", "proyectores"
                singular = self._index.get(key.removesuffix(ending))
                if singular and singular[0] != "plan" and len(key) > 4:
                    return size, singular
        word = tokens[0].text
        if "word" in tokens[0] and len(word) >= 4 and not is_known(word, language):
            slips = 2 if len(word) >= 8 else 1
            near = [
                (distance, key)
                for key in self._index
                if len(key) >= 5 and key.isalpha() and (distance := OSA.distance(word, key)) <= slips
            ]
            if near:
                return 1, self._index[min(near)[1]]
        return 1, None


def _without_room_word(name: str) -> str:
    """Members say "Roble" for "Sala Roble", but a bare "2" or "A" is not "Room 2" or "Sala A"."""
    room_words = {word for code in LANGUAGES for word, tags in vocabulary(code).phrases.items() if "room_word" in tags}
    rest = " ".join(word for word in fold(name).split() if word not in room_words | {"the", "la", "el"})
    ordinary = any(rest in vocabulary(code).own_words for code in LANGUAGES)
    return rest if len(rest) > 2 and rest[0].isalpha() and not ordinary else ""


# What the shipped examples are read against.
EXAMPLE_ROOM = "Zzyzx"
EXAMPLE_CATALOG = Catalog(rooms=((EXAMPLE_ROOM,),), plans=(("basic", "basico"), ("pro",)))
