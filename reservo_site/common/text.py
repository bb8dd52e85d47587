"""Cleaning and comparing what people type."""

import re
import unicodedata

# Control characters other than tab and line breaks, lone surrogates, and direction overrides.
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def fold(text: str) -> str:
    """Lower case without accents or spare spaces, so that "Diseño " and "diseno" compare equal."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())


def one_line(text: str) -> str:
    return " ".join(UNPRINTABLE.sub(" ", text).split())


def listed(text: str) -> list[str]:
    """The entries of a field that staff fill with commas or one a line."""
    return [entry.strip() for entry in re.split(r"[,\n]", text) if entry.strip()]
