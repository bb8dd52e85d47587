"""Which of the member's bookings are meant."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

from reservo_site.bookings.which_bookings import ONWARDS, Description, Selection
from reservo_site.concierge.builtin.meaning.asks import Ask, runs_of
from reservo_site.concierge.builtin.meaning.values import PARTS, clock_in, is_a_link, number_in, plain_role
from reservo_site.concierge.builtin.meaning.variants import variants_of
from reservo_site.concierge.builtin.tokens import NOTHING, Token
from reservo_site.concierge.dialogue.slots import Clock

HOURS = {"morning": range(14), "afternoon": range(12, 24), "evening": range(16, 24), "lunch": range(12, 16)}
LAST_PLACE = 12  # "The twentieth" is a date.
MOST_PLACES = 400


def selection_in(ask: Ask) -> tuple[Selection | None, list[Token]]:
    """None if it says nothing of which. With the values that it could not use."""
    counted = [
        replace(t, role=a.role) if a.any("ordinal", "last") and "weeks" in t and not t.role else t
        for a, t in pairwise([NOTHING, *ask.tokens])
    ]
    picked = [*runs_of(counted, "pick"), *runs_of(counted, "option")]
    excepted = runs_of(ask.tokens, "not")
    bounds = ask.having("from", "until")
    if not (picked or excepted or bounds or ask.flags & {"all", "series"}):
        return None, []
    # "All my three Monday bookings" are those of each week, and "everything on Monday" is one day's.
    before = [one for one, day in pairwise(ask.tokens) if day.role == "pick" and "day" in day and "all" in ask.flags]
    counting = [token for token in before if _count_in(token) and token.text.isalpha()]
    runs = ([token for token in run if token not in counting] for run in sorted(picked, key=lambda run: run[0].start))
    wanted = _descriptions([*runs], _within(bounds))
    unwanted = tuple(one for run in excepted for one in _descriptions([run], Description()))
    words = [token for run in picked for token in run]
    is_several = bool(ask.flags & {"all", "series"} or bounds or (excepted and not picked))
    counts = [int(count) for token in words if is_several and token.role != "option" and (count := _count_in(token))]
    # Of "all the Monday meetings", one day's could not all start at once, and "the Monday ones" are a known set.
    nouns = [noun for day, noun in pairwise(ask.tokens) if day in words and "day" in day and day.text[-1] != "s"]
    is_weekly = any("own" in token for token in before) or any("repeats" in token for token in words) or bool(counting)
    is_weekly |= "all" in ask.flags and any("ones" in n or bool("plural" in n and ask.having("start")) for n in nouns)
    is_weekly |= "series" in ask.flags or all(one.first or one.last for one in wanted) or bool(wanted[0].places)
    is_weekly |= any(one.days or one.day_number or one.first or one.places for one in unwanted)  # One week is spared.
    is_several |= any("dated_span" in token for token in words)
    stated = None if wanted[0].places or excepted else next(iter(counts), None)
    selection = Selection(wanted, unwanted, is_several, is_weekly, series="series" in ask.flags, count=stated)
    unread = ["unread_day", "unread_time"] + ["day_unit"] * (not any(token.any("day", "period") for token in words))
    dates = [token["day"].date for token in words if "day" in token and token.any("dated", "day_number")]
    at_odds = [token for token in words if dates and "repeats" in token and not any(map(token["day"].fits, dates))]
    return selection, at_odds + [token for token in ask.having("pick", "not") if token.any(*unread)]


def places_in(run: Sequence[Token]) -> tuple[int, ...]:
    """Of "the second", "the last", "my next one", "the first two", "las dos últimas" and "1 and 3"."""
    places: list[int] = []
    for index, token in enumerate(run):
        count = min(max(1, *map(_count_in, run[max(index - 1, 0) : index + 2])), MOST_PLACES)
        if token.any("topmost", "middle"):
            places.append(int("middle" in token))
        elif token.any("last", "bottommost"):
            places += range(-count, 0)
        elif "next" in token or ("repeats" in token and "weeks" in token):  # "My next two Thursdays."
            places += range(min(token.tags.get("weeks", count), MOST_PLACES))
        elif _is_a_place(token):
            places += range(count) if token["ordinal"] == 1 else [token["ordinal"] - (token["ordinal"] > 0)]
    numbers = [number_in(t) for t in run if _is_a_number(t) and (len(run) == 1 or "weak_number" not in t)]
    return tuple(places or (int(number) - 1 for number in numbers if number))


def _is_a_number(token: Token) -> bool:
    """Of a list, as in "cancel 2" and "keep 2"."""
    is_a_digit = "digits" in token and not token.kind and token.tags.get("number", 8) < 8
    return token.role == "option" or (token.role == "not" and is_a_digit)


def _is_a_place(token: Token) -> bool:
    """ "The first" is a place in a row, and "the 1st" a date."""
    is_a_date = ("digits" in token or token.tags.get("ordinal", 0) > 4) and "day" in token and token.role != "option"
    return "ordinal" in token and not is_a_date and token["ordinal"] <= LAST_PLACE


def _count_in(token: Token) -> int:
    """The Spanish "las dos" is a time to the grammar, where no "a" or "de" comes before it."""
    may_count = not token.any("at", "towards", "from", "day", "ordinal", "head_count", "weak_number", "end")
    may_count |= token.role == "option" and not token.any("ordinal", "weak_number")  # "A las dos primeras."
    return int(number_in(token) or 0) if may_count else 0


def _within(bounds: list[Token]) -> Description:
    within = Description()
    for token in bounds:
        is_first, hours, day = token.role == "from", within.hours or range(24), token.tags.get("day")
        first, last = token.tags.get("period") or (day and day.date, day and day.date)
        if first:
            number = day.date.day if day and day.lacks == "month" and is_first else None
            within = replace(within, first=first, first_number=number) if is_first else replace(within, last=last)
            within = replace(within, first=first, last=last) if token.any("dated_span", "open") else within
        elif _is_a_place(token) and is_first:
            within = replace(within, places=(token["ordinal"] - 1, ONWARDS))
        elif clock := clock_in(token):
            hour = min(clock.readings, key=lambda reading: abs(reading.hour - 13)).hour
            within = replace(within, hours=range(hour, hours.stop) if is_first else range(hours.start, hour))
    return within


def _descriptions(runs: list[list[Token]], shared: Description) -> tuple[Description, ...]:
    """A stretch of days holds for all that is named, as in "my Tuesdays in March", unless several are listed."""
    places = tuple(place for run in runs for place in places_in(run))
    tokens = [t for run in runs for t in run if t.role != "option" and not (places and _counts(t))]
    names = [token for token in tokens if token.is_plain and not is_a_link(token)]  # "Stan" is no slip for "stand".
    words = (*(token.text for token in names), *(token["respelled"] for token in names if "respelled" in token))
    shared = replace(shared, places=places or shared.places, words=words)
    tokens = [token for token in tokens if not (words and "lunch" in token)]  # Then it is what, and not when.
    is_dated = any(token.any("dated", "day_number") for token in tokens)  # "Of my Tuesdays, the 8th and the 22nd."
    tokens = [token for token in tokens if not (is_dated and "repeats" in token)]
    stretches = [token for token in tokens if "period" in token]
    for token in stretches if len(stretches) == 1 else ():
        shared = _described(token, shared)
    mentions = [(slot, t) for t in tokens if (slot := _slot_of(t)) and (t not in stretches or stretches[1:])]
    found: list[Description] = []
    for variant in variants_of(mentions):
        base = shared
        if found and "day" not in variant.tokens:  # "Thursday's Focus and Studio."
            base = replace(base, **{name: getattr(found[-1], name) for name in ("days", "weekday", "day_number")})
        for token in variant.tokens.values():
            base = _described(token, base)
        found.append(base)
    return tuple(found)


def _counts(token: Token) -> bool:
    return _is_a_place(token) or bool(_count_in(token) and "day" not in token)


def _slot_of(token: Token) -> str:
    if token.any("lunch", *PARTS) and "day" not in token:
        return "part"
    is_a_time = "clock" in token and "digits" in token
    role = "room" if "family" in token else "start" if is_a_time or "for_number" in token else plain_role(token)
    return role if role in ("room", "day", "start") else ""


def _described(token: Token, base: Description) -> Description:
    base = replace(base, hours=next((hours for part, hours in HOURS.items() if part in token), base.hours))
    if token.any("room", "family"):
        return replace(base, rooms=token.tags.get("family") or (token["room"],))
    if day := token.tags.get("day"):
        if day.by_weekday and (day.lacks or token.role != "not"):
            return replace(base, weekday=day.date.weekday())
        if day.lacks == "month":
            return replace(base, day_number=day.date.day)
        return replace(base, days=tuple(filter(None, (day.date, day.rival))))
    if period := token.tags.get("period"):
        return replace(base, first=max(period[0], base.first or date.min), last=min(period[1], base.last or date.max))
    hour = token.tags.get("for_number", 25)
    start, end = token.tags.get("range") or (clock_in(token) or (hour < 25 and Clock(hour % 24)), None)
    return replace(base, starts=tuple(start.readings), ends=tuple(end.readings) if end else ()) if start else base
