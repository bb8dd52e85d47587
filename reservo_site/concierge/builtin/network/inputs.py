"""What the network is given: the state in words, the message in pieces, and what the grammar found in each."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reservo_site.common.text import fold
from reservo_site.concierge.builtin.network.pieces import END, START, Pieces, Vectors
from reservo_site.concierge.builtin.tokens import KINDS, Token

TAGS = (*KINDS, "number", "ordinal", "morning", "afternoon", "evening", "now", "repeats", "capital", "respelled")
FEATURES = {name: place for place, name in enumerate((*TAGS, "opens_a_token", "state", "passage"))}
# Rooms and addresses are alike to the network, so that no space's names are strange to it. So are impossible times.
STAND_FOR = {"room": "Atlas", "family": "Atlas", "address": "mail", "unread_time": "10:30"}
MOST_PIECES, MOST_OF_A_TOKEN = 250, 12
# The encoder knows little of slang, so each word, stem and ending also has a row in a table that is learnt here.
SPELLINGS, NO_SPELLING = 40_000, [0, 0, 0, 0]


@dataclass(frozen=True)
class Input:
    ids: list[int]
    features: Vectors
    spellings: list[list[int]]
    owners: list[int]  # For each piece, its token's place, or -1.


def message_input(text: str, tokens: Sequence[Token], state: str, pieces: Pieces) -> Input:
    """It ends before the first token that there is no room for."""
    ids = [START, *(piece for word in state.split() for piece in pieces.split(word)), END]
    marks, spellings, owners = [[FEATURES["state"]]] * len(ids), [NO_SPELLING] * len(ids), [-1] * len(ids)
    for place, token in enumerate(tokens):
        shown = _as_shown(text, token, after=tokens[place - 1].end if place else token.start)
        split = pieces.split(shown)[:MOST_OF_A_TOKEN]
        if len(ids) + len(split) > MOST_PIECES:
            break
        found = [FEATURES[tag] for tag in ({"room"} if "family" in token else token.tags) if tag in FEATURES]
        marks += [[*found, FEATURES["opens_a_token"]], *[found] * (len(split) - 1)]
        ids += split
        spellings += [_spelling(shown)] * len(split)
        owners += [place] * len(split)
    return Input([*ids, END], _one_hot([*marks, []]), [*spellings, NO_SPELLING], [*owners, -1])


def passage_input(text: str, pieces: Pieces) -> Input:
    """A policy's words, or a question to match with them."""
    split = [(piece, _spelling(word)) for word in text.lower().split() for piece in pieces.split(word)]
    ids, spellings = zip((START, NO_SPELLING), *split[:MOST_PIECES], (END, NO_SPELLING), strict=True)
    return Input([*ids], _one_hot([[FEATURES["passage"]]] * len(ids)), [*spellings], [0] * len(ids))


def _spelling(shown: str) -> list[int]:
    word = fold(shown).strip('"¿?¡!.,;:()') or shown
    parts = (word, f"{word[:4]}-", f"{word[:6]}--", f"-{word[-3:]}")
    return [1 + zlib.crc32(part.encode(errors="replace")) % (SPELLINGS - 1) for part in parts]


def _as_shown(text: str, token: Token, *, after: int) -> str:
    """With the quotation marks before it, which are no tokens."""
    typed = token.text if "respelled" in token else text[token.start : token.end].lower().replace("\n", " ¶")
    quotes = '"' * any(mark in text[after : token.start] for mark in "\"'“”‘’«»")
    return quotes + next((word for tag, word in STAND_FOR.items() if tag in token), typed)


def _one_hot(marks: list[list[int]]) -> Vectors:
    features = np.zeros((len(marks), len(FEATURES)), np.float32)
    for row, found in zip(features, marks, strict=True):
        row[found] = 1
    return features
