"""A booking's title is the member's own text, so nothing inside it is read as a day, a time or an order."""

import re

from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.tokens import Token

QUOTED = re.compile(r"""(?<!\w)["“«'‘]\s*(\S.{0,199}?)\s*["”»'’](?!\w)""")
LONGEST_TITLE = 200
# An unquoted title stops at these, though it may hold a number or a month.
ENDINGS = ("stop", "pause", "day", "start", "range", "end", "length", "address", "head_count")


def with_title(phrase: Phrase) -> Phrase:
    if not phrase.says("title", "titling", "quoting"):
        return phrase
    start, end = _quoted(phrase) or (phrase.says("title", "titling") and _unquoted(phrase)) or (0, 0)
    inside = [token for token in phrase if start <= token.start < end]
    if not inside or (len(inside) == 1 and "room" in inside[0]):  # "The room called Focus."
        return phrase
    title = Token("title", start, end, {"title": phrase.message[start:end][:LONGEST_TITLE]})
    return phrase.of(title if token is inside[0] else token for token in phrase if token not in inside[1:])


def _quoted(phrase: Phrase) -> tuple[int, int] | None:
    found = [*QUOTED.finditer(phrase.message)]
    return found[-1].span(1) if found else None


def _unquoted(phrase: Phrase) -> tuple[int, int] | None:
    first = _opening(phrase)
    while first < len(phrase) and phrase.at(first).text in (":", "-", "="):
        first += 1
    last = first
    while last < len(phrase) and not _ends_it(phrase, last, is_first=last == first):
        last += 1
    while last > first and _dangles(phrase.at(last - 1)):
        last -= 1
    return (phrase.at(first).start, phrase.at(last - 1).end) if last > first else None


def _opening(phrase: Phrase) -> int:
    """Right after "call it", or after the "to" of "rename Thursday's booking to"."""
    named = [index for index, token in enumerate(phrase) if "title" in token.cues]
    if named and not phrase[named[-1] + 1 : named[-1] + 2].tagged("of", "to", "for", "on"):
        return named[-1] + 1
    verb = next(index for index, token in enumerate(phrase) if token.cues & {"title", "titling"})
    links = [
        i for i, t in enumerate(phrase) if i > verb and not t.kind and "names_as" in t and _may_open(phrase, i + 1)
    ]
    capitals = [
        i for i, t in enumerate(phrase) if i > verb and "capital" in t and not t.kind and "stop" not in phrase.at(i - 1)
    ]
    return links[0] + 1 if links else capitals[0] if capitals else len(phrase)


def _may_open(phrase: Phrase, index: int) -> bool:
    token = phrase.at(index)
    return "capital" in token or not (token.kind or token.any("the", "the_hour", "own") or "mine" in token.cues)


def _ends_it(phrase: Phrase, index: int, *, is_first: bool) -> bool:
    token, following = phrase.at(index), phrase.at(index + 1)
    is_a_name = phrase.typed_for(token)[:1].isupper() and "day" in token and (is_first or "capital" in following)
    goes_on = "and" in token and "capital" not in following
    opens_an_order = not is_first and "capital" not in token and bool(token.cues & {"invite", "cancel", "question"})
    return (token.any(*ENDINGS) and not is_a_name) or goes_on or opens_an_order or ("cancel" in token.cues and is_first)


def _dangles(token: Token) -> bool:
    return not token.kind and "capital" not in token and (token.is_a_mark or bool(token.cues & {"filler", "glue"}))
