"""A request's values as the member said them. `filling` settles them into `Details`."""

import datetime as dt
from dataclasses import dataclass, replace
from typing import Literal

from reservo_site.concierge.details import Missing, Source, Whether

PartOfDay = Literal["", "am", "pm", "morning", "afternoon", "evening"]
Joint = Literal["", "and", "or"]


@dataclass(frozen=True)
class Day:
    date: dt.date
    rival: dt.date | None = None  # Another reading that is as likely, so the member must be asked.
    by_weekday: bool = False  # Said as a weekday alone.
    or_today: bool = False  # Today's own weekday: today if the time is still ahead, and `date` otherwise.
    lacks: str = ""  # "week" or "month": what is under discussion may supply it. "next": it follows that.

    def fits(self, day: dt.date) -> bool:
        """Whether the words could be said of that day."""
        if self.by_weekday:
            return day.weekday() == self.date.weekday()
        return day.day == self.date.day if self.lacks else day == self.date


@dataclass(frozen=True)
class Clock:
    hour: int
    minute: int = 0
    half: str = ""  # "am", "pm", or "" when the member did not say.
    early_by: int = 0  # The 15 of "a quarter to one", taken off once the hour is settled.
    padded: bool = False  # "04:00" is the 24-hour clock, unless a "pm" follows.

    @property
    def readings(self) -> list[dt.time]:
        said = self.half or ("am" if self.padded else "")
        if self.hour > 12 or self.hour == 0:
            hours = [self.hour]
        else:
            hours = [self.hour % 12 + 12 * (half == "pm") for half in ("am", "pm") if said in ("", half)]
        return [dt.time(*divmod((hour * 60 + self.minute - self.early_by) % 1440, 60)) for hour in hours]

    def in_part(self, part: PartOfDay) -> "Clock":
        if self.half or not part:
            return self
        if self.hour == 12 and part in ("morning", "evening"):
            return replace(self, half="pm" if part == "morning" else "am")
        return replace(self, half="am" if part in ("am", "morning") else "pm")


@dataclass(frozen=True)
class Repeat:
    unit: Literal["day", "week", "month"] | None = None
    every: int | None = None
    weekdays: tuple[int, ...] = ()
    nths: tuple[int, ...] = ()
    day_number: int | None = None  # "The 10th of each month." The last is -1.
    count: int | None = None
    lasting: tuple[int, str] | None = None  # "For three months."
    first: dt.date | None = None
    last: dt.date | None = None
    skip: tuple[dt.date, ...] = ()
    skip_numbers: tuple[int, ...] = ()  # "Not the 24th", of whichever month the series has one in.


@dataclass(frozen=True)
class Slots:
    room: str | None = None
    any_room: bool = False
    people: int | None = None
    equipment: tuple[str, ...] = ()
    tier: str | None = None

    day: Day | None = None
    period: tuple[dt.date, dt.date] | None = None  # Several days, which leaves the day open.
    start: Clock | None = None
    end: Clock | None = None
    part: PartOfDay = ""
    minutes: int | None = None
    now: bool = False
    ahead_minutes: int = 0  # With `now`: "in half an hour".
    from_opening: bool = False
    until_closing: bool = False
    shift_minutes: int = 0  # "An hour later."
    extra_minutes: int = 0  # "Half an hour more."
    keeps_the_end: bool = False
    repeat: Repeat | None = None

    # With the start left open.
    other_days: tuple[dt.date, ...] = ()
    after: Clock | None = None
    before: Clock | None = None
    hours: tuple[int, int] | None = None  # Of a part of the day.
    whenever: bool = False
    cheapest: bool = False

    title: str | None = None
    guests: tuple[str, ...] = ()
    uninvite: tuple[str, ...] = ()
    extras: tuple[tuple[str, int | None], ...] = ()
    several: bool = False
    source: Source | None = None
    month: dt.date | None = None
    amount_cents: int | None = None
    whether: Whether | None = None

    unclear: tuple[Missing, ...] = ()  # Said, but not in a way that can be acted on.
    joint: Joint = ""  # How it hangs on the one before: as well, or failing that.

    @property
    def has_a_need(self) -> bool:
        return bool(self.people or self.equipment)

    @property
    def is_complete(self) -> bool:
        """It says where, when and how long, so nothing that was said before can add to it."""
        has_a_length = self.minutes or self.end or self.until_closing
        return bool((self.room or self.has_a_need) and (self.day or self.repeat) and self.start and has_a_length)
