"""One day of all rooms as a table, for the members' page and the front desk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import groupby

from django.utils.translation import gettext as _

from reservo_site.bookings.availability.occupancy import Occupancy, Use
from reservo_site.bookings.models import Block, Booking, Room
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.bookings.stays import DAY, QUARTER, quarters
from reservo_site.common import formats


@dataclass
class Cell:
    room: Room
    kind: str  # free, booked, cleaning, blocked, offered or closed
    starts_at: datetime
    quarters: int
    booking: Booking | None
    block: Block | None
    suggested_end: datetime

    @property
    def day(self) -> date:
        return formats.local(self.starts_at).date()

    @property
    def ends_at(self) -> datetime:
        return self.starts_at + self.quarters * QUARTER


@dataclass
class Row:
    clock: time
    cells: list[Cell] = field(default_factory=list)

    @property
    def is_hour(self) -> bool:
        return self.clock.minute == 0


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


def day_grid(day: date, *, now: datetime, ignoring: Booking | None = None, rooms: list[Room] | None = None) -> Grid:
    rooms = rooms or bookable_rooms()
    if not rooms:
        return Grid(day, rooms, [], _("There are no rooms to book yet."))
    occupancy = Occupancy(day, day, now=now, ignoring=ignoring)
    shown = occupancy.in_view
    starts = list(quarters(min(shown), max(shown) + QUARTER)) if shown else []
    rows = [Row(formats.local(start).time()) for start in starts]
    for room in rooms:
        for number, cell in column(room, [(start, occupancy.use(room, start)) for start in starts]):
            rows[number].cells.append(cell)
    return Grid(day, rooms, rows, occupancy.schedule.describe_day(day))


def column(room: Room, uses: Sequence[tuple[datetime, Use]]) -> Iterator[tuple[int, Cell]]:
    """Joins quarters of one use into cells, each with the number of the row that it starts in."""
    number = 0
    for (kind, booking, block), group in groupby(uses, lambda pair: pair[1]):
        stretch = [quarter for quarter, _use in group]
        # A free stretch is offered by the half hour.
        halves = [[*half] for _, half in groupby(stretch, lambda quarter: formats.local(quarter).minute // 30)]
        for part in halves if kind == "free" else [stretch]:
            suggested_end = min(part[0] + timedelta(hours=1), stretch[-1] + QUARTER)
            yield number, Cell(room, kind, part[0], len(part), booking, block, suggested_end)
            number += len(part)
