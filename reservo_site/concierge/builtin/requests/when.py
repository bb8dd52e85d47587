"""Settles days and times by the rules of the space, and notices when they cannot be settled."""

from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from agents.messages import Json
from reservo_site.bookings.schedule import Schedule
from reservo_site.bookings.stays import instant, next_quarter
from reservo_site.common import formats
from reservo_site.concierge.builtin.grammar.times import Clock
from reservo_site.concierge.builtin.phrase import PART_TAGS, Phrase
from reservo_site.concierge.builtin.requests.mentions import Variant
from reservo_site.concierge.builtin.tokens import NOTHING, Token
from reservo_site.concierge.builtin.vocabulary import vocabulary
from reservo_site.concierge.details import Details, Missing

DAY_MINUTES = 24 * 60
USUAL_HOURS = (time(8), time(20))


@dataclass
class Draft:
    details: Details
    unclear: list[Missing] = field(default_factory=list)  # Said, but not in a way that can be acted on.
    readings: list[Json] = field(default_factory=list)
    joint: str = ""

    def ask_for(self, slot: Missing, *readings: Json) -> None:
        self.unclear.append(slot)
        self.readings = self.readings or list(readings)
        forget: Json = {"date": None, "day_unclear": True} if slot == "date" else {"start": None, "end": None}
        self.details = self.details.but(**({"minutes": None} if slot == "duration" else forget))


def minutes_between(start: time, end: time) -> int:
    return (end.hour * 60 + end.minute - start.hour * 60 - start.minute) % DAY_MINUTES


@dataclass(frozen=True)
class Timekeeper:
    now: datetime
    schedule: Schedule

    @property
    def today(self) -> date:
        return formats.local(self.now).date()

    def hours_on(self, day: date | None) -> tuple[time, time]:
        hours = self.schedule.hours
        return hours.get((day or self.today).weekday()) or next(iter(hours.values()), USUAL_HOURS)

    def is_open_at(self, clock: time, day: date | None) -> bool:
        opens, closes = self.hours_on(day)
        return minutes_between(opens, clock) < (minutes_between(opens, closes) or DAY_MINUTES)

    def is_ahead(self, clock: time | None) -> bool:
        return clock is not None and clock > formats.local(self.now).time()

    def starts(self, start: Clock, end: Clock | None, part: Token, day: date | None) -> list[time]:
        """The readings of a start that remain likely. More than one means that the member must be asked."""
        readings = start.readings
        if len(readings) > 1 and end and len(end.readings) == 1:
            return [min(readings, key=lambda reading: minutes_between(reading, end.readings[0]) or DAY_MINUTES)]
        within = [reading for reading in readings if self.is_open_at(reading, day)]
        hinted = start.in_part(part).readings
        if len(hinted) == 1 and (hinted[0].hour >= 6 or not within):  # "Morning! Focus at 3, please."
            return hinted
        return within or [min(readings, key=lambda reading: abs(reading.hour - 13))]

    def apply(self, variant: Variant, base: Details, phrase: Phrase) -> Draft:
        """`base` with the variant's day, times and length. A new start keeps the length, and a new end the start."""
        draft = Draft(base.but(minutes=base.length_minutes, end=None if base.start else base.end), joint=variant.joint)
        day = variant.slots.get("day", NOTHING)
        if "day" in day:
            draft.details = draft.details.but(date=day["day"].date, day_unclear=False)
        self._apply_times(variant, draft, phrase)
        if phrase.tagged("open_length"):
            draft.ask_for("duration")
        if "day" in day and day["day"].rival:
            draft.ask_for(
                "date", *({"date": value.isoformat()} for value in sorted([day["day"].date, day["day"].rival]))
            )
        elif "day" in day and day["day"].or_today and self.is_ahead(draft.details.start):
            draft.details = draft.details.but(date=self.today)
        elif "day" not in day and (day is not NOTHING or _hints_at_a_day(phrase)):
            draft.ask_for("date")
        return draft

    def _apply_times(self, variant: Variant, draft: Draft, phrase: Phrase) -> None:
        token, day = variant.slots.get("start", NOTHING), draft.details.date
        start, end = token.tags.get("range") or (token.tags.get("start"), None)
        end = variant.slots.get("end", NOTHING).tags.get("end", end)
        if "closing" in variant.slots.get("end", NOTHING):
            closes = self.hours_on(day)[1]
            end = Clock(closes.hour, closes.minute, "pm" if closes.hour >= 12 else "am")
        length = variant.slots.get("length", NOTHING).tags.get("length")
        if length:
            draft.details = draft.details.but(minutes=length, end=None)
        if "all_day" in token:
            opens, closes = self.hours_on(day)
            draft.details = draft.details.but(start=opens, minutes=minutes_between(opens, closes) or DAY_MINUTES)
        elif "unread_time" in token:
            draft.ask_for("start")
        elif start:
            parts = sorted(phrase.tagged(*PART_TAGS), key=lambda part: abs(part.start - token.start))
            readings = self.starts(start, end, parts[0] if parts else NOTHING, day)
            draft.details = draft.details.but(start=readings[0])
            if len(readings) > 1:
                span = end and min(minutes_between(readings[0], reading) or DAY_MINUTES for reading in end.readings)
                draft.details = draft.details.but(minutes=span or draft.details.minutes)
                draft.ask_for("start", *({"start": f"{reading:%H:%M}"} for reading in readings))
                return
        elif phrase[1:].tagged("now") and not draft.details.start and not day:
            soonest = formats.local(next_quarter(self.now))
            draft.details = draft.details.but(date=soonest.date(), start=soonest.time())
        self._apply_end(end, length, draft, is_a_range="range" in token)

    def _apply_end(self, end: Clock | None, length: int | None, draft: Draft, *, is_a_range: bool) -> None:
        details = draft.details
        ends = end.readings if end else [details.end] if details.end else []
        if not ends:
            return
        if details.start is None:
            last = max(
                ends,
                key=lambda reading: self.is_open_at(
                    shifted(details.date or self.today, reading, -1).time(), details.date
                ),
            )
            start = shifted(self.today, last, -length).time() if length else None
            draft.details = details.but(start=start, end=None if length else last)
            return
        span = min(minutes_between(details.start, reading) or DAY_MINUTES for reading in ends)
        if details.date:  # On the night that clocks change, the wall clock's span is an hour out.
            wall_end = shifted(details.date, details.start, span)
            real = instant(wall_end.date(), wall_end.time()) - instant(details.date, details.start)
            span = max(real // timedelta(minutes=1), 1)
        draft.details = details.but(minutes=span, end=None)
        if length and length != span and is_a_range:  # "An hour between two and five" leaves the start open.
            draft.details = details
            draft.ask_for("start")

    def with_default_day(self, details: Details) -> Details:
        """A time with no day is today, if it is still ahead."""
        if details.date is None and not details.day_unclear and self.is_ahead(details.start):
            return details.but(date=self.today)
        return details


def _hints_at_a_day(phrase: Phrase) -> bool:
    """ "At the weekend", or "on" before a word that is strange to bookings, such as a feast."""
    after_on = (phrase.at(index + 1) for index, token in enumerate(phrase) if "on" in token)
    usual = vocabulary(phrase.language).booking_words
    is_strange = any(token.tags.keys() - {"capital"} == {"word"} and token.text not in usual for token in after_on)
    return is_strange or bool(phrase.tagged("vague_day", "holiday"))


def shifted(day: date, clock: time, minutes: int) -> datetime:
    """By the wall clock, as members mean it."""
    return datetime.combine(day, clock) + timedelta(minutes=minutes)
