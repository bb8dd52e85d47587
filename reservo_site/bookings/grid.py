"""One day of all rooms as a table, for the members' page and the front desk."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import groupby

from django.utils.translation import gettext as _

from reservo_site.bookings.models import Block, Booking, Room, Slot, Space
from reservo_site.bookings.queries import bookings_during
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.bookings.schedule import Schedule
from reservo_site.bookings.stays import DAY, QUARTER, instant, quarters
from reservo_site.common import formats

Use = tuple[str, Booking | None, Block | None]


@dataclass
class Cell:
    room: Room
    kind: str  # free, booked, cleaning, blocked, offered or closed
    starts_at: datetime
    quarters: int
    booking: Booking | None
    block: Block | None
    suggested_end: datetime


@dataclass
class Row:
    starts_at: datetime
    cells: list[Cell] = field(default_factory=list)

    @property
    def is_hour(self) -> bool:
        return formats.local(self.starts_at).minute == 0


@dataclass
class Grid:
    day: date
    rooms: list[Room]
    rows: list[Row]
    notice: str  # For a day with no rows.

    @property
    def day_before(self) -> date:
        return self.day - DAY

    @property
    def day_after(self) -> date:
        return self.day + DAY


def day_grid(day: date, *, now: datetime, ignoring: Booking | None = None) -> Grid:
    schedule, rooms = Schedule.load(), bookable_rooms()
    if not rooms:
        return Grid(day, rooms, [], _("There are no rooms to book yet."))
    start, end = instant(day), instant(day + DAY)
    # A little of the day before, for cleaning that runs past midnight.
    bookings = list(bookings_during(start - timedelta(hours=4), end).exclude(status=Booking.Status.CANCELLED))
    blocks = list(Block.objects.filter(starts_at__lt=end, ends_at__gt=start))
    on_offer = Slot.objects.filter(offer__isnull=False, starts_at__gte=start, starts_at__lt=end)
    offered = set(on_offer.values_list("room", "starts_at"))
    open_times = {quarter for span in schedule.open_spans(day, day) for quarter in quarters(*span)}
    # A booking stays in view even if the hours have since changed around it.
    shown = open_times | {q for b in bookings for q in quarters(max(b.starts_at, start), min(b.ends_at, end))}
    rows = {quarter: Row(quarter) for quarter in quarters(min(shown), max(shown) + QUARTER)} if shown else {}
    too_far = (day - formats.local(now).date()).days > Space.load().days_ahead
    bookable = set() if too_far else {quarter for quarter in open_times if quarter > now}

    for room in rooms:
        own = [booking for booking in bookings if booking.room_id == room.pk and booking != ignoring]
        uses = {quarter: _use(quarter, own, [b for b in blocks if b.room_id == room.pk], bookable) for quarter in rows}
        uses |= {quarter: ("offered", None, None) for quarter in rows if (room.pk, quarter) in offered}
        for (kind, booking, block), group in groupby(rows, uses.__getitem__):
            stretch = list(group)
            # A free stretch is offered by the half hour.
            halves = [[*half] for _, half in groupby(stretch, lambda quarter: formats.local(quarter).minute // 30)]
            for first, *rest in halves if kind == "free" else [stretch]:
                suggested_end = min(first + timedelta(hours=1), stretch[-1] + QUARTER)
                rows[first].cells.append(Cell(room, kind, first, 1 + len(rest), booking, block, suggested_end))
    return Grid(day, rooms, list(rows.values()), schedule.describe_day(day))


def _use(quarter: datetime, bookings: list[Booking], blocks: list[Block], bookable: set[datetime]) -> Use:
    for booking in bookings:
        if booking.starts_at <= quarter < booking.held_until:
            return ("booked", booking, None) if quarter < booking.ends_at else ("cleaning", None, None)
    for block in blocks:
        if block.starts_at < quarter + QUARTER and quarter < block.ends_at:
            return "blocked", None, block
    return "free" if quarter in bookable else "closed", None, None
