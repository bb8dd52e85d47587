"""Which of a member's bookings are meant. Cancelling, moving and listing all choose this way."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, time

from reservo_site.bookings.models import Booking, Proposal
from reservo_site.common import formats
from reservo_site.common.text import fold

ONWARDS = 10**6  # After a place, stands for all the later ones.


@dataclass(frozen=True)
class Description:
    """Of one booking or of a run of them. All that is given must hold; of several values, any one."""

    rooms: tuple[str, ...] = ()
    days: tuple[date, ...] = ()
    weekday: int | None = None
    day_number: int | None = None
    first: date | None = None
    first_number: int | None = None  # "From the 24th on": `first` is only the coming one.
    last: date | None = None
    starts: tuple[time, ...] = ()
    ends: tuple[time, ...] = ()
    hours: range | None = None  # A part of the day.
    places: tuple[int, ...] = ()  # Among those that fit: 0 is the first, and -1 the last.
    words: tuple[str, ...] = ()  # Folded. They may be of its title or a guest, and count only if one has them.

    def fits(self, booking: Booking) -> bool:
        start, end = formats.local(booking.starts_at), formats.local(booking.ends_at)
        return (
            booking.room.name in (self.rooms or [booking.room.name])
            and self.weekday in (None, start.weekday())
            and self.day_number in (None, start.day)
            and (self.first or date.min) <= start.date() <= (self.last or date.max)
            and start.date() in (self.days or [start.date()])
            and start.time() in (self.starts or [start.time()])
            and end.time() in (self.ends or [end.time()])
            and start.hour in (self.hours or range(24))
        )

    def names_any(self, bookings: Sequence[Booking]) -> bool:
        """Whether it can pick a booking by itself, as "the second" and "the morning one" cannot."""
        return replace(self, places=(), hours=None, words=()) != Description() or bool(self.named(bookings))

    def named(self, bookings: Sequence[Booking]) -> list[Booking]:
        """Those whose title and guests have the most of its words."""
        words = {word for word in self.words if len(word) > 2}
        hits = {one: len(words & set(re.findall(r"\w+", fold(" ".join([one.title, *one.guests]))))) for one in bookings}
        return [booking for booking, count in hits.items() if count == max(hits.values()) > 0] if words else []

    def fitting(self, bookings: Sequence[Booking]) -> list[Booking]:
        group = [booking for booking in bookings if self.fits(booking)]
        return self.named(group) or group

    def excepts(self, bookings: Sequence[Booking]) -> list[Booking]:
        says_which = self.names_any(bookings) or self.places or self.hours
        return self.placed(self.fitting(bookings)) if says_which else []

    def outranks(self, exception: "Description") -> bool:
        """In "the 17th, but keep my Wednesdays", the exception is of the others."""
        is_a_weekday = exception.weekday is not None and replace(exception, weekday=None, words=()) == Description()
        return is_a_weekday and bool(self.days or self.day_number)

    def readings(self, bookings: Sequence[Booking]) -> list["Description"]:
        """A first day with no month is one on which a booking falls, if there is any."""
        days = sorted({booking.stay.day for booking in self.fitting(bookings)} if self.first_number else ())
        return [replace(self, first=day) for day in days if day.day == self.first_number] or [self]

    def placed(self, bookings: list[Booking]) -> list[Booking]:
        if not self.places:
            return bookings
        if self.places[-1] == ONWARDS:
            return bookings[self.places[0] :]
        is_in_reach = all(-len(bookings) <= place < len(bookings) for place in self.places)
        return [bookings[place] for place in self.places] if is_in_reach else []


@dataclass(frozen=True)
class Chosen:
    bookings: list[Booking]
    is_ambiguous: bool = False  # The member must say which of these.
    lacks_one: bool = False  # Something was named that they do not have.
    readings: tuple["Chosen", ...] = ()  # What each month would pick, where a first day has none.


@dataclass(frozen=True)
class Selection:
    wanted: tuple[Description, ...] = (Description(),)
    unwanted: tuple[Description, ...] = ()
    several: bool = False  # All that fit are meant, and not one of them.
    every_week: bool = False  # A weekday is each one, and not the coming one.
    series: bool = False  # Only those of one weekly series.
    count: int | None = None  # As in "both".

    def spares_a_stranger(self, bookings: Sequence[Booking]) -> bool:
        """Whether it excepts a booking by words that no title or guest has, so that it could be any of them."""
        return any(one.words and not one.excepts(bookings) for one in self.unwanted)

    def among(self, bookings: Sequence[Booking]) -> Chosen:
        """`bookings` are soonest first."""
        chosen: dict[Booking, None] = {}
        lacks_one, excepted = False, set()
        for description in self.wanted:
            description, *others = description.readings(bookings)
            if others:
                each = (
                    replace(self, wanted=(replace(one, first_number=None),), series=False, several=True)
                    for one in (description, others[0])
                )
                return Chosen(description.fitting(bookings), True, readings=tuple(one.among(bookings) for one in each))
            group = description.fitting(bookings)
            # "All my meetings with Ana" must not become all the meetings.
            is_a_guess = self.several and description.words and not description.names_any(group)
            if is_a_guess and len(group) > 1:
                return Chosen(group, is_ambiguous=True)
            if self.series and len(runs := _series_in(bookings, group)) != 1:
                return Chosen(group, is_ambiguous=len(group) > 1, lacks_one=not group)
            if self.series:
                group = runs[0]
            elif description.weekday is not None and not (self.every_week or description.first or description.last):
                group = [booking for booking in group if booking.stay.day == group[0].stay.day]
            group = description.placed(group)
            exceptions = {other: other.excepts(group) for other in self.unwanted if not description.outranks(other)}
            excepted |= {other for other, hits in exceptions.items() if hits}
            group = [booking for booking in group if not any(booking in hits for hits in exceptions.values())]
            if len(group) > 1 and not (self.several or self.series or description.places):
                return Chosen(group, is_ambiguous=True)
            lacks_one |= not group
            chosen |= dict.fromkeys(group)
        # An exception that fits nothing, or a count that is out, shows that something was misread.
        excepted |= {other for other in self.unwanted if other.names_any(bookings) and other.excepts(bookings)}
        is_doubtful = len(chosen) > 1 and (excepted != set(self.unwanted) or self.count not in (None, len(chosen)))
        return Chosen(list(chosen), is_ambiguous=is_doubtful, lacks_one=lacks_one)


def _series_in(bookings: Sequence[Booking], group: list[Booking]) -> list[list[Booking]]:
    """Of `group`, those in each series: booked together, or else in one room on one weekday at one time."""
    links = Proposal.results.through.objects.filter(booking__in=bookings, proposal__action="book")
    made_by = dict(links.exclude(proposal__repeats=[]).values_list("booking_id", "proposal_id"))
    runs = defaultdict(list)
    for booking in bookings:
        weekly = booking.room_id, f"{formats.local(booking.starts_at):%w %H:%M}"
        runs[made_by.get(booking.pk) or weekly].append(booking)
    return [part for run in runs.values() if len(run) > 1 and (part := [b for b in run if b in group])]
