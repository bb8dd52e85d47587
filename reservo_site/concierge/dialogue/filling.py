"""Settles what was said into a request's details, by the rules of the space, and notices what cannot be settled."""

from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cached_property

from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.bookings.schedule import Schedule
from reservo_site.bookings.stays import DAY, instant, next_quarter
from reservo_site.common import formats
from reservo_site.concierge.details import Details, Missing
from reservo_site.concierge.dialogue.slots import Clock, Joint, Repeat, Slots

DAY_MINUTES = 24 * 60
USUAL_HOURS = (time(8), time(20))
CLEARED: dict[Missing, dict[str, object]] = {
    "room": {"room": None, "people": None, "equipment": []},
    "date": {"date": None, "day_unclear": True},
    "start": {"start": None, "end": None},
    "duration": {"minutes": None},
    "booking": {},
}


@dataclass
class Draft:
    details: Details
    joint: Joint = ""
    unclear: list[Missing] = field(default_factory=list)
    readings: list[Details] = field(default_factory=list)

    def set(self, **changes: object) -> None:
        self.details = self.details.but(**changes)

    def ask_for(self, slot: Missing, *readings: Details) -> None:
        self.unclear.append(slot)
        self.readings = self.readings or list(readings)
        self.set(**CLEARED[slot])


def minutes_between(start: time, end: time) -> int:
    return (end.hour * 60 + end.minute - start.hour * 60 - start.minute) % DAY_MINUTES or DAY_MINUTES


def shifted(day: date, clock: time, minutes: int) -> datetime:
    """By the wall clock, as members mean it."""
    return datetime.combine(day, clock) + timedelta(minutes=minutes)


@dataclass(frozen=True)
class Filler:
    now: datetime

    @cached_property
    def today(self) -> date:
        return formats.local(self.now).date()

    @cached_property
    def _schedule(self) -> Schedule:
        return Schedule.load()

    def fill(self, base: Details, said: Slots) -> Draft:
        """`base` with what was said. A new start keeps the length, and a new end the start."""
        draft = Draft(base.but(minutes=base.length_minutes, end=None if base.start else base.end), said.joint)
        _set_room(draft, said)
        if said.day:
            draft.set(date=said.day.date, day_unclear=False)
        self._set_times(draft, said)
        if said.day and said.day.rival:
            draft.ask_for("date", *(Details(date=day) for day in sorted([said.day.date, said.day.rival])))
        elif said.day and said.day.or_today and self._is_ahead(draft.details.start):
            draft.set(date=self.today)
        elif said.period and not said.day:
            draft.ask_for("date")
        for slot in said.unclear:
            draft.ask_for(slot)
        _apply_relative_change(draft, said)
        if said.repeat:
            _set_repeat(draft, said.repeat)
        draft.set(month=said.month, amount_cents=said.amount_cents)
        return draft

    def with_default_day(self, details: Details) -> Details:
        """A time with no day is today, if it is still ahead."""
        is_open = details.date is None and not (details.day_unclear or details.weekly)
        return details.but(date=self.today) if is_open and self._is_ahead(details.start) else details

    def _hours_on(self, day: date | None) -> tuple[time, time]:
        hours = self._schedule.hours
        return hours.get((day or self.today).weekday()) or next(iter(hours.values()), USUAL_HOURS)

    def _is_open_at(self, clock: time, day: date | None) -> bool:
        opens, closes = self._hours_on(day)
        return minutes_between(opens, clock) % DAY_MINUTES < minutes_between(opens, closes)

    def _is_ahead(self, clock: time | None) -> bool:
        return clock is not None and clock > formats.local(self.now).time()

    def _starts(self, start: Clock, said: Slots, day: date | None) -> list[time]:
        """The readings of a start that remain likely. More than one means that the member must be asked."""
        readings, ends = start.readings, said.end.readings if said.end else []
        if len(readings) > 1 and len(ends) == 1:
            return [min(readings, key=lambda reading: minutes_between(reading, ends[0]))]
        within = [reading for reading in readings if self._is_open_at(reading, day)]
        hinted = start.in_part(said.part).readings
        if len(hinted) == 1 and (hinted[0].hour >= 6 or not within):  # "Morning! Focus at 3, please."
            return hinted
        if len(within) > 1 and ends:  # "From 8 to 10" ends after closing if it starts in the evening.
            spans = {one: min(minutes_between(one, end) for end in ends) for one in within}
            closes = self._hours_on(day)[1]
            within = [one for one in within if spans[one] <= minutes_between(one, closes)] or within
        return within or [min(readings, key=lambda reading: abs(reading.hour - 13))]

    def _set_times(self, draft: Draft, said: Slots) -> None:
        day, ends = draft.details.date, said.end.readings if said.end else []
        if said.minutes:
            draft.set(minutes=said.minutes, end=None)
        if said.until_closing:
            ends = [self._hours_on(day)[1]]
        if said.from_opening:
            draft.set(start=self._hours_on(day)[0])
        elif said.start:
            first, *others = self._starts(said.start, said, day)
            draft.set(start=first)
            if others:
                draft.set(minutes=min((minutes_between(first, end) for end in ends), default=draft.details.minutes))
                draft.ask_for("start", *(Details(start=reading) for reading in (first, *others)))
                return
        elif said.now and not draft.details.start and day in (None, self.today):
            soonest = formats.local(next_quarter(self.now))
            draft.set(date=soonest.date(), start=soonest.time())
        if ends := ends or list(filter(None, [draft.details.end])):
            self._set_end(draft, ends, said)

    def _set_end(self, draft: Draft, ends: list[time], said: Slots) -> None:
        day, start = draft.details.date, draft.details.start
        if start is None:
            last = max(ends, key=lambda end: self._is_open_at(shifted(self.today, end, -1).time(), day))
            start = shifted(self.today, last, -said.minutes).time() if said.minutes else None
            draft.set(start=start, end=None if start else last)
            return
        span = min(minutes_between(start, end) for end in ends)
        if day:  # On the night that clocks change, the wall clock's span is an hour out.
            wall_end = shifted(day, start, span)
            span = max((instant(wall_end.date(), wall_end.time()) - instant(day, start)) // timedelta(minutes=1), 1)
        if said.start and said.minutes not in (None, span):  # "An hour between two and five" leaves the start open.
            draft.ask_for("start")
        else:
            draft.set(minutes=span, end=None)


def _set_room(draft: Draft, said: Slots) -> None:
    old = draft.details
    draft.set(
        room=said.room or old.room,
        tier=said.tier or old.tier,
        people=said.people or old.people,
        equipment=list(dict.fromkeys([*old.equipment, *said.equipment])),
    )
    if old.room and not said.room and said.has_a_need:  # The room came from earlier talk, and may no longer do.
        seats = next((room.seats for room in bookable_rooms() if room.name == old.room), 0)
        if said.equipment or (said.people or 0) > seats:
            draft.set(room=None, people=draft.details.people or seats or None)
    if said.any_room and "room" in draft.details.lacking_to_book:
        draft.set(people=1)


def _apply_relative_change(draft: Draft, said: Slots) -> None:
    """Against the request, where it has a value. Otherwise the tool applies it to the booking."""
    details = draft.details
    if said.extra_minutes and details.minutes:
        draft.set(minutes=max(details.minutes + said.extra_minutes, 1))
    elif said.extra_minutes:
        draft.set(extra_minutes=said.extra_minutes)
    if said.shift_minutes and details.date and (details.start or said.shift_minutes % DAY_MINUTES == 0):
        moved = shifted(details.date, details.start or time.min, said.shift_minutes)
        draft.set(date=moved.date(), start=details.start and moved.time())
    elif said.shift_minutes:
        draft.set(shift_minutes=said.shift_minutes)


def _set_repeat(draft: Draft, repeat: Repeat) -> None:
    details = draft.details
    if repeat.first:
        days_on = (details.date.weekday() - repeat.first.weekday()) % 7 if details.date else 0
        draft.set(date=repeat.first + days_on * DAY)
    if repeat.weeks or repeat.last:
        draft.set(weeks=repeat.weeks, until=None if repeat.weeks else repeat.last)
    draft.set(weekly=True, skip=[*details.skip, *repeat.skip])
