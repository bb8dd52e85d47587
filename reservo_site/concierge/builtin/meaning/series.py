"""The days of a series: its rhythm, its first and last, how many, and those that are left out."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from dateutil.relativedelta import relativedelta

from reservo_site.bookings.stays import DAY
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.slots import Repeat

UNITS = {1: "day", 7: "week", 30: "month"}
ROLES = ("repeat", "count", "day", "from", "until", "not")


def series_tokens(tokens: Sequence[Token], base: Details) -> list[Token]:
    """Those that describe a series, or none if the days are only listed or are a window to search in."""
    said = [t for t in tokens if t.role in ROLES and t.any("day", "period", "rhythm", "weeks", "days_count")]
    days = [token for token in said if token.role == "day" and "day" in token]
    has_a_rhythm = any(token.role == "repeat" for token in said)
    counts = [token for token in said if token.role == "count"]
    if days[1:] and not has_a_rhythm and all(_count_in(token) == len(days) for token in counts):
        return []  # "Two days, Monday and Friday" only counts them.
    has_a_start = base.start or any(token.role == "start" and token.kind for token in tokens)
    is_a_run = has_a_start and any("dated_span" in token or token.role == "until" for token in said)
    return said if base.is_a_series or has_a_rhythm or counts or is_a_run else []


def read_repeat(tokens: Sequence[Token], base: Details) -> Repeat:
    is_left_out = all(token.role == "not" for token in tokens) and (base.weekdays[1:] or base.repeat == "day")
    repeat = Repeat(base.repeat, weekdays=tuple(base.weekdays), first=base.date) if is_left_out else Repeat()
    for token in sorted(tokens, key=lambda token: token.role == "not"):
        if "rhythm" in token and token.role == "not":  # "Except weekends."
            others = set(repeat.weekdays or range(7)) - set(token["rhythm"].weekdays)
            repeat = replace(repeat, weekdays=tuple(sorted(others)), unit=repeat.unit or "day")
        elif "rhythm" in token:
            repeat = replace(repeat, **{name: value for name, value in asdict(token["rhythm"]).items() if value})
        elif "days_count" in token and "occurrences" not in token:
            weeks = 2 if token["unit_days"] == 14 else 1
            repeat = replace(repeat, lasting=(token["days_count"] * weeks, UNITS.get(token["unit_days"], "week")))
        elif "weeks" in token:
            repeat = replace(repeat, count=token["weeks"])
    days = [token for token in tokens if token.any("day", "period")]
    for token in sorted(days, key=lambda token: (token.role != "repeat", token.role == "not")):
        repeat = _with_the_period(repeat, token, is_alone=not days[1:]) if "period" in token else _with(repeat, token)
    runs_on = any("dated_span" in token for token in days) or (repeat.first and repeat.last and not repeat.count)
    is_daily = not (base.is_a_series or repeat.weekdays) and (runs_on or (repeat.lasting or (0, ""))[1] == "day")
    return replace(repeat, unit=repeat.unit or ("day" if is_daily else None))


def _count_in(token: Token) -> int:
    is_of_days = "occurrences" in token or token.tags.get("unit_days", 1) == 1
    return int(token.tags.get("days_count") or token.tags.get("weeks", 0)) if is_of_days else 0


def _with_the_period(repeat: Repeat, token: Token, *, is_alone: bool) -> Repeat:
    first, last = token["period"]
    days = [first + n * DAY for n in range(min((last - first).days + 1, 366))]
    if token.role == "not":
        return replace(repeat, skip=(*repeat.skip, *days))
    goes_on = token.role == "repeat" or not is_alone or repeat.lasting or repeat.count or repeat.unit == "week"
    if "weekdays" in token and goes_on:
        return replace(repeat, weekdays=tuple(sorted(day.weekday() for day in days)))
    if token.role == "until" and "dated_span" not in token:
        return replace(repeat, last=last)
    is_open = "dated_span" not in token and (token.role == "from" or repeat.count or repeat.lasting)
    return replace(repeat, first=repeat.first or first, last=repeat.last if is_open else last)


def _with(repeat: Repeat, token: Token) -> Repeat:
    day, weekday = token["day"], token["day"].date.weekday()
    if token.role == "not":
        is_each = repeat.first or repeat.weekdays or ("repeats" in token and repeat.unit == "day")
        if day.by_weekday and (repeat.unit != "week" or repeat.weekdays[1:]) and is_each:
            others = tuple(other for other in repeat.weekdays or range(7) if other != weekday)
            return replace(repeat, weekdays=others, unit=repeat.unit or "day")
        if day.lacks == "month":
            return replace(repeat, skip_numbers=(*repeat.skip_numbers, day.date.day))
        return replace(repeat, skip=(*repeat.skip, day.date))
    if token.role == "until":
        last = repeat.first + relativedelta(weekday=weekday) if day.by_weekday and repeat.first else day.date
        return replace(repeat, last=last)
    is_of_a_run = repeat.unit == "day" or (repeat.lasting or (0, ""))[1] == "day" or day.lacks != "week"
    if day.by_weekday and (token.role == "repeat" or "repeats" in token or (token.role == "day" and not is_of_a_run)):
        return replace(repeat, weekdays=tuple(sorted({*repeat.weekdays, weekday})))
    if repeat.unit == "month" and "day_number" in token and token.role != "from" and not repeat.nths:
        return replace(repeat, day_number=repeat.day_number or token["day_number"])
    return replace(repeat, first=day.date)
