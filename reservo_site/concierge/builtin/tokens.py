"""From typed text to tokens that are folded, respelled and tagged from the vocabulary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from reservo_site.common.text import fold
from reservo_site.concierge.builtin.vocabulary import LANGUAGES, Tags, other_vocabularies, vocabulary

PIECES = re.compile(
    r"""(?P<address>(?<![\w.+-])[\w.+-]+@+[a-z.][\w@.-]*(?<![.-]) | (?<![\w.+-])[\w.+-]+@\d[\w-]*\.[a-z.]+[a-z])
      | (?P<fraction>(?:\d{1,3}\ ?)?[¼½¾])
      | (?P<iso>\d{4}[-/.]\d\d?[-/.]\d\d?(?!\d))
      | (?P<slashed>\d\d?/\d\d?(?:/\d{4}|/\d\d)?(?![\d:]) | \d\d?[-.]\d\d?[-.]20\d\d(?!\d) | \d\d?\.[134689](?=\.))
      | (?P<item>(?:(?<=\s)|^)\d\) | (?:^|(?<=\n))\ *(?:\d\.|[-•])(?=\ ))
      | (?P<hm>\d\d?[:h.]\d\d(?!\d)(?::00)?)
      | (?P<decimal>\d{1,6}[.,][257]5?(?!\d))
      | (?P<word2>2(?:day|moro|morrow) | 1(?::|-on-)1(?:['’]?s)?(?!\w))
      | (?P<ordinal>\d\d?(?:st|nd|rd|th|ro|ero|do|er|ra|da|o|°)(?![a-z]))
      | (?P<number>\d+)
      | (?P<meridiem>(?<![a-z])(?:[ap]\ ?\.\ ?|(?<=\d\ )[ap]\ )m(?![a-z])(?:\ ?\.)?
                   | (?<=\d)[ap](?![a-z\d])(?!\ (?:las?\ )?\d) | (?:(?<=\b12\ )|(?<=12:00\ ))m\.)
      | (?P<word>o["\ ]clock | [a-z]+(?:['’´`][a-z]+)*)
      | (?P<stop>[.!?¿¡;\n]+)
      | (?P<mark>[^\s\ufe0f\u200d\U0001f3fb-\U0001f3ff"'“”‘’«»_])""",
    re.VERBOSE | re.ASCII,
)
MARKS = {"/": "slash", "(": "pause opens", ")": "pause closes"} | dict.fromkeys("-–—~", "dash")
MARKS |= dict.fromkeys(",:+", "pause")
FRACTIONS = {"¼": 0.25, "½": 0.5, "¾": 0.75}
# The tags that make a token a value, in order of precedence.
KINDS = (
    *("room", "plan", "equipment", "extra", "head_count", "for_number", "length", "money", "address", "day", "weeks"),
    *("days_count", "period", "unread_day", "range", "start", "end", "bound", "unread_time", "all_day", "rhythm"),
)
LONGEST_PHRASE = 5


@dataclass(frozen=True, slots=True)
class Token:
    text: str  # Folded and respelled.
    start: int
    end: int
    tags: Tags = field(default_factory=dict)
    role: str = ""  # What it does in its message, once the network has said.
    kind: str = field(init=False)  # Of value, if it is one.

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", next((kind for kind in KINDS if kind in self.tags), ""))

    @property
    def is_a_mark(self) -> bool:
        return self.any("stop", "pause", "dash", "slash", "symbol")

    @property
    def is_plain(self) -> bool:
        return self.tags.keys() <= {"word", "capital", "respelled"}

    def __contains__(self, tag: str) -> bool:
        return tag in self.tags

    def __getitem__(self, tag: str) -> Any:
        return self.tags[tag]

    def only(self, *tags: str) -> Tags:
        return {tag: self.tags[tag] for tag in tags if tag in self.tags}

    def any(self, *tags: str) -> bool:
        return not self.tags.keys().isdisjoint(tags)


NOTHING = Token("", 0, 0)


def join(tokens: Sequence[Token], tags: Tags) -> Token:
    return Token(text_of(tokens), tokens[0].start, tokens[-1].end, tags)


def text_of(tokens: Sequence[Token]) -> str:
    return " ".join(token.text for token in tokens)


def split_words(text: str) -> list[Token]:
    """Tokens with their place in `text`, before any vocabulary is applied."""
    folded = "".join(c.lower() if c.isascii() or c in FRACTIONS else (fold(c) or " ")[0] for c in text)
    folded = folded if folded.count("*") == 1 else folded.replace("*", " ")  # One corrects, and a pair is emphasis.
    tokens = []
    for found in PIECES.finditer(folded):
        piece, tags = _read_piece(found.lastgroup or "", found[0], typed=text[found.start() : found.end()])
        if "word" in tags and text[found.start()].isupper():
            tags["capital"] = True
        tokens.append(Token(piece, found.start(), found.end(), tags))
    return tokens


def _read_piece(kind: str, piece: str, *, typed: str) -> tuple[str, Tags]:
    numbers = [int(digits[:12]) for digits in re.findall(r"[0-9]+", piece)]
    match kind:
        case "address":  # As typed, since folding would make another mailbox of "josé@".
            return piece, {kind: typed.lower()}
        case "fraction":
            return piece, {"decimal": sum(numbers) + FRACTIONS[piece[-1]]}
        case "iso" | "slashed":
            return piece, {kind: numbers}
        case "hm":
            return piece, {"hm": numbers[:2]} | ({"decimal": float(piece[:5])} if "." in piece[:3] else {})
        case "decimal":
            return piece, {"decimal": float(piece.replace(",", "."))}
        case "number" | "ordinal":
            return piece, {kind: numbers[0], "digits": True}
        case "meridiem":
            return "am" if piece[0] == "a" else "pm", {"word": True}
        case "word" | "word2":
            return re.sub(r"[^a-z12]", "", piece), {"word": True}
        case "stop" | "item":
            return ("?" if "?" in piece else "."), {"stop": True}
    return piece, dict.fromkeys(MARKS.get(piece, "symbol").split(), True)


def is_known(word: str) -> bool:
    return any(word in vocabulary(language).word_counts for language in LANGUAGES)


@cache
def _spelling_targets(language: str) -> list[str]:
    """The vocabulary's own words and the examples' common ones, commonest first, which settles ties."""
    words = vocabulary(language)
    return [w for w, count in words.word_counts.most_common() if len(w) >= 4 and (w in words.own_words or count >= 6)]


@lru_cache(maxsize=8192)
def respell(word: str, language: str) -> str:
    """Expand an abbreviation, or mend a slip of one letter (two in a long word) in a word that nobody knows."""
    words = vocabulary(language)
    if word in words.spellings:
        return words.spellings[word]
    if word in words.word_counts or len(word) > 20:
        return word
    if words.sound_of(word) in words.by_sound:
        return words.by_sound[words.sound_of(word)]
    if is_known(word):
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


def _respelled(token: Token, language: str) -> Token:
    text = respell(token.text, language)
    return token if text == token.text else Token(text, token.start, token.end, token.tags | {"respelled": token.text})


def tag_words(tokens: list[Token], language: str) -> list[Token]:
    """Respell the words, and join each phrase of the grammar into one tagged token."""
    tokens = [_respelled(token, language) if "word" in token else token for token in tokens]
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
