"""Loads a language's data files: its vocabulary and its example sentences."""

import re
import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from reservo_site.common.text import fold, listed

LANGUAGES_DIR = Path(__file__).parent / "languages"
LANGUAGES = sorted(folder.name for folder in LANGUAGES_DIR.iterdir() if (folder / "vocabulary.toml").exists())
Tags = dict[str, Any]


def words_in(text: str) -> list[str]:
    return re.findall(r"[a-z]+", fold(text).replace("'", "").replace("’", ""))


@cache
def examples(language: str, kind: str) -> list[tuple[str, str]]:
    """(label, sentence) pairs from `intents` or `topics`."""
    pairs, label = [], ""
    for line in (LANGUAGES_DIR / language / f"{kind}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[] ")
        elif line.strip() and not line.startswith("#"):
            pairs.append((label, line.strip()))
    return pairs


def _any_of(phrases: list[str]) -> re.Pattern[str]:
    options = (re.escape(phrase).replace(r"\*", r"\w*") for phrase in sorted(phrases, key=len, reverse=True))
    return re.compile(rf"(?<!\S)(?:{'|'.join(options)})(?!\S)")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    language: str
    data: dict[str, Any]

    @cached_property
    def spellings(self) -> dict[str, str]:
        return {variant: word for word, variants in self.data["spellings"].items() for variant in listed(variants)}

    @cached_property
    def phrases(self) -> dict[str, Tags]:
        """The tags of each word or phrase of the grammar, with its value under each."""
        phrases: dict[str, Tags] = defaultdict(dict)
        for tag, entries in self.data["grammar"].items():
            for phrase in listed(entries):
                phrases[phrase][tag] = True
        for tag, table in self.data["values"].items():
            for value, entries in table.items():
                for phrase in listed(entries):
                    phrases[phrase][tag] = int(value)
        return dict(phrases)

    @cached_property
    def cues(self) -> dict[str, re.Pattern[str]]:
        return {name: _any_of(listed(entries)) for name, entries in self.data["cues"].items()}

    @cached_property
    def yes(self) -> re.Pattern[str]:
        return _any_of(listed(self.data["assent"]["yes"]))

    @cached_property
    def own_words(self) -> set[str]:
        """Every whole word that the vocabulary lists."""
        tables = (*self.data["cues"].values(), *self.data["assent"].values(), *self.data["equipment"].values())
        entries = [*self.phrases, *self.spellings.values(), *(entry for table in tables for entry in listed(table))]
        return {word for entry in entries for word in entry.split() if word.isalpha()}

    @cached_property
    def word_counts(self) -> Counter[str]:
        sentences = (sentence for kind in ("intents", "topics") for _, sentence in examples(self.language, kind))
        counts = Counter(words_in(" ".join(sentences).replace("{room}", "")))
        counts.update(self.own_words)
        return counts

    @cached_property
    def booking_words(self) -> set[str]:
        """Words seen in talk about rooms, which are therefore not the name of one."""
        labels = ("book", "quote", "availability", "rooms", "move", "cancel", "details", "bookings", "statement")
        sentences = (sentence for label, sentence in examples(self.language, "intents") if label in labels)
        return set(words_in(" ".join(sentences))) | self.own_words


@cache
def vocabulary(language: str) -> Vocabulary:
    return Vocabulary(language, tomllib.loads((LANGUAGES_DIR / language / "vocabulary.toml").read_text("utf-8")))


def other_vocabularies(language: str) -> list[Vocabulary]:
    return [vocabulary(other) for other in LANGUAGES if other != language]
