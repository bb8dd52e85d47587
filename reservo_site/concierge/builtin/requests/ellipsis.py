"""Gives bare numbers the meaning that the words around them, or the question just asked, give them."""

from dataclasses import replace

from reservo_site.concierge.builtin.entities import entity_kind
from reservo_site.concierge.builtin.grammar.times import Clock
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.builtin.vocabulary import Tags
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.state import State

LONGEST_BARE_HOURS = 12


def with_numbers_read(phrase: Phrase, *, action: str, state: State) -> Phrase:
    """`state` is empty unless the phrase carries on the request in it."""
    tokens = list(phrase)
    for index, token in enumerate(tokens):
        if action == "quote" and state.focus and "towards" in token and "start" in token and token.text.count(" ") == 1:
            tokens[index] = replace(token, tags=_as_length(token["start"].hour))  # "Cut it to four."
        elif number := _bare_number(phrase, index):
            alone = _stands_alone(phrase, index)
            tags = (alone and _as_an_answer(number, token, phrase, state)) or _by_its_place(
                number, index, phrase, action, state
            )
            tokens[index] = replace(token, tags=tags or token.tags)
    return replace(phrase, tokens=tuple(tokens))


def choice_in(phrase: Phrase, count: int) -> int | None:
    """Which of `count` numbered choices the phrase picks, from 0."""
    if phrase.tagged("room", "start", "range", "length", "dated"):
        return None
    for index, token in enumerate(phrase):
        is_a_date = "day" in token and "on" in phrase.at(index - 1)  # "on the 2nd"
        is_last = not phrase[index + 1 :].words_beyond("glue", "filler")
        number = token.tags.get("ordinal") or (is_last and "for_number" not in token and _bare_number(phrase, index))
        if number and number <= count and not is_a_date:
            return int(number) - 1
    if count and not phrase.entities:
        return count - 1 if phrase.says("latest") else 0 if phrase.says("upcoming") else None
    return None


def without_the_choice(phrase: Phrase) -> Phrase:
    return phrase.where(lambda token: not token.any("ordinal", "number"))


def _bare_number(phrase: Phrase, index: int) -> float | None:
    token = phrase.at(index)
    if "for_number" in token:
        return float(token["for_number"])
    is_a_pronoun = "weak_number" in token and any(
        other.any("word", "day", "room") for other in phrase if other is not token
    )
    if entity_kind(token) or is_a_pronoun or phrase[:index].closes_with("instead_of"):
        return None
    return token.tags.get("number") or token.tags.get("decimal")


def _stands_alone(phrase: Phrase, index: int) -> bool:
    """False for the 4 of "4 candidates"."""
    after = phrase[index + 1 : index + 2]
    return not (after.words_beyond("glue", "filler") and after.at(0).tags.keys() <= {"word", "capital"})


def _as_length(number: float) -> Tags:
    return {"length": max(1, min(round(number * 60 if number <= LONGEST_BARE_HOURS else number), 100_000))}


def _as_start(number: float) -> Tags:
    return {"start": Clock(int(number) % 24)} if number <= 24 and number % 1 == 0 else {}


def _as_head_count(number: float) -> Tags:
    return {"head_count": int(number)} if number % 1 == 0 and number < 10_000 else {}


def _as_an_answer(number: float, token: Token, phrase: Phrase, state: State) -> Tags:
    if state.stage != "asked":
        return {}
    known, missing = state.focus[-1], state.missing
    if known.weekly and known.minutes and not (known.weeks or known.until):
        return {"weeks": min(int(number), 1000) or 1}
    if "room" in missing and ("for_number" in token or missing == ["room"]):
        return _as_head_count(number)
    if "booking" in missing or ("start" in missing and not phrase.tagged("start", "range")):
        return _as_start(number)
    if "duration" in missing and not phrase.tagged("length", "range", "end"):
        return _as_length(number)
    return {}


def _by_its_place(number: float, index: int, phrase: Phrase, action: str, state: State) -> Tags:
    before, token, after = (phrase.at(index + offset) for offset in (-1, 0, 1))
    known = state.focus[-1] if state.focus else Details()
    alone = _stands_alone(phrase, index) and not before.any("the", "the_hour")
    has_no_time = not phrase.tagged("start", "range", "end")
    if action == "quote" and alone and number <= LONGEST_BARE_HOURS:
        # "For 2 hours and for 3", and "what about 4?" after a quote.
        is_in_a_list = before.any("or", "and", "pause") or after.any("or", "and", "pause")
        if is_in_a_list if phrase.tagged("length") else bool(state.focus):
            return _as_length(number)
    if after.any("or", "dash", "to") and "length" in phrase.at(index + 2) and action in ("book", "move"):
        return {**_as_length(number), "open_length": True}  # "For 2 or 3 hours."
    if "for_number" in token:
        # "Book Focus for 3" gives a time where nothing else does, in a language that has no "las" to tell by.
        names_the_room = phrase.tagged("room") or known.room or action != "book"
        may_be_a_time = action in ("book", "move", "cancel") and "time_too" in token and has_no_time and not known.start
        return (alone and may_be_a_time and names_the_room and _as_start(number)) or _as_head_count(number)
    if action in ("book", "move") and alone and has_no_time:
        return _as_start(number) if "length" in after or (state.is_open and not phrase.tagged("length")) else {}
    return _as_head_count(number) if action == "rooms" and alone and not phrase.tagged("head_count") else {}
