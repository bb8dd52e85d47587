"""Gives bare numbers the meaning that the words around them, or the question just asked, give them."""

from dataclasses import replace

from reservo_site.concierge.builtin.entities import entity_kind
from reservo_site.concierge.builtin.grammar.times import Clock
from reservo_site.concierge.builtin.phrase import PART_TAGS, Phrase
from reservo_site.concierge.builtin.state import State
from reservo_site.concierge.builtin.tokens import NOTHING, Token
from reservo_site.concierge.builtin.vocabulary import Tags

LONGEST_BARE_HOURS = 12


def _bare_number(token: Token) -> float | None:
    if "for_number" in token:
        return float(token["for_number"])
    if entity_kind(token) or token.any("days_count"):
        return None
    return token.tags.get("number", token.tags.get("decimal"))


def _as_length(number: float) -> Tags:
    return {"length": max(1, min(round(number * 60 if number <= LONGEST_BARE_HOURS else number), 100_000))}


def _as_start(number: float) -> Tags:
    return {"start": Clock(int(number) % 24), "lead": ""} if number <= 24 and number % 1 == 0 else {}


def with_numbers_read(phrase: Phrase, *, action: str, state: State) -> Phrase:
    """`state` is empty unless the phrase carries on the request in it."""
    tokens = list(phrase)
    for index, token in enumerate(tokens):
        number = _bare_number(token)
        if number and (tags := _meaning(number, index, phrase, action, state)):
            tokens[index] = Token(token.text, token.start, token.end, tags)
    return replace(phrase, tokens=tuple(tokens))


def _meaning(number: float, index: int, phrase: Phrase, action: str, state: State) -> Tags:
    token = phrase.tokens[index]
    before = phrase.tokens[index - 1] if index else NOTHING
    after = phrase.tokens[index + 1] if index + 1 < len(phrase) else NOTHING
    stands_alone = not (
        "word" in after and len(after.tags) == 1 and phrase[index + 1 : index + 2].words_beyond("glue", "filler")
    )
    is_pronoun = "weak_number" in token and len(phrase.words_beyond("filler") + phrase.tagged(*PART_TAGS)) > 0
    if is_pronoun or phrase[:index].closes_with("instead_of"):
        return {}
    known = state.focus[-1] if state.focus else None

    if action == "quote" and stands_alone and number <= LONGEST_BARE_HOURS:
        compares = phrase.tagged("length") and (before.any("or", "and", "pause") or after.any("or", "and", "pause"))
        if compares or (known and not phrase.tagged("length") and not before.any("the", "the_hour")):
            return _as_length(number)
    if state.stage == "asked" and known and stands_alone:
        if known.weekly and known.minutes and not (known.weeks or known.until):
            return {"weeks": int(number)}
        if "start" in state.missing and not phrase.tagged("start", "range") and _as_start(number):
            if "for_number" not in token or "room" not in state.missing:
                return _as_start(number)
        elif (
            "duration" in state.missing and not phrase.tagged("length", "range", "end") and "room" not in state.missing
        ):
            return _as_length(number)
        elif "booking" in state.missing:
            return _as_start(number)
        elif "room" in state.missing and number % 1 == 0 and state.missing != ["room", "duration"]:
            return {"head_count": int(number)}
    if "for_number" in token:
        wants_a_time = action in ("book", "move", "cancel") and not phrase.tagged("start", "range")
        is_a_time = stands_alone and wants_a_time and phrase.language == "en" and not (known and known.start)
        named = phrase.tagged("room") or action != "book" or (known and known.room)
        return (is_a_time and named and _as_start(number)) or {"head_count": int(number)}
    if action in ("book", "move") and stands_alone and not phrase.tagged("start", "range", "end"):
        if (
            known and state.is_open and not phrase.tagged("length") and number <= 24 and before.text != "las"
        ) or "length" in after:
            return _as_start(number)
    if action == "rooms" and number > 1 and number % 1 == 0 and stands_alone and not phrase.tagged("head_count"):
        return {"head_count": int(number)} if not before.any("the", "the_hour") else {}
    return {}


def choice_in(phrase: Phrase, count: int) -> int | None:
    """Which of `count` numbered choices the phrase picks, from 0."""
    if phrase.tagged("room", "start", "range", "length", "dated"):
        return None
    for index, token in enumerate(phrase):
        number = token.tags.get("ordinal")
        is_a_date = (
            "day" in token
            and token.text[-1].isalpha()
            and any(c.isdigit() for c in token.text)
            and phrase[:index].tagged("on")
        )
        bare = token.tags.get("number") if "weak_number" not in token or len(phrase) == 1 else None
        if number is None and bare and not phrase[index + 1 :].words_beyond("glue", "filler"):
            number = bare
        if number and number <= count and not is_a_date:
            return int(number) - 1
    if count and not phrase.entities:
        return count - 1 if phrase.says("latest") else 0 if phrase.says("upcoming") else None
    return None
