"""Whether a message is a plain yes or a plain no.

A yes writes, so it is never left to a classifier: every word of it must be one that is known to add nothing.
"""

from collections.abc import Sequence
from enum import Enum, auto

from reservo_site.concierge.builtin.entities import entity_kind
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.tokens import Token, respell, split_words
from reservo_site.concierge.builtin.vocabulary import LANGUAGES, vocabulary
from reservo_site.concierge.details import Details

ACTIONS = ("book", "move", "cancel")


class Assent(Enum):
    YES = auto()
    YES_AND = auto()  # A yes with a change, a question, a condition or anything not understood.
    NO = auto()  # The words of a no; the caller checks that they ask for nothing else.
    NEITHER = auto()


def _without(text: str, *names: str, leaving: str = " ") -> str:
    """Members say yes in either language, whatever the rest is in."""
    for name in names:
        for language in LANGUAGES:
            text = vocabulary(language).assent[name].sub(leaving, text)
    return text


def _has(text: str, *names: str) -> bool:
    return _without(text, *names) != text


def _repeats(token: Token, proposed: Sequence[Details]) -> bool:
    """Whether the entity only names what is already proposed, as in "yes, Focus at ten"."""
    start = token.tags.get("start") or token.tags.get("range", [None])[0]
    return len(proposed) == 1 and (
        token.tags.get("room", "") == proposed[0].room
        or ("day" in token and token["day"].date == proposed[0].date and token.tags.keys() <= {"day", "dated"})
        or ("start" in token and proposed[0].start in start.readings)
    )


def _plain_words(message: Phrase, proposed: Sequence[Details]) -> str:
    words = []
    for token in message:
        if token.text == "?":
            words.append("?")
        elif entity_kind(token):
            words.append("" if _repeats(token, proposed) else "#" if token.text not in ("las dos", "the two") else token.text)
        elif "word" in token or not token.any("stop", "pause", "dash"):
            # As typed, less abbreviations: a respelled word is a guess, and a yes must not rest on one.
            typed = [piece.text for piece in split_words(message.message[token.start : token.end])]
            words += [_expanded(word, message.language) for word in typed]
    return " ".join(filter(None, words))


def _expanded(word: str, language: str) -> str:
    for code in (language, *LANGUAGES):
        mended = respell(word, code)
        is_stretched = set(mended) == set(word)  # "siii", "yesss", "ye s" swapped
        if mended != word and (word in vocabulary(code).spellings or is_stretched or len(word) > 6):
            return mended
        if word in vocabulary(code).own_words:
            break
    return word


def read_assent(message: Phrase, proposed: Sequence[Details]) -> Assent:
    text = _plain_words(message, proposed)
    actions = {details.action or "book" for details in proposed} or {"book"}
    if _has(text, "unsure"):
        return Assent.NEITHER
    named = {action for action in ACTIONS if _has(text, action)}
    keeps_it = "book" not in actions and _has(text, "keep")
    # "Cancel it" agrees to cancelling, and turns down a booking.
    turns_down = keeps_it or ("cancel" in named and "cancel" not in actions and not message.says("mine"))
    marked = _without(text, *actions, "yes", leaving=" + ")
    says_no = _has(marked, "no") or _has(_without(text, *actions), "no") and not _has(text, "yes")
    says_no = says_no or any(_has(phrase, "no") and " " in phrase for phrase in _no_phrases(text, actions))

    if not (says_no or turns_down):
        rest = _without(marked, "harmless").replace("+", "").split()
        covers_all = not named & actions or actions <= named
        if not rest and ("+" in marked or text in _pleas()) and covers_all and not _is_conditional(text):
            return Assent.YES
    opens_with_yes = _without(marked, "harmless").lstrip().startswith("+")
    if (says_no or turns_down) and "#" not in text and "?" not in text:
        return Assent.YES_AND if opens_with_yes and message.says("but") and not turns_down else Assent.NO
    return Assent.YES_AND if opens_with_yes or ("+" in marked and not says_no and len(text.split()) <= 6) else Assent.NEITHER


def _no_phrases(text: str, actions: set[str]) -> list[str]:
    """Ways of saying no that hold a word for yes, such as "I'm good"."""
    text = _without(text, *actions)
    return [found[0] for language in LANGUAGES for found in vocabulary(language).assent["no"].finditer(text)]


def _is_conditional(text: str) -> bool:
    """Without its accent, the Spanish "yes" is also "if": "vale, si queda bien"."""
    words = text.split()
    return any(word == "si" and 0 < index < len(words) - 2 and words[index - 1] != "que" and words[index + 1] in ("es", "esta", "queda", "te", "le", "lo") for index, word in enumerate(words))


def _pleas() -> set[str]:
    return {"please", "por favor", "porfavor"}
