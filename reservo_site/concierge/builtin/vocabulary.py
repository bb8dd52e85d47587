"""A language's vocabulary, and the words that its examples use."""

import json
import re
import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from reservo_site.common.text import fold, listed

LANGUAGES_DIR, TRAINED_DIR = Path(__file__).parent / "languages", Path(__file__).parent / "trained"
LANGUAGES = sorted(folder.name for folder in LANGUAGES_DIR.iterdir() if (folder / "vocabulary.toml").exists())

Tags = dict[str, Any]


def words_in(text: str) -> list[str]:
    return re.findall(r"[a-z]+", fold(text).replace("'", "").replace("’", ""))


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
    def own_words(self) -> set[str]:
        """Every whole word that the vocabulary lists."""
        entries = [*self.phrases, *self.spellings.values(), *listed(",".join(self.data["equipment"].values()))]
        return {word for entry in entries for word in entry.split() if word.isalpha()}

    @cached_property
    def word_counts(self) -> Counter[str]:
        counts = Counter[str](json.loads((TRAINED_DIR / "words.json").read_bytes()).get(self.language, {}))
        counts.update(sorted(self.own_words))  # Their order settles a tie in respelling.
        return counts

    def sound_of(self, word: str) -> str:
        for sound, letters in self.data.get("sounds", {}).items():
            word = re.sub(letters.replace(", ", "|"), sound, word)
        return word

    @cached_property
    def by_sound(self) -> dict[str, str]:
        return {self.sound_of(word): word for word in sorted(self.own_words) if len(word) > 2}


@cache
def vocabulary(language: str) -> Vocabulary:
    return Vocabulary(language, tomllib.loads((LANGUAGES_DIR / language / "vocabulary.toml").read_text("utf-8")))


def other_vocabularies(language: str) -> list[Vocabulary]:
    return [vocabulary(other) for other in LANGUAGES if other != language]
