"""The dates on which a series falls."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import islice, takewhile
from typing import Literal

from dateutil import rrule

MOST_DATES = 366


@dataclass(frozen=True)
class Rhythm:
    """Monthly, it is the `nths` such weekdays (-1 is the last), the month's end, or the first date's number."""

    unit: Literal["day", "week", "month"] = "week"
    every: int = 1
    weekdays: tuple[int, ...] = ()  # Monday is 0.
    nths: tuple[int, ...] = ()
    month_end: bool = False

    def __post_init__(self) -> None:
        if self.every < 1 or not set(self.weekdays) <= set(range(7)) or not set(self.nths) <= {-1, 1, 2, 3, 4, 5}:
            raise ValueError(f"No series has this rhythm: {self}.")


def series_dates(
    rhythm: Rhythm, *, first: date, count: int | None, until: date | None, skip: Collection[date] = ()
) -> list[date]:
    """From the first date on or after `first` that suits the rhythm, to `count` or `until`, whichever is sooner.

    A skipped date uses up one of the count. A month that lacks the day, such as a 31st, does not.
    Of too long a series it gives one date too many, so that the proposal can say where it stops.
    """
    # Counting intervals from `first` itself would put off "every other Tuesday", asked on a Wednesday, for 13 days.
    start = _rule(rhythm, datetime.combine(first, time.min), every=1)[0]
    moments = islice(_rule(rhythm, start, every=rhythm.every), None if count is None else max(count, 0))
    days = takewhile(lambda day: day <= (until or date.max), (moment.date() for moment in moments))
    return list(islice((day for day in days if day not in skip), MOST_DATES + 1))


def _rule(rhythm: Rhythm, start: datetime, *, every: int) -> rrule.rrule:
    if rhythm.unit != "month":
        return rrule.rrule(
            rrule.DAILY if rhythm.unit == "day" else rrule.WEEKLY,
            start,
            interval=every,
            wkst=rrule.MO,
            byweekday=rhythm.weekdays or None,
        )
    weekdays = [rrule.weekday(day, nth) for day in rhythm.weekdays or [start.weekday()] for nth in rhythm.nths]
    numbers = [-1] if rhythm.month_end else None
    return rrule.rrule(rrule.MONTHLY, start, interval=every, byweekday=weekdays or None, bymonthday=numbers)
