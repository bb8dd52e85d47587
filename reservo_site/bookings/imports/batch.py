"""Many new bookings, checked in memory against the space and each other, and stored together."""

from datetime import datetime, timedelta
from functools import cache, partial

from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings import actions, rules
from reservo_site.bookings.availability import busy_quarters
from reservo_site.bookings.imports.values import BadValue
from reservo_site.bookings.models import Booking, BookingEvent, Room, Space
from reservo_site.bookings.payers import Payer
from reservo_site.bookings.pricing import Pricer, load_week
from reservo_site.bookings.schedule import Schedule
from reservo_site.bookings.stays import Stay, quarters


class Batch:
    """It holds only while the rooms stay locked, which also keeps everyone else from drawing included time."""

    def __init__(self, rooms: list[Room], *, now: datetime) -> None:
        self.rooms, self.drafts = rooms, list[Booking]()
        self._now, self._space, self._schedule = now, Space.load(), Schedule.load()
        horizon = now + timedelta(days=self._space.days_ahead + 2, minutes=rules.LONGEST_MINUTES)
        self._busy = {room: busy_quarters(room, now, horizon) for room in rooms}
        self._lines: dict[tuple[Room, datetime], int] = {}  # Which line holds each quarter hour.
        self._known, self._payer_of = cache(_stays_known), cache(Payer.of)
        self._pricer_of = cache(partial(Pricer.of, week=load_week()))

    def add(self, member: User, stay: Stay, title: str, *, line: int) -> bool:
        """False if the member has it already."""
        known, key = self._known(stay.room), (member.pk, stay.starts_at, stay.ends_at)
        if key in known:
            return False
        rules.check_times(stay, now=self._now, space=self._space, schedule=self._schedule)
        slots = [(stay.room, quarter) for quarter in quarters(stay.starts_at, stay.held_until)]
        if earlier := next(filter(None, map(self._lines.get, slots)), None):
            raise BadValue(_("%(stay)s clashes with line %(line)d.") % {"stay": stay, "line": earlier})
        if not self._busy[stay.room].isdisjoint(quarters(stay.starts_at, stay.ends_at)):
            raise BadValue(rules.not_free(stay))
        known.add(key)
        self._lines.update(dict.fromkeys(slots, line))
        pricer = self._pricer_of(payer := self._payer_of(member))
        draft = actions.draft_booking(
            member=member,
            stay=stay,
            title=title,
            plan=pricer.plan,
            space=self._space,
            price=pricer.draw(stay),
            payer=payer,
        )
        self.drafts.append(draft)
        return True


def _stays_known(room: Room) -> set[tuple[int, datetime, datetime]]:
    """Counting those that were imported and then moved or cancelled, which must not come back."""
    booked = room.bookings.filter(status=Booking.Status.CONFIRMED)
    imported = BookingEvent.objects.filter(room=room, kind=BookingEvent.Kind.IMPORTED)
    return {
        *booked.values_list("member", "starts_at", "ends_at"),
        *imported.values_list("booking__member", "starts_at", "ends_at"),
    }
