"""A language's vocabulary, and the words that its examples use."""

import re
import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from reservo_site.common.text import fold, listed
from reservo_site.concierge.builtin.examples import LANGUAGES, LANGUAGES_DIR, MARKED, all_examples
from reservo_site.concierge.capability import registry

Tags = dict[str, Any]
STEM = 5  # Letters.


def words_in(text: str) -> list[str]:
    return re.findall(r"[a-z]+", fold(text).replace("'", "").replace("’", ""))


def stems_in(text: str) -> set[str]:
    return {word.removesuffix("s")[:STEM] for word in words_in(text) if len(word) > 2}


@cache
def stem_counts() -> Counter[str]:
    counts: Counter[str] = Counter()
    for language in LANGUAGES:
        for word, count in vocabulary(language).word_counts.items():
            counts[word.removesuffix("s")[:STEM]] += count
    return counts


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
    def room_word(self) -> str:
        return listed(self.data["grammar"]["room_word"])[0]

    @cached_property
    def _cues(self) -> dict[str, set[str]]:
        cues = defaultdict(set)
        for name, entries in self.data["cues"].items():
            for entry in listed(entries):
                cues[entry].add(name)
        return dict(cues)

    def cues_of(self, words: str) -> set[str]:
        stems = [] if " " in words else [f"{words[:size]}*" for size in range(3, min(len(words), 12) + 1)]
        return {cue for entry in (words, *stems) for cue in self._cues.get(entry, ())}

    @cached_property
    def own_words(self) -> set[str]:
        """Every whole word that the vocabulary lists."""
        tables = (*self.data["cues"].values(), *self.data["assent"].values(), *self.data["equipment"].values())
        entries = [*self.phrases, *self.spellings.values(), *(entry for table in tables for entry in listed(table))]
        return {word for entry in entries for word in entry.split() if word.isalpha()}

    @cached_property
    def word_counts(self) -> Counter[str]:
        counts = Counter(
            words_in(
                " ".join(example.text for example in all_examples(self.language))
                .replace("{room}", "")
                .replace("{extra}", "")
            )
        )
        counts.update(self.own_words)
        return counts

    @cached_property
    def booking_words(self) -> set[str]:
        """Words seen in talk about rooms, which are therefore not the name of one."""
        labels = {*registry(), "details"}
        sentences = (example.text for example in all_examples(self.language) if example.label in labels)
        return set(words_in(MARKED.sub("", " ".join(sentences)))) | self.own_words


@cache
def vocabulary(language: str) -> Vocabulary:
    return Vocabulary(language, tomllib.loads((LANGUAGES_DIR / language / "vocabulary.toml").read_text("utf-8")))


def other_vocabularies(language: str) -> list[Vocabulary]:
    return [vocabulary(other) for other in LANGUAGES if other != language]
