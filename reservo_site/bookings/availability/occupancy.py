"""What each room is used for in each quarter of an hour of some days, from a fixed number of queries."""

from collections import defaultdict
from datetime import date, datetime, timedelta

from reservo_site.bookings.models import Block, Booking, Room, Slot, Space
from reservo_site.bookings.queries import bookings_during
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.stays import DAY, QUARTER, instant, quarters
from reservo_site.common import formats

Use = tuple[str, Booking | None, Block | None]
CLOSED: Use = ("closed", None, None)
CLEANING: Use = ("cleaning", None, None)
LONGEST_CLEANING = timedelta(hours=4)


class Occupancy:
    def __init__(self, first: date, last: date, *, now: datetime, ignoring: Booking | None = None) -> None:
        start, end = instant(first), instant(last + DAY)
        self.schedule = Schedule.load()
        open_times = {quarter for span in self.schedule.open_spans(first, last) for quarter in quarters(*span)}
        horizon = instant(formats.local(now).date() + (Space.load().days_ahead + 1) * DAY)
        self._bookable = {quarter for quarter in open_times if now < quarter < horizon}
        self._blocks = list(Block.objects.filter(starts_at__lt=end, ends_at__gt=start))
        on_offer = Slot.objects.filter(offer__isnull=False, starts_at__gte=start, starts_at__lt=end + LONGEST_CLEANING)
        self._offered = set(on_offer.values_list("room", "starts_at"))
        self._bookings = defaultdict[int, list[Booking]](list)
        self.in_view = open_times
        around = bookings_during(start - LONGEST_CLEANING, end + LONGEST_CLEANING)  # Cleaning may run past midnight.
        for booking in around.exclude(status=Booking.Status.CANCELLED):
            if booking != ignoring:
                self._bookings[booking.room_id].append(booking)
            # A booking stays in view even if the hours have since changed around it.
            self.in_view.update(quarters(max(booking.starts_at, start), min(booking.ends_at, end)))

    def use(self, room: Room, quarter: datetime) -> Use:
        if held := self._held(room, quarter):
            return held
        for block in self._blocks:
            if block.room_id == room.pk and block.starts_at < quarter + QUARTER and quarter < block.ends_at:
                return "blocked", None, block
        if quarter not in self._bookable:
            return CLOSED
        # A booking that took this quarter would have to be cleaned up after before the next one starts.
        cleaning = quarters(quarter + QUARTER, quarter + QUARTER + timedelta(minutes=room.cleaning_minutes))
        return CLEANING if any(self._held(room, later) for later in cleaning) else ("free", None, None)

    def _held(self, room: Room, quarter: datetime) -> Use | None:
        if (room.pk, quarter) in self._offered:
            return "offered", None, None
        for booking in self._bookings[room.pk]:
            if booking.starts_at <= quarter < booking.held_until:
                return ("booked", booking, None) if quarter < booking.ends_at else CLEANING
        return None
