"""Settles what was said into a request's details, by the rules of the space, and notices what cannot be settled."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from functools import cached_property

from dateutil.relativedelta import relativedelta
from dateutil.rrule import MONTHLY, rrule

from reservo_site.bookings.availability.series import series_dates
from reservo_site.bookings.rooms import bookable_rooms, rooms_that_fit
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.stays import DAY, instant, next_quarter
from reservo_site.common import formats
from reservo_site.common.text import fold
from reservo_site.concierge.capability import registry
from reservo_site.concierge.details import Details, Missing
from reservo_site.concierge.dialogue.slots import Clock, Day, Joint, Repeat, Slots

DAY_MINUTES = 24 * 60
USUAL_HOURS = (time(8), time(20))
CLEARED: dict[Missing, dict[str, object]] = {
    "room": {"room": None, "people": None, "equipment": []},
    "date": {"date": None, "day_unclear": True},
    "start": {"start": None, "end": None},
    "duration": {"minutes": None},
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
        self.set(**CLEARED.get(slot, {}))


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
            draft.set(date=said.day.date, day_unclear=False, last_date=None, other_dates=list(said.other_days))
        self._set_times(draft, said)
        if said.day and said.day.rival:
            draft.ask_for("date", *(Details(date=day) for day in sorted([said.day.date, said.day.rival])))
        elif said.day and said.day.or_today and self._is_ahead(draft.details.start):
            draft.set(date=self.today)
        self._set_window(draft, said)
        for slot in said.unclear:
            draft.ask_for(slot)
        _apply_relative_change(draft, said)
        if said.repeat:
            self._set_repeat(draft, said.repeat)
        _set_meeting(draft, said)
        draft.set(month=said.month, amount_cents=said.amount_cents, source=said.source, several=said.several)
        draft.set(whether=said.whether)
        return draft

    def is_far(self, day: date | None) -> bool:
        """Within a week, a weekday is the coming one whatever is under discussion."""
        return day is not None and day - self.today > timedelta(days=7)

    def beside(self, said: Slots, anchor: date | None) -> Slots:
        """A day with no month, or a bare weekday, is that of the day under discussion, unless that has passed."""
        if not (anchor and said.day and said.day.lacks):
            return said
        day = said.day.date
        if said.day.lacks == "next":
            return replace(said, day=Day(anchor + relativedelta(days=1, weekday=day.weekday())))
        in_its_week = anchor + (day.weekday() - anchor.weekday()) * DAY
        meant = in_its_week if said.day.lacks == "week" else anchor + relativedelta(day=day.day)
        is_there = said.day.lacks == "week" or meant.day == day.day
        return (
            replace(said, day=Day(meant, by_weekday=said.day.by_weekday)) if is_there and meant > self.today else said
        )

    def with_default_day(self, details: Details) -> Details:
        """A time with no day is today, if it is still ahead."""
        is_open = details.date is None and not (details.day_unclear or details.is_a_series)
        return details.but(date=self.today) if is_open and self._is_ahead(details.start) else details

    def _set_window(self, draft: Draft, said: Slots) -> None:
        """The days and hours that will do, if the start is left open and the capability can search."""
        details = draft.details
        can_search = "last_date" in registry()[details.action or "book"].slots
        is_bounded = said.after or said.before or said.hours
        is_left_open = is_bounded or (said.whenever and not said.cheapest)
        if can_search and not said.start and is_left_open:
            draft.set(start=None, end=None)
        is_open = can_search and not draft.details.start and not details.is_a_series
        if said.period and not said.day:
            if is_open and (details.minutes or said.whenever or details.action != "book"):
                first, last = said.period
                draft.set(date=max(first, min(self.today, last)), last_date=last, other_dates=[], day_unclear=False)
            else:
                draft.ask_for("date")
        if not can_search and not said.start and is_bounded:
            draft.ask_for("start")
        if not is_open:
            if (details.last_date or details.other_dates) and draft.details.start:
                draft.ask_for("date")
            draft.set(last_date=None, other_dates=[], not_before=None, not_after=None, whenever=False)
            return
        if said.hours:
            draft.set(not_before=time(said.hours[0]), not_after=time(said.hours[1]) if said.hours[1] < 24 else None)
        if said.after:
            draft.set(not_before=self._starts(said.after, said, details.date)[0])
        if said.before:
            later = [
                end for end in said.before.in_part(said.part).readings if end > (draft.details.not_before or time.min)
            ]
            draft.set(not_after=self._likeliest_end(later or said.before.readings, details.date))
        draft.set(whenever=details.whenever or said.whenever, cheapest_first=details.cheapest_first or said.cheapest)

    def _set_repeat(self, draft: Draft, said: Repeat) -> None:
        old = draft.details
        draft.set(repeat=said.unit or old.repeat or "week", every=said.every or old.every)
        draft.set(weekdays=list(said.weekdays) or old.weekdays, month_end=old.month_end or said.day_number == -1)
        if said.nths:
            draft.set(nth=said.nths[0], other_nths=list(said.nths[1:]))
        rhythm = draft.details.rhythm
        soonest = self.today if self._is_ahead(old.start) else self.today + DAY
        since = max(said.first, soonest) if said.first and (said.last or self.today) >= self.today else said.first
        if said.day_number:
            since = rrule(MONTHLY, since or soonest, bymonthday=said.day_number)[0].date()
        elif said.weekdays and not since:
            since = max(old.date - old.date.weekday() * DAY, soonest) if old.date else soonest
        if since:
            draft.set(date=series_dates(rhythm, first=since, count=1, until=None)[0], day_unclear=False)
        count, until, first = said.count, said.last, draft.details.date
        if said.lasting:
            number, unit = said.lasting
            if unit == "day" or (unit, rhythm.every, rhythm.weekdays[1:], rhythm.nths[1:]) == (rhythm.unit, 1, (), ()):
                count = count or number
            elif first:
                until = until or first + relativedelta(**{f"{unit}s": number}) - DAY  # type: ignore[arg-type]
        if count or until:
            draft.set(count=count, until=None if count else until)
        new = draft.details
        dates = (
            series_dates(rhythm, first=first, count=new.count, until=new.until) if first and said.skip_numbers else []
        )
        skipped = [[day for day in dates if day.day == number] for number in said.skip_numbers]
        draft.set(skip=[*old.skip, *said.skip, *(days[0] for days in skipped if days)])

    def _likeliest_end(self, readings: list[time], day: date | None) -> time:
        return max(readings, key=lambda end: self._is_open_at(shifted(self.today, end, -1).time(), day))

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
        elif said.keeps_the_end and not ends and draft.details.start and draft.details.minutes:
            ends = [shifted(self.today, draft.details.start, draft.details.minutes).time()]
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
            soonest = formats.local(next_quarter(self.now + timedelta(minutes=max(said.ahead_minutes - 1, 0))))
            draft.set(date=soonest.date(), start=soonest.time())
        if ends := ends or list(filter(None, [draft.details.end])):
            self._set_end(draft, ends, said)

    def _set_end(self, draft: Draft, ends: list[time], said: Slots) -> None:
        day, start = draft.details.date, draft.details.start
        if start is None:
            last = self._likeliest_end(ends, day)
            start = shifted(self.today, last, -said.minutes).time() if said.minutes else None
            draft.set(start=start, end=None if start else last)
            return
        span = min(minutes_between(start, end) for end in ends)
        if day:  # On the night that clocks change, the wall clock's span is an hour out.
            wall_end = shifted(day, start, span)
            span = max((instant(wall_end.date(), wall_end.time()) - instant(day, start)) // timedelta(minutes=1), 1)
        if said.start and said.minutes not in (None, span):  # "An hour between two and five" leaves the start open.
            draft.set(start=None, not_before=start, not_after=shifted(self.today, start, span).time())
            if "not_before" not in registry()[draft.details.action or "book"].slots or said.minutes > span:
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
        if old.room not in (room.name for room in rooms_that_fit(people=said.people, equipment=said.equipment)):
            draft.set(room=None, people=draft.details.people or seats or None)
    if said.any_room and "room" in draft.details.lacking_to_book:
        draft.set(people=1)


def _apply_relative_change(draft: Draft, said: Slots) -> None:
    """Against the request, where it has a value. Otherwise the tool applies it to the booking."""
    details, is_of_days = draft.details, said.shift_minutes % DAY_MINUTES == 0
    if said.start and not is_of_days:  # "Half an hour later, at 1:30" says one thing twice.
        said = replace(said, shift_minutes=0)
    if said.minutes or (said.end and not said.start):
        said = replace(said, extra_minutes=0)
    if said.extra_minutes and details.minutes:
        draft.set(minutes=max(details.minutes + said.extra_minutes, 1))
    elif said.extra_minutes:
        draft.set(extra_minutes=said.extra_minutes)
    if said.shift_minutes and details.date and (details.start or is_of_days):
        moved = shifted(details.date, details.start or time.min, said.shift_minutes)
        draft.set(date=moved.date(), start=details.start and moved.time())
    elif said.shift_minutes:
        draft.set(shift_minutes=said.shift_minutes)


def _set_meeting(draft: Draft, said: Slots) -> None:
    old = draft.details
    guests = [
        guest
        for guest in dict.fromkeys([*old.guests, *said.guests])
        if not any(fold(one) in fold(guest) for one in said.uninvite)
    ]
    draft.set(
        title=said.title or old.title,
        guests=guests,
        extras=old.extras | {slug: (old.extras.get(slug) or None) if n is None else n for slug, n in said.extras},
        uninvite=[*old.uninvite, *said.uninvite],
    )
