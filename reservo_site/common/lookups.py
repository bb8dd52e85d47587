"""`name__resembles="angela"` finds "Ángela". `icontains` minds accents, and on SQLite the case of "Á" too."""

import re
from collections import defaultdict
from unicodedata import normalize

from django.db.models.lookups import IRegex

from reservo_site.common.text import fold

ACCENTS = "[\u0300-\u036f]*"  # In text that holds them apart from their letters.
SPELLINGS = defaultdict[str, str](str)
for letter in map(chr, [*range(0xC0, 0x530), *range(0x1E00, 0x1F00)]):
    if letter.isalpha():
        SPELLINGS[fold(letter)] += letter


def any_spelling(letter: str) -> str:
    """A regular expression for it, with any accents or none."""
    plain = fold(letter)
    return f"[{re.escape(letter + SPELLINGS.get(plain, '') + (plain if len(plain) == 1 else ''))}]{ACCENTS}"


class Resembles(IRegex):
    """A regular expression, since PostgreSQL's `unaccent` takes an extension and SQLite has none."""

    def get_prep_lookup(self) -> str:
        return "".join(map(any_spelling, normalize("NFC", self.rhs)))


def resembling(*fields: str) -> list[str]:
    """For an admin's `search_fields`."""
    return [f"{field}__resembles" for field in fields]
