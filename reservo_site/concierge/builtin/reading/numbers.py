"""Gives bare numbers the meaning that the words around them, or the question just asked, give them."""

from dataclasses import replace

from reservo_site.concierge.builtin.phrase import TIME_TAGS, Phrase
from reservo_site.concierge.builtin.tokens import NOTHING, Token
from reservo_site.concierge.builtin.vocabulary import Tags
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.slots import Clock
from reservo_site.concierge.dialogue.state import State

LONGEST_BARE_HOURS = 12


def with_numbers_read(phrase: Phrase, *, action: str, state: State) -> Phrase:
    """`state` is empty unless the phrase carries on the request in it."""
    tokens = list(phrase)
    for index, token in enumerate(tokens):
        if (
            action == "quote"
            and state.focus
            and ("towards" in token or token.text.startswith("about "))
            and "start" in token
            and token.text.count(" ") == 1
        ):
            tokens[index] = replace(token, tags=_as_length(token["start"].hour))  # "Cut it to four."
        elif _corrects_the_end(token, phrase[:index]):
            tokens[index] = replace(token, tags={"end": token["start"]})
        elif action != "move" and "both" in token.cues and "at" not in token and len(phrase.tagged(*TIME_TAGS)) > 1:
            tokens[index] = replace(token, tags={})  # "Las dos de 4 a 6" is "both".
        elif token.tags.get("unit_days") == 1 and action != "book" and phrase[:index].closes_with("several"):
            tokens[index] = replace(token, tags={"number": token["days_count"]})  # "All three days."
        elif number := _bare_number(phrase, index):
            as_an_answer = _stands_alone(phrase, index) and _as_an_answer(number, token, phrase, state)
            tokens[index] = replace(
                token, tags=as_an_answer or _by_its_place(number, index, phrase, action, state) or token.tags
            )
    return phrase.of(tokens)


def option_in(phrase: Phrase, count: int, *, are_numbered: bool) -> tuple[int, Phrase] | None:
    """Which of `count` options the phrase picks, from 0, and the phrase without the words that pick it."""
    if not count or phrase.tagged("dated", "range"):
        return None
    for index, token in enumerate(phrase):
        is_a_date = "day" in token and "on" in phrase.at(index - 1)  # "on the 2nd"
        is_bare = are_numbered and not (phrase.entities or phrase[index + 1 :].own_words)
        number = token.tags.get("ordinal") or (is_bare and _bare_number(phrase, index))
        if "last" in token and not phrase.entities:
            number = count
        if number and 0 < number <= count and not is_a_date:
            return int(number) - 1, phrase[:index] + phrase[index + 1 :].where(lambda other: "weak_number" not in other)
    if not phrase.entities and phrase.says("later", "earlier") and count == 2:
        return int(phrase.says("later")), phrase[:0]
    return None


def _bare_number(phrase: Phrase, index: int) -> float | None:
    token = phrase.at(index)
    if "for_number" in token:
        return float(token["for_number"])
    is_a_pronoun = (
        "weak_number" in token
        and any(t.any("word", "day", "room") for t in phrase if t is not token)
        and (phrase[index + 1 :].own_words or "length" not in _as_a_correction(1, phrase[:index], token))
    )
    if token.kind or is_a_pronoun or phrase[:index].closes_with("instead_of"):
        return None
    return token.tags.get("number") or token.tags.get("decimal")


def _stands_alone(phrase: Phrase, index: int) -> bool:
    """False for the 4 of "4 candidates"."""
    after = phrase[index + 1 : index + 2]
    return not (after.own_words and after.at(0).tags.keys() <= {"word", "capital"})


def _as_length(number: float) -> Tags:
    return {"length": max(1, min(round(number * 60 if number <= LONGEST_BARE_HOURS else number), 100_000))}


def _as_start(number: float) -> Tags:
    return {"start": Clock(int(number) % 24)} if number <= 24 and number % 1 == 0 else {}


def _as_head_count(number: float) -> Tags:
    return {"head_count": min(int(number), 10**6)} if number % 1 == 0 else {}


def _as_an_answer(number: float, token: Token, phrase: Phrase, state: State) -> Tags:
    if state.stage != "asked":
        return {}
    missing = state.missing
    if "count" in missing:
        return {"weeks": min(int(number), 1000) or 1}
    if missing == ["people"] or ("people" in missing and "for_number" in token):
        return _as_head_count(number)
    if "room" in missing and ("for_number" in token or missing == ["room"]):
        return _as_head_count(number)
    if "booking" in missing or ("start" in missing and not phrase.tagged("start", "range")):
        return _as_start(number)
    if "duration" in missing and not phrase.tagged("length", "range", "end"):
        return _as_length(number)
    return {}


def _corrects_the_end(token: Token, before: Phrase) -> bool:
    """As in "from 1 to 3, er, to 4"."""
    follows_a_range = "range" in next(reversed(before.entities), NOTHING) and not before.says("move")
    is_until = "start" in token and "towards" in token and "at" not in token
    return is_until and follows_a_range and before[-2:].says("correction")


def _as_a_correction(number: float, before: Phrase, token: Token) -> Tags:
    """Of the value before it: "at 2, sorry, 3", "five weeks, no, three"."""
    last = next(reversed(before.entities), NOTHING)
    since = before.where(lambda other: other.start >= last.end)
    if not since.says("correction", "otherwise") or since.own_words[1:] or ("at" in last and "for_number" in token):
        return {}
    if "weeks" in last:
        return last.tags | dict.fromkeys(last.tags.keys() & {"weeks", "days_count", "occurrences"}, int(number) or 1)
    readers = {"start": _as_start, "length": _as_length, "head_count": _as_head_count, "for_number": _as_head_count}
    return readers[last.kind](number) if last.kind in readers else {}


def _by_its_place(number: float, index: int, phrase: Phrase, action: str, state: State) -> Tags:
    before, token, after = (phrase.at(index + offset) for offset in (-1, 0, 1))
    known = state.focus[-1] if state.focus else Details()
    alone = _stands_alone(phrase, index) and not before.any("the", "the_hour")
    if phrase[:index].where(lambda other: "to" not in other and "of" not in other).closes_with("budget") and alone:
        return {"money": round(number * 100)}
    has_no_time, sets_a_time = not phrase.tagged("start", "range", "end"), action in ("book", "move", "again", "wait")
    if action == "quote" and alone and number <= LONGEST_BARE_HOURS:
        # "For 2 hours and for 3", and "what about 4?" after a quote.
        is_in_a_list = before.any("or", "and", "pause") or after.any("or", "and", "pause")
        if is_in_a_list if phrase.tagged("length") else bool(state.focus):
            return _as_length(number)
    if alone and (corrected := _as_a_correction(number, phrase[:index], token)):
        return corrected
    if after.any("or", "dash", "to") and "length" in phrase.at(index + 2) and sets_a_time:
        return {"open_length": True}  # "For 2 or 3 hours."
    if "for_number" in token:
        # "Book Focus for 3" gives a time where nothing else does, in a language that has no "las" to tell by.
        names_the_room = phrase.tagged("room") or known.room or action != "book"
        may_be_a_time = (sets_a_time or action == "cancel") and "time_too" in token and has_no_time and not known.start
        return (alone and may_be_a_time and names_the_room and _as_start(number)) or _as_head_count(number)
    if sets_a_time and alone and has_no_time:
        return (
            _as_start(number)
            if "length" in after
            or ((state.is_open or action == "move") and not (phrase.tagged("length") or phrase.says("several")))
            else {}
        )
    return _as_head_count(number) if action == "rooms" and alone and not phrase.tagged("head_count") else {}
