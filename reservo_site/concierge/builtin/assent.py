"""Whether a message is a plain yes or a plain no.

A yes writes, so it is never left to a classifier: every word of it must be one that is known to add nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache

from reservo_site.common.text import listed
from reservo_site.concierge.builtin.entities import entity_kind
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.tokens import Token, respell, split_words
from reservo_site.concierge.builtin.vocabulary import LANGUAGES, vocabulary
from reservo_site.concierge.details import Details

ACTIONS = {"book", "move", "cancel"}
LONGEST_PHRASE = 6
BREAK, QUESTION, DETAIL, UNKNOWN = ",", "?", "#", "unknown"


class Assent(Enum):
    YES = auto()
    YES_AND = auto()  # A yes with a change, a question, a condition or anything not understood.
    NO = auto()  # The words of a no; the caller checks that they ask for nothing else.
    NEITHER = auto()


def read_assent(message: Phrase, proposed: Sequence[Details]) -> Assent:
    actions: set[str] = {details.action or "book" for details in proposed}
    senses = _senses(_words(message, proposed), actions, message.language)
    # "Just that one" adds nothing to a single booking, and takes a great deal from several.
    is_several = len(proposed) > 1 or any(details.weeks for details in proposed)
    senses = [sense if sense != "singular" else DETAIL if is_several else "harmless" for sense in senses]
    telling = [sense for sense in senses if sense != "harmless"]
    found = set(telling)
    if "unsure" in found:
        return Assent.NEITHER
    # "Yes, cancel it" is no plain yes to a cancellation and a booking together.
    names_only_some = bool(found & actions) and not actions <= found
    agreeing = {"yes", *actions}
    if (found and found <= agreeing | {"plea"} and not names_only_some) and (found & agreeing or senses == ["plea"]):
        return Assent.YES
    # "Cancel it" turns a booking down, and "keep it" a move or a cancellation.
    turns_down = "no" in found or ("keep" in found and "book" not in actions)
    turns_down |= "cancel" in found - actions and not message.says("mine")
    opens_with_yes = bool(telling) and telling[0] in agreeing
    if turns_down and not found & {DETAIL, QUESTION} and not (opens_with_yes and found >= {"condition", UNKNOWN}):
        return Assent.NO
    return Assent.YES_AND if opens_with_yes else Assent.NEITHER


@cache
def _phrases(language: str) -> dict[str, set[str]]:
    """Members say yes in either language, whatever the rest is in. Their own wins where the two differ."""
    phrases: dict[str, set[str]] = {}
    for code in sorted(LANGUAGES, key=lambda code: code == language):
        own = defaultdict(set)
        for sense, entries in vocabulary(code).data["assent"].items():
            for phrase in listed(entries):
                own[phrase].add(sense)
        phrases |= own
    return phrases


def _senses(words: list[str], actions: set[str], language: str) -> list[str]:
    """The sense of each longest known phrase, so that "no problem" is a yes and "I'm good" a no."""
    phrases, senses, index = _phrases(language), [], 0
    while index < len(words):
        sizes = range(min(LONGEST_PHRASE, len(words) - index), 0, -1)
        size = next((size for size in sizes if " ".join(words[index : index + size]) in phrases), 1)
        options = phrases.get(" ".join(words[index : index + size]))
        if options:
            order = (*actions, "unsure", "condition", "no", "yes", "keep", *ACTIONS, "plea", "singular", "harmless")
            senses.append(next(sense for sense in order if sense in options))
        elif words[index] != BREAK:
            senses.append(words[index] if words[index] in (QUESTION, DETAIL) else UNKNOWN)
        index += size
    return senses


def _words(message: Phrase, proposed: Sequence[Details]) -> list[str]:
    words = []
    for index, token in enumerate(message):
        if token.any("stop", "pause", "dash"):
            words.append(QUESTION if token.text == "?" or "opens_question" in token else BREAK)
        elif not entity_kind(token) or (len(proposed) > 1 and token.text in _phrases(message.language)):  # "las dos"
            words += [_as_meant(word.text, message.language) for word in split_words(message.typed_for(token))]
        elif not _repeats(token, message.at(index - 1), proposed):
            words.append(DETAIL)
    return words


def _as_meant(word: str, language: str) -> str:
    """Abbreviations and "siii" are read, but a guess at a short word is not: no yes may rest on one."""
    for code in (language, *LANGUAGES):
        mended = respell(word, code)
        if mended != word and (word in vocabulary(code).spellings or set(mended) == set(word) or len(word) > 6):
            return mended
        if word in vocabulary(code).own_words:
            break
    return word


def _repeats(token: Token, before: Token, proposed: Sequence[Details]) -> bool:
    """Whether the entity only names what is already proposed, as in "yes, Focus at ten"."""
    if len(proposed) != 1 or proposed[0].weeks:
        return False
    if "day" in token:  # Only after another detail: "confirmo mañana" puts the answer off.
        return bool(entity_kind(before)) and token["day"].date == proposed[0].date and "repeats" not in token
    if "start" in token:
        return proposed[0].start in token["start"].readings
    return bool(token.tags.get("room", "") == proposed[0].room)
