"""Whether a message is a plain yes or a plain no.

A yes writes, so it is never left to a classifier: every word of it must be one that is known to add nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import groupby

from reservo_site.common.text import listed
from reservo_site.concierge.builtin.examples import LANGUAGES
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.tokens import Token, respell, split_words
from reservo_site.concierge.builtin.vocabulary import vocabulary
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.settling import Assent
from reservo_site.concierge.dialogue.slots import Clock

SENSES = (
    *(
        "unsure",
        "condition",
        "no",
        "yes",
        "keep",
        "book",
        "move",
        "cancel",
        "edit",
        "wait",
        "leave_wait",
        "release",
        "alone",
        "thanks",
    ),
    *("holding", "booking", "room", "singular", "plural", "harmless"),
)
LONGEST_PHRASE = 6
BREAK, QUESTION, DETAIL, UNKNOWN = ",", "?", "#", "unknown"


def read_assent(message: Phrase, proposed: Sequence[Details]) -> Assent:
    actions: set[str] = {details.action or "book" for details in proposed}
    senses = _senses(_words(message, proposed), actions, message.language)
    if "alone" in senses and set(senses) <= {"alone", "thanks"}:
        return Assent.YES
    telling = _telling(senses, proposed, actions)
    found, agreeing = set(telling), {"yes", *actions}
    # "Yes, cancel it" is no plain yes to a cancellation and a booking together.
    names_only_some = bool(found & actions) and not actions <= found
    if found and found <= agreeing and not names_only_some:
        return Assent.YES
    opens_with_yes = bool(telling) and telling[0] in agreeing
    if _turns_down(found, actions, message) and not (opens_with_yes and UNKNOWN in found):  # "Yes, don't worry."
        return Assent.NO
    closes_with_yes = telling[-1:] == ["yes"] and found <= {"yes", UNKNOWN}  # "That's better, go ahead."
    return Assent.YES_AND if opens_with_yes or closes_with_yes else Assent.NEITHER


def _telling(senses: list[str], proposed: Sequence[Details], actions: set[str]) -> list[str]:
    """Less those that add nothing to these proposals. Beside others, the same words may."""
    is_several = len(proposed) > 1 or any(details.is_a_series for details in proposed)
    adds_nothing = {
        **dict.fromkeys(("harmless", "thanks", "alone"), True),
        "holding": "cancel" not in actions or "cancel" in senses,
        "booking": len(actions) == 1,
        "room": "move" not in actions,
        "singular": not is_several,
        "plural": is_several,
    }
    return [sense for sense in senses if not adds_nothing.get(sense)]


def _turns_down(found: set[str], actions: set[str], message: Phrase) -> bool:
    if found & {DETAIL, QUESTION, "unsure", "singular"}:
        return False
    # "Cancel it" turns a booking down, and "keep it" a move or a cancellation.
    cancels_it = "cancel" in found - actions and not message.says("mine")
    return "no" in found or cancels_it or ("keep" in found and "book" not in actions)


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
    # A phrase with several senses takes the first of these: "me sirve" is a yes, unless it is said of a cancellation.
    order = (*sorted(actions), *(["holding"] if "cancel" in actions else []), *SENSES)
    while index < len(words):
        sizes = range(min(LONGEST_PHRASE, len(words) - index), 0, -1)
        size = next((size for size in sizes if " ".join(words[index : index + size]) in phrases), 1)
        options = phrases.get(" ".join(words[index : index + size]))
        if options:
            senses.append(next(sense for sense in order if sense in options))
        elif words[index] != BREAK:
            senses.append(words[index] if words[index] in (QUESTION, DETAIL) else UNKNOWN)
        index += size
    return senses


def _words(message: Phrase, proposed: Sequence[Details]) -> list[str]:
    words = []
    for index, token in enumerate(message):
        if "dash" in token and token.start == message.at(index - 1).end:
            continue  # A hyphen, as in "uh-huh".
        if token.any("stop", "pause", "dash"):
            words.append(QUESTION if token.text == "?" or "opens_question" in token else BREAK)
        elif _counts_them(token, message.at(index - 1), proposed):
            continue
        elif not token.kind:
            typed = message.typed_for(token)
            is_another_tense = len(typed) > 4 and typed[-1] in "éóÉÓ"  # "Reservé" is not "reserve".
            words += [typed] if is_another_tense else [_as_meant(w.text, message.language) for w in split_words(typed)]
        elif not _repeats(token, message.at(index - 1), proposed):
            words.append(DETAIL)
    return words


def _counts_them(token: Token, before: Token, proposed: Sequence[Details]) -> bool:
    """As in "all three", "las dos" or "sí a las dos". After a comma or a "pero", "a las dos" is a time."""
    may_count = not token.any("at", "towards") or before.text == "si"
    is_bare_hour = "start" in token and may_count and token["start"] == Clock(len(proposed))
    return len(proposed) > 1 and (is_bare_hour or token.tags.get("number") == len(proposed))


def _as_meant(word: str, language: str) -> str:
    """Abbreviations, "siii" and slips in a long word are read. No yes rests on a guess at a short word or a tense."""
    for code in (language, *LANGUAGES):
        mended = respell(word, code)
        is_a_slip = len(word) > 6 and word[-2:] == mended[-2:]
        has_the_same_letters = sorted(word) == sorted(mended) or _undoubled(word) == _undoubled(mended)
        if mended != word and (word in vocabulary(code).spellings or has_the_same_letters or is_a_slip):
            return mended
        if word in vocabulary(code).own_words:
            break
    return word


def _undoubled(word: str) -> list[str]:
    return [letter for letter, _ in groupby(word)]


def _repeats(token: Token, before: Token, proposed: Sequence[Details]) -> bool:
    """Whether the entity only names what is already proposed, as in "yes, Focus at ten"."""
    if len(proposed) != 1 or proposed[0].is_a_series:
        return False
    if "day" in token:  # Only after another detail: "confirmo mañana" puts the answer off.
        return bool(before.kind) and token["day"].date == proposed[0].date and "repeats" not in token
    if "start" in token:
        return proposed[0].start in token["start"].readings
    return bool(token.tags.get("room", "") == proposed[0].room)
