"""What is on in each room, as it stands at this moment."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from reservo_site.bookings.models import Block, Booking, Room
from reservo_site.bookings.queries import bookings_during
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.stays import DAY, instant
from reservo_site.common import formats


@dataclass(frozen=True)
class RoomToday:
    room: Room
    bookings: list[Booking]
    blocks: list[Block]  # Those that are not over.
    closes_at: datetime | None  # None while the space is closed.
    now: datetime

    @property
    def state(self) -> tuple[str, str]:
        """A kind, for its colour, and the words."""
        standing = [booking for booking in self.bookings if booking.status == Booking.Status.CONFIRMED]
        for booking in standing:
            if booking.starts_at <= self.now < booking.ends_at:
                return "in-use", _("In use until %(time)s") % {"time": formats.clock(booking.ends_at)}
            if booking.ends_at <= self.now < booking.held_until:
                return "closed", _("Cleaning")
        if any(block.starts_at <= self.now for block in self.blocks):
            return "warn", _("Out of use")
        if self.closes_at is None:
            return "closed", _("Closed now")
        starts = [booking.starts_at for booking in standing] + [block.starts_at for block in self.blocks]
        until = min([self.closes_at, *(start for start in starts if start > self.now)])
        return "good", _("Free until %(time)s") % {"time": formats.clock(until)}


def rooms_today(*, now: datetime) -> list[RoomToday]:
    """A retired room is listed for as long as it has a booking."""
    day = formats.local(now).date()
    start, end = instant(day), instant(day + DAY)
    bookings = list(bookings_during(start, end).exclude(status=Booking.Status.CANCELLED))
    blocks = list(Block.objects.filter(starts_at__lt=end, ends_at__gt=now).select_related("room").order_by("starts_at"))
    closes_at = next((closes for opens, closes in Schedule.load().open_spans(day, day) if opens <= now < closes), None)
    rooms = []
    for room in Room.objects.all():
        its_bookings = [booking for booking in bookings if booking.room_id == room.pk]
        its_blocks = [block for block in blocks if block.room_id == room.pk]
        if room.is_active or its_bookings:
            rooms.append(RoomToday(room, its_bookings, its_blocks, closes_at if room.is_active else None, now))
    return rooms
