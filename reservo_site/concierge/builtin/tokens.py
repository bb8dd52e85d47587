"""Stage one: from typed text to tokens that are folded, respelled and tagged from the vocabulary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from reservo_site.common.text import fold
from reservo_site.concierge.builtin.vocabulary import Tags, other_vocabularies, vocabulary

PIECES = re.compile(
    r"""(?P<iso>\d{4}[-/]\d\d?[-/]\d\d?(?!\d))
      | (?P<slashed>\d\d?/\d\d?(?:/\d{4}|/\d\d)?(?![\d:]) | \d\d?[-.]\d\d?[-.]20\d\d(?!\d))
      | (?P<item>(?:(?<=\s)|^)\d\) | (?:^|(?<=\n))\ *(?:\d\.|[-*•])(?=\ ))
      | (?P<hm>\d\d?[:h.]\d\d(?!\d)(?::00)?)
      | (?P<decimal>\d{1,6}[.,][257]5?(?!\d))
      | (?P<word2>2(?:day|moro|morrow))
      | (?P<ordinal>\d\d?(?:st|nd|rd|th|ro|ero|do|er|ra|da|o|°)(?![a-z]))
      | (?P<number>\d+)
      | (?P<meridiem>(?<![a-z])[ap]\ ?\.\ ?m(?![a-z])(?:\ ?\.)? | (?<=\d)[ap](?![a-z\d])(?!\ (?:las?\ )?\d))
      | (?P<word>o["\ ]clock | [a-z]+(?:['’´`][a-z]+)*)
      | (?P<stop>[.!?¿¡;\n]+)
      | (?P<mark>[^\s\ufe0f\u200d\U0001f3fb-\U0001f3ff"'“”‘’«»*_])""",
    re.VERBOSE | re.ASCII,
)
MARKS = {"-": "dash", "–": "dash", "—": "dash", "/": "slash", **dict.fromkeys(",:()+", "pause")}
LONGEST_PHRASE = 4


@dataclass(frozen=True, slots=True)
class Token:
    text: str  # Folded and respelled.
    start: int
    end: int
    tags: Tags = field(default_factory=dict)

    def __contains__(self, tag: str) -> bool:
        return tag in self.tags

    def __getitem__(self, tag: str) -> Any:
        return self.tags[tag]

    def only(self, tag: str) -> Tags:
        return {tag: self.tags[tag]} if tag in self.tags else {}

    def any(self, *tags: str) -> bool:
        return any(tag in self.tags for tag in tags)


NOTHING = Token("", 0, 0)


def join(tokens: Sequence[Token], tags: Tags) -> Token:
    return Token(" ".join(token.text for token in tokens), tokens[0].start, tokens[-1].end, tags)


def text_of(tokens: Sequence[Token]) -> str:
    return " ".join(token.text for token in tokens)


def split_words(text: str) -> list[Token]:
    """Tokens with their place in `text`, before any vocabulary is applied."""
    folded = "".join(c.lower() if c.isascii() else (fold(c) or " ")[0] for c in text)
    tokens = []
    for found in PIECES.finditer(folded):
        piece, tags = _read_piece(found.lastgroup or "", found[0])
        if "word" in tags and text[found.start()].isupper():
            tags["capital"] = True
        tokens.append(Token(piece, found.start(), found.end(), tags))
    return tokens


def _read_piece(kind: str, piece: str) -> tuple[str, Tags]:
    numbers = [int(digits[:12]) for digits in re.findall(r"[0-9]+", piece)]
    match kind:
        case "iso" | "slashed":
            return piece, {kind: numbers}
        case "hm":
            return piece, {"hm": numbers[:2]} | ({"decimal": float(piece[:5])} if "." in piece[:3] else {})
        case "decimal":
            return piece, {"decimal": float(piece.replace(",", "."))}
        case "number" | "ordinal":
            return piece, {kind: numbers[0], "digits": True}
        case "meridiem":
            return f"{piece[0]}m", {"word": True}
        case "word" | "word2":
            return re.sub(r"[^a-z2]", "", piece), {"word": True}
        case "stop" | "item":
            return ("?" if "?" in piece else "."), {"stop": True} | ({"opens_question": True} if "¿" in piece else {})
    return piece, {MARKS.get(piece, "symbol"): True}


def is_known(word: str, language: str) -> bool:
    return any(word in words.word_counts for words in (vocabulary(language), *other_vocabularies(language)))


@cache
def _spelling_targets(language: str) -> list[str]:
    """The vocabulary's own words and the examples' common ones, commonest first, which settles ties."""
    words = vocabulary(language)
    return [w for w, count in words.word_counts.most_common() if len(w) >= 4 and (w in words.own_words or count >= 6)]


@lru_cache(maxsize=4096)
def respell(word: str, language: str) -> str:
    """Expand an abbreviation, or mend a slip of one letter (two in a long word) in a word that nobody knows."""
    words = vocabulary(language)
    if word in words.spellings:
        return words.spellings[word]
    if is_known(word, language) or len(word) > 20:
        return word
    for shorter in (re.sub(r"(.)\1{2,}", r"\1\1", word), re.sub(r"(.)\1+", r"\1", word)):
        if shorter != word and (shorter in words.word_counts or shorter in words.spellings):
            return words.spellings.get(shorter, shorter)
    for other in other_vocabularies(language):
        if word in other.spellings:
            return other.spellings[word]
    if len(word) < 4:
        return word
    near = process.extract(word, _spelling_targets(language), scorer=OSA.distance, score_cutoff=1 + (len(word) > 8))
    for candidate, _distance, _index in near:
        # A short word that differs by one letter is usually another word, unless it lost or swapped one.
        if candidate[0] == word[0] and (len(word) > 4 or len(candidate) > 4 or sorted(word) == sorted(candidate)):
            return str(candidate)
    return word


def tag_words(tokens: list[Token], language: str) -> list[Token]:
    """Respell the words, and join each phrase of the grammar into one tagged token."""
    tokens = [Token(respell(t.text, language), t.start, t.end, t.tags) if "word" in t else t for t in tokens]
    own, tagged, index = vocabulary(language), [], 0
    while index < len(tokens):
        for size in range(min(LONGEST_PHRASE, len(tokens) - index), 0, -1):
            run = tokens[index : index + size]
            tags = own.phrases.get(text_of(run)) if run[0].any("word", "symbol") else None
            if tags:
                break
        if not tags and "word" in run[0] and run[0].text not in own.word_counts:
            # Members mix languages: "book Focus mañana".
            tags = next((o.phrases[run[0].text] for o in other_vocabularies(language) if run[0].text in o.phrases), {})
        tagged.append(join(run, {**run[0].tags, **(tags or {})}))
        index += size
    return tagged
