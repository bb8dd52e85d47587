"""The space's own names, read afresh for every message so that staff's changes apply at once."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Self

from rapidfuzz import process
from rapidfuzz.distance import OSA

from reservo_site.bookings.models import Equipment, Plan
from reservo_site.bookings.pricing import extras_on_offer
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.common.text import fold, listed
from reservo_site.concierge.builtin.tokens import Token, is_known, join, split_words
from reservo_site.concierge.builtin.vocabulary import LANGUAGES, vocabulary

LONGEST_NAME = 6
Names = tuple[tuple[str, ...], ...]  # For each thing, its own name and then its aliases.
Index = dict[str, tuple[str, str]]  # From each way of writing a name to its kind and its proper name.


@cache
def _digits() -> dict[str, str]:
    phrases = (pair for language in LANGUAGES for pair in vocabulary(language).phrases.items())
    return {word: str(tags["number"]) for word, tags in phrases if "number" in tags}


def _key(tokens: list[Token]) -> str:
    """Without spaces, and with "Cabina dos" as "Cabina 2"."""
    first, *rest = [token.text for token in tokens if "dash" not in token] or [""]
    return first + "".join(_digits().get(word, word) for word in rest if word not in ("numero", "number", "#"))


def _key_of(name: str) -> str:
    return _key([token for token in split_words(name) if not token.any("stop", "pause")])


def _synonyms(table_name: str) -> list[list[str]]:
    tables = [vocabulary(language).data[table_name] for language in LANGUAGES]
    return [[name for table in tables for name in listed(table.get(group, ""))] for group in tables[0]]


@dataclass(frozen=True)
class Catalog:
    rooms: Names = ()
    plans: Names = ()
    equipment: Names = ()
    seats: tuple[int, ...] = ()
    extras: Names = ()

    @classmethod
    def load(cls) -> Self:
        rooms = bookable_rooms()
        return cls(
            rooms=tuple(tuple(room.name_list) for room in rooms),
            plans=tuple(tuple(plan.name_list) for plan in Plan.objects.all()),
            equipment=tuple(tuple(item.name_list) for item in Equipment.objects.all()),
            seats=tuple(room.seats for room in rooms),
            extras=tuple((extra.slug, *extra.name_list) for extra in extras_on_offer()),
        )

    def tag_names(self, tokens: list[Token], language: str) -> list[Token]:
        tagged, position = [], 0
        while position < len(tokens):
            size, found = self._name_at(tokens[position : position + LONGEST_NAME], language)
            run = tokens[position : position + size]
            also = {"word": True} if found and found[0] == "extra" else {}  # "Lunch" is also a time of day.
            tagged.append(join(run, {found[0]: found[1], **also}) if found else run[0])
            position += size
        families = _families(self)
        plurals = {fold(name) + end: names[0] for names in self.plans for name in names for end in ("s", "es")}
        tagged = [replace(t, tags={**t.tags, "planned": plurals[t.text]}) if t.text in plurals else t for t in tagged]
        return [join([t], {"family": families[t.text]}) if "word" in t and t.text in families else t for t in tagged]

    def _name_at(self, tokens: list[Token], language: str) -> tuple[int, tuple[str, str] | None]:
        index, (forms, beginnings) = _index(self), _forms(self, language)
        for size in range(len(tokens) if tokens[0].text[:2] in beginnings and not tokens[0].is_a_mark else 0, 0, -1):
            key = _key(tokens[:size])
            if tokens[size - 1].is_a_mark or tokens[size - 1].text in ("numero", "number"):
                continue
            if name := forms.get(key) or (key[5:] and forms.get(vocabulary(language).sound_of(key))):
                return size, name
        word = tokens[0].text
        if "word" in tokens[0] and len(word) >= 4 and not is_known(word):
            for size in range(min(2, len(tokens)), 0, -1):  # The slip may be in "cabna 2", but never in its number.
                typed = _key(tokens[:size])
                keys = [k for k in index if k[4:] and k.endswith(typed[len(word) :]) and (size > 1 or k.isalpha())]
                near = process.extractOne(typed, keys, scorer=OSA.distance, score_cutoff=1 + (len(word) >= 8))
                near = near or process.extractOne(typed.removesuffix("s"), keys, scorer=OSA.distance, score_cutoff=1)
                if near and not tokens[size - 1].is_a_mark:
                    return size, index[near[0]]
        return 1, None


@lru_cache(maxsize=8)
def _forms(catalog: Catalog, language: str) -> tuple[Index, set[str]]:
    """With plurals, diminutives and spellings by ear, and how they all begin."""
    index, words, forms = _index(catalog), vocabulary(language), Index()
    for key, name in index.items():
        stems = [key[:end] for end in range(max(len(key) - 2, 4), len(key) + 1) if name[0] in ("extra", "equipment")]
        forms |= {stem + ending: name for stem in stems for ending in listed(words.data.get("diminutives", ""))}
        forms |= {key + ending: name for ending in ("s", "es") if name[0] != "plan" and len(key + ending) > 4}
    forms = {words.sound_of(key): name for key, name in (forms | index).items() if key[5:]} | forms | index
    return forms, {key[:size] for key in forms for size in (1, 2)}


@lru_cache(maxsize=8)
def _index(catalog: Catalog) -> Index:
    """Later entries win."""
    index = Index()
    for kind, table, things in (("equipment", "equipment", catalog.equipment), ("extra", "extras", catalog.extras)):
        for group in _synonyms(table):  # Equipment that the space lacks is known too, so that it can say so.
            own = [names[0] for names in things if set(map(fold, names)) & set(group)] + group[: kind == "equipment"]
            index |= {_key_of(name): (kind, own[0]) for name in group if own}
    by_size = sorted(zip(catalog.seats, (names[0] for names in catalog.rooms), strict=False))
    for language in LANGUAGES if by_size else ():
        for size, place in [("smallest", 0), ("largest", -1), *[("middle", 1)] * (len(by_size) == 3)]:
            ways = listed(vocabulary(language).data["sizes"][size])
            index |= dict.fromkeys(map(_key_of, ways), ("room", by_size[place][1]))
    named = {"equipment": catalog.equipment, "extra": catalog.extras, "plan": catalog.plans, "room": catalog.rooms}
    for kind, things in named.items():
        if kind == "room":
            index |= {_key_of(_without_room_word(names[0])): (kind, names[0]) for names in things}
        index |= {_key_of(alias): (kind, names[0]) for names in things for alias in names[1:]}
        index |= {_key_of(names[0]): (kind, names[0]) for names in things}
    index.pop("", None)
    return index


@lru_cache(maxsize=8)
def _families(catalog: Catalog) -> dict[str, tuple[str, ...]]:
    """The rooms that "the booth" may mean, where there are "Booth 1" and "Booth 2"."""
    rooms = defaultdict(list)
    for names in catalog.rooms:
        for word in {found[1] for name in names if (found := re.fullmatch(r"([a-z]{4,}) \w{1,2}", fold(name)))}:
            rooms[word].append(names[0])
    return {word: tuple(names) for word, names in rooms.items() if names[1:] and _without_room_word(word)}


def _without_room_word(name: str) -> str:
    """Members say "Roble" for "Sala Roble", but a bare "2" or "A" is not "Room 2" or "Sala A"."""
    room_words = {word for code in LANGUAGES for word, tags in vocabulary(code).phrases.items() if "room_word" in tags}
    rest = " ".join(word for word in fold(name).split() if word not in room_words | {"the", "la", "el"})
    ordinary = any(rest in vocabulary(code).own_words for code in LANGUAGES)
    return rest if len(rest) > 2 and rest[0].isalpha() and not ordinary else ""
