"""Seven days of one room as a table. Its rows are times on the clock, which a change of the clocks leaves in line."""

from dataclasses import dataclass
from datetime import date, datetime, time

from reservo_site.bookings.availability.day_grid import Row, column
from reservo_site.bookings.availability.occupancy import CLOSED, Occupancy
from reservo_site.bookings.models import Room
from reservo_site.bookings.stays import DAY, clocks_show, instant
from reservo_site.common import formats

CLOCK = [time(hour, minute) for hour in range(24) for minute in range(0, 60, 15)]


@dataclass
class Week:
    room: Room
    days: list[date]
    rows: list[Row]


def week_grid(first: date, room: Room, *, now: datetime) -> Week:
    days = [first + number * DAY for number in range(7)]
    occupancy = Occupancy(first, days[-1], now=now)
    shown = sorted({formats.local(quarter).time() for quarter in occupancy.in_view})
    rows = [Row(clock) for clock in CLOCK if shown and shown[0] <= clock <= shown[-1]]
    for day in days:
        moments = [(instant(day, row.clock), clocks_show(day, row.clock)) for row in rows]
        uses = [(moment, occupancy.use(room, moment) if exists else CLOSED) for moment, exists in moments]
        for number, cell in column(room, uses):
            rows[number].cells.append(cell)
    return Week(room, days, rows)
