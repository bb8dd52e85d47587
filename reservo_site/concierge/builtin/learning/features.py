"""The cheap features of a phrase: its words, word pairs, character n-grams and cues, hashed into columns."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.vocabulary import vocabulary

Vectors = NDArray[np.float32]

COLUMNS = 2**16
TELLING_CUES = ("book", "want", "cancel", "move", "price", "free", "if", "negation", "mine", "question", "in_general")
WORD, PAIR, GRAM, CUE = 1.0, 0.7, 0.35, 1.0


def _column(feature: str) -> int:
    return zlib.crc32(feature.encode(errors="replace")) % COLUMNS


@lru_cache(maxsize=8192)
def _gram_columns(word: str) -> tuple[int, ...]:
    padded = f" {word[:24]} "
    return tuple(_column(f"g{padded[i : i + n]}") for n in (3, 4, 5) for i in range(len(padded) - n + 1))


def _row(phrase: Phrase) -> dict[int, float]:
    without_filler = vocabulary(phrase.language).cues["filler"].sub(" ", phrase.outline)
    words = re.findall(r"<\w+>|[a-z]+|\d+", without_filler) or phrase.outline.split()
    words = ["<number>" if word.isdecimal() else word for word in words]
    row = {column: GRAM for word in words if word[0] != "<" for column in _gram_columns(word)}
    row |= {_column(f"p{a} {b}"): PAIR for a, b in zip(["^", *words], [*words, "$"], strict=True)}
    row |= {_column(f"w{word}"): WORD for word in words}
    cues = [cue for cue in TELLING_CUES if phrase.says(cue)]
    row |= {_column(f"c{cue}"): CUE for cue in cues}
    kinds = cues + sorted({word for word in words if word[0] == "<"})
    return row | {_column(f"c{a} {b}"): PAIR for index, a in enumerate(kinds) for b in kinds[:index]}


def ngram_features(phrases: Sequence[Phrase]) -> sparse.csr_array:
    """One row of unit length a phrase."""
    rows = [_row(phrase) for phrase in phrases]
    values = [np.fromiter(row.values(), np.float32) for row in rows]
    data = np.concatenate([row / np.linalg.norm(row) for row in values])
    columns = np.fromiter((column for row in rows for column in row), np.int32)
    return sparse.csr_array((data, columns, np.cumsum([0, *map(len, rows)])), shape=(len(rows), COLUMNS))
