"""Which of the member's bookings a request is about, given what has been said of them."""

from dataclasses import dataclass, replace
from datetime import timedelta

from reservo_site.bookings.models import Booking
from reservo_site.bookings.which_bookings import Chosen, Description, Selection
from reservo_site.common import formats
from reservo_site.concierge.capability import registry
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.commands import Choose, Request, Set, Start
from reservo_site.concierge.dialogue.filling import DAY_MINUTES, Filler
from reservo_site.concierge.dialogue.slots import Clock, Day, Slots
from reservo_site.concierge.dialogue.state import State
from reservo_site.concierge.situation import Situation


@dataclass(frozen=True)
class Picker:
    state: State
    situation: Situation
    filler: Filler
    earlier: list[Details]  # The last request of this same message.

    def pick(self, request: Request, base: Details, variants: list[Slots]) -> tuple[Chosen, list[Slots]]:
        """With what the request says, read against those bookings."""
        chosen = self.bookings_for(request, base)
        if chosen.is_ambiguous and not (request.selection and request.selection.several):
            chosen = Chosen(named) if len(named := _named(request, chosen.bookings)) == 1 else chosen
        is_new = request.action == "move" and base.only("room", "date") == Details()
        variants = [self._against(said, chosen.bookings, is_new=is_new) for said in variants]
        return replace(chosen, is_ambiguous=True) if _would_collide(chosen.bookings, variants[0]) else chosen, variants

    def bookings_for(self, request: Request, base: Details) -> Chosen:
        """Among those just spoken of, if the request names none by itself."""
        everything, selection = self.situation.bookings, request.selection
        if (
            _says_nothing(request, everything)
            and not base.booking_ids
            and len(named := _named(request, everything)) == 1
        ):
            return Chosen(named)
        spoken_of = base.booking_ids or self.state.booking_ids
        if selection == Selection():  # "Move Monday's... no, cancel it."
            spoken_of = [pk for details in self.earlier for pk in details.booking_ids] or spoken_of
        in_focus = [booking for booking in everything if booking.pk in spoken_of]
        if selection is None:
            is_asked = "booking" in self.state.missing and not isinstance(request, Choose)
            is_at_hand = request.action == "booking" and (self.state.stage == "done" or len(in_focus) == 1)
            return Chosen(in_focus if base.booking_ids or is_at_hand else [], is_ambiguous=is_asked)
        if len(meant := self._reading_meant(request, selection)) == 1:
            return Chosen([booking for booking in everything if booking.pk in meant[0].booking_ids])
        is_dated = request.action == "booking" and any(description.days for description in selection.wanted)
        if (is_dated or "source" in registry()[request.action].slots) and not selection.among(everything).bookings:
            had = selection.among(self.situation.past_bookings)  # One that is over can be copied or asked about.
            return Chosen(had.bookings[:1], lacks_one=not had.bookings)
        if any(description.names_any(everything) for description in selection.wanted):
            is_a_range = any(description.first or description.last for description in selection.wanted)
            pool = _like(in_focus, everything) if is_a_range or self.state.is_declined else in_focus
            if isinstance(request, Set) and (chosen := selection.among(pool)).bookings:
                return chosen
            return selection.among(everything)
        is_a_set = selection.several or selection.series or selection.unwanted or selection.wanted[0].places
        starts_over = self.state.is_declined and isinstance(request, Start) and request.action == self.state.action
        if is_a_set and (len(in_focus) == 1 or starts_over):
            in_focus = []
        just_made = in_focus and self.state.stage == "done"  # "Cancel it", said of a series.
        return replace(selection, several=selection.several or bool(just_made)).among(in_focus or everything)

    def _reading_meant(self, request: Request, selection: Selection) -> list[Details]:
        """Asked from which day on, "February" picks all that its reading does."""
        firsts = {one.pk: one for one in self.situation.bookings}
        asked = [one for one in self.state.choices if one.since and isinstance(request, Set)]
        return [one for one in asked if (first := firsts.get(one.booking_ids[0])) and selection.wanted[0].fits(first)]

    def _against(self, said: Slots, bookings: list[Booking], *, is_new: bool) -> Slots:
        """For bookings that move, "next week" is their own weekday of it, and a series' new weekday is each week's."""
        days = sorted({booking.stay.day for booking in bookings})
        if said.keeps_the_end and (said.start or said.shift_minutes) and not said.end and len(bookings) == 1:
            end = formats.local(bookings[0].ends_at)
            kept = Clock(end.hour, end.minute, padded=end.hour < 12, half="pm" if end.hour == 12 else "")
            said = replace(said, end=kept) if said.start else replace(said, extra_minutes=-said.shift_minutes)
        if is_new and len(bookings) == 1 and (said.start or said.end):  # Its own room and day only say which is meant.
            is_its_day = said.day and said.day.date == days[0]
            room = None if said.room == bookings[0].room.name else said.room
            said = replace(said, room=room, day=None if is_its_day else said.day)
        if said.period and len(days) == 1 and said.period[1] - said.period[0] == timedelta(days=6):
            return replace(said, period=None, day=Day(said.period[0] + timedelta(days=days[0].weekday())))
        if said.day and said.day.by_weekday and len(days) > 1 and len({day.weekday() for day in days}) == 1:
            return replace(said, day=None, shift_minutes=(said.day.date.weekday() - days[0].weekday()) * DAY_MINUTES)
        is_beside = len(days) == 1 and (self.filler.is_far(days[0]) or (said.day and said.day.lacks == "next"))
        return self.filler.beside(said, days[0]) if is_beside else said


def _would_collide(bookings: list[Booking], said: Slots) -> bool:
    """Two bookings cannot both be meant to start at one moment in one room."""
    places = {(said.room or booking.room.name, said.day or booking.stay.day) for booking in bookings}
    return said.start is not None and len(places) < len(bookings)


def _says_nothing(request: Request, bookings: list[Booking]) -> bool:
    if (selection := request.selection) is None or selection.unwanted or selection.series:
        return False
    is_idle = all(not (one.names_any(bookings) or one.places or one.hours) for one in selection.wanted)
    return is_idle and (request.action == "booking" or not selection.several or bool(selection.wanted[0].words))


def _named(request: Request, bookings: list[Booking]) -> list[Booking]:
    return Description(words=request.clues).named(bookings)


def _like(some: list[Booking], everything: list[Booking]) -> list[Booking]:
    """A new range keeps the rest of what picked them: "my Wednesdays from the 24th", and then "no, from the 10th"."""
    weekdays, rooms = {booking.stay.day.weekday() for booking in some}, {booking.room for booking in some}
    if len(weekdays) == 1:
        return [booking for booking in everything if booking.stay.day.weekday() in weekdays]
    return [booking for booking in everything if booking.room in rooms]


def readings_of(chosen: Chosen) -> list[Details]:
    """To ask between: "from 24 February on", or "from 24 March on"."""
    picked = (one.bookings for one in chosen.readings if one.bookings)
    return [Details(booking_ids=[booking.pk for booking in some], since=some[0].stay.day) for some in picked]
