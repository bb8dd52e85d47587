"""Times of day and ranges. Whether a bare hour is morning or afternoon is left to the dialogue."""

from typing import get_args

from reservo_site.concierge.builtin.grammar.patterns import Layer, Match
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.builtin.vocabulary import Tags
from reservo_site.concierge.dialogue.slots import Clock, PartOfDay

CLOCKS, HALVES, TIMES = Layer(), Layer(), Layer()

PARTS = "morning|afternoon|evening"
UNREAD: Tags = {"unread_time": True}

CLOCKS.fixed("midnight", clock=Clock(0), sure=True)
TIMES.fixed("prior|prior_of the|the_hour? lunch", bound=Clock(13))
TIMES.fixed("before_noon", bound=Clock(12, half="pm"))
TIMES.fixed("opening", start=None, opening=True)
TIMES.fixed("until the? closing", end=None, closing=True)


def _hour(token: Token) -> int:
    return 12 if "noon" in token else int(token["number"] if "number" in token else token["clock_hour"])


def _clock(token: Token, minute: int = 0, *, early_by: int = 0, sure: bool = True) -> Tags | None:
    hour = token["hm"][0] if "hm" in token else _hour(token)
    if hour > 24 or minute > 59:
        return UNREAD if "hm" in token else None
    half = "pm" if "noon" in token else ""
    tags: Tags = {"clock": Clock(hour % 24, minute, half, early_by, padded=token.text.startswith("0"))}
    return {**tags, "sure": True} if sure else {**token.tags, **tags}


def _minutes(token: Token) -> int:
    return 30 if "half" in token else 15 if "quarter" in token else int(token.tags.get("length") or token["number"])


@CLOCKS.rule("h:number|clock_hour|noon oclock?", "h:hm oclock|hour?")
def hour(match: Match) -> Tags | None:
    token = match["h"]
    number = token.tags.get("number", 0)
    is_military = len(token.text) in (3, 4) and "digits" in token and number % 100 % 5 == 0 and number % 100 < 60
    beside = match.before().any("at", "the_hour", "from", "to", "until", "dash", "day")
    if is_military and (beside or match.after().any("am", "pm", "dash", "to", "hour")) and 700 <= number < 2400:
        return {"clock": Clock(number // 100, number % 100, "am" if token.text[0] == "0" else ""), "sure": True}
    if is_military and match.after().any("am", "pm"):
        return {"clock": Clock(number // 100 % 24, number % 100), "sure": True}
    return _clock(token, token["hm"][1] if "hm" in token else 0, sure="number" not in token or "oclock" in match)


@CLOCKS.rule("h:number noon")
def twelve_noon(match: Match) -> Tags | None:
    return _clock(match["noon"]) if match.value("h", "number") == 12 else None


@CLOCKS.rule("h:number|clock_hour and article? m:half|quarter|number", "h:number dash? m:number")
def hour_then_minutes(match: Match) -> Tags | None:
    minutes, token = _minutes(match["m"]), match["m"]
    if "number" in token:
        in_words = "digits" not in token and "digits" not in match["h"]
        opens_a_range = "between" in match.before() or "between" in match.before(2)
        if "and" in match and (opens_a_range or not (in_words or "the_hour" in match.before()) or minutes % 5):
            return None
        if "and" not in match and (minutes % 5 or len(token.text) < 2 or ("dash" in match and not in_words)):
            return None
        if "and" not in match and minutes in (5, 10, 20) and match.after().any("dash", "to", "am", "pm", "until"):
            return None
    return _clock(match["h"], minutes)


@CLOCKS.rule("h:number minus article? m:quarter|number|length")
def hour_less_minutes(match: Match) -> Tags | None:
    return _clock(match["h"], early_by=_minutes(match["m"])) if _minutes(match["m"]) < 60 else None


@CLOCKS.rule("m:half h:number", "m:length from h:number")
@CLOCKS.rule("article? m:half|quarter|number|length past the_hour? h:number|noon|clock_hour")
def minutes_past(match: Match) -> Tags | None:
    if "from" in match and (match["m"]["length"] not in (15, 45) or "for" in match.before()):
        return None  # "for 30 minutes from 9" is a length and a start.
    return _clock(match["h"], _minutes(match["m"]))


@CLOCKS.rule("article? m:quarter|number|length before the_hour? h:number|noon")
def minutes_to(match: Match) -> Tags | None:
    token, minutes = match["m"], _minutes(match["m"])
    if "number" in token and (minutes != 15 or _hour(match["h"]) > 12 or match.before().any("from", "day")):
        return None  # "10 to 11" is a range.
    if "length" in token and (minutes != 15 or match["before"].any("for", "until", "of")):
        return None
    return _clock(match["h"], early_by=minutes)


@HALVES.rule(f"clock part:am|pm oclock|{PARTS}?", f"clock oclock? part:{PARTS}")
def with_half(match: Match) -> Tags | None:
    follows_a_preposition = match.before().any("at", "the_hour", "from", "to", "until", "for", "on")
    if "weak_number" in match["clock"] and not match["part"].any("am", "pm") and not follows_a_preposition:
        return None
    part = next(part for part in get_args(PartOfDay) if part in match["part"])
    return {"clock": match["clock"]["clock"].in_part(part), "sure": True}


def _is_a_noun(token: Token) -> bool:
    """As near as can be told: a word that the grammar has no use for."""
    return "word" in token and token.tags.keys() <= {"word", "capital", "room_word"}


@TIMES.rule("from:beyond|from the_hour? first:clock pause? and|but? to:prior the_hour? last:clock")
@TIMES.rule("between the_hour? first:clock kept:day? to:and|to|dash second:the_hour? last:clock hour?")
@TIMES.rule("for first:clock to:dash last:clock")
@TIMES.rule("from|at? the_hour? first:clock hour? kept:day? to|until|dash second:the_hour? last:clock hour?")
def time_range(match: Match) -> Tags | None:
    first, last = match["first"], match["last"]
    opened = "from" in match or "between" in match or "the_hour" in match or "sure" in first
    counts = "weak_number" in first or ("both" in match.before() and "digits" not in first)
    if not opened and ("second" in match or "kept" in match or counts):
        return None  # "Para 3 a las 4" and "all three to 4" are a count and a time.
    if "for" in match and "sure" not in first and "sure" not in last:
        return None  # "For 4-6" may count people.
    if "sure" not in last and match.after().any("day_unit", "people", "times"):
        return None
    if "kept" in match and "second" in match and "at" not in match["from"] and "until" not in match["to"]:
        return None  # "la de las 10 de mañana a las 4" moves a booking.
    return {"range": (first["clock"], last["clock"])}


@TIMES.rule("lead:at|from|until|to|on|for|past|beyond? the_hour? clock hour?", "lead:to|at|for|until the clock")
def single_time(match: Match) -> Tags | None:
    token, lead = match["clock"], match["lead"]
    if "sure" not in token:
        beside_a_day = match.before().any("day", "morning", "afternoon", "evening") or "day" in match.after()
        leads = lead.any("at", "until", "to", "beyond") or ("from" in lead and "of" not in lead)
        if lead.any("for") and "the_hour" not in match:
            return {"for_number": token["number"]} if "weak_number" not in token else None
        if not (leads or "the_hour" in match) and ("lead" in match or "weak_number" in token or not beside_a_day):
            return None
        if "the_hour" in match and ("things" in match.after() or ("lead" not in match and _is_a_noun(match.after()))):
            return None  # "las tres salas"
        is_described = _is_a_noun(match.after()) or "describing" in match.after()
        if "the_hour" not in match and "weak_number" in token and "to" in lead and is_described:
            return None  # "a una sala", "to one person", "to one with a view"
    marks = {"at": "at" in lead, "towards": lead.any("to", "for"), **{tag: tag in lead for tag in ("beyond", "from")}}
    return {"end" if "until" in lead else "start": token["clock"]} | {mark: True for mark in marks if marks[mark]}


@TIMES.rule("prior|deadline the_hour? clock")
def deadline(match: Match) -> Tags | None:
    """ "Before 11" leaves the start open."""
    is_a_time = "sure" in match["clock"] or "the_hour" in match or "deadline" not in match["prior"]
    return {"bound": match["clock"]["clock"]} if is_a_time and "weak_number" not in match["clock"] else None


@TIMES.rule("for number")
def for_a_number(match: Match) -> Tags | None:
    number = match.value("number")
    return {"for_number": number} if number > 24 and not 1900 < number < 2100 else None
