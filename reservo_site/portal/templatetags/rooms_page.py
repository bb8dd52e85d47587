"""What a grid means for the member who looks at it."""

from dataclasses import dataclass
from datetime import date
from urllib.parse import urlencode

from django import template
from django.utils import timezone

from reservo_site.accounts.models import User
from reservo_site.bookings.availability.day_grid import Cell, Grid
from reservo_site.bookings.availability.plan_limits import Limits
from reservo_site.bookings.availability.week_grid import Week
from reservo_site.bookings.forms import form_values
from reservo_site.bookings.models import Room, Space
from reservo_site.bookings.refusals import OverLimit
from reservo_site.bookings.stays import Stay, next_quarter

register = template.Library()


@dataclass(frozen=True)
class Barred:
    rooms: list[Room]
    days: list[date]
    reasons: list[str]


@register.simple_tag
def barred_in(grid: Grid | Week, member: User) -> Barred:
    """The rooms and days of which their plan allows not even the shortest booking."""
    limits, shortest = Limits(member, now=timezone.now()), Space.load().shortest_minutes
    cells = [cell for row in grid.rows for cell in row.cells if cell.kind != "closed"]
    rooms, days, reasons = [], [], []
    for room in dict.fromkeys(cell.room for cell in cells):
        try:
            limits.check_rooms([room])
        except OverLimit:
            rooms.append(room)
    try:
        limits.check_rooms(rooms)  # One sentence for all of them.
    except OverLimit as refusal:
        reasons.append(refusal.message)
    for day in sorted({cell.day for cell in cells}):
        try:
            limits.check_day(day, minutes=shortest)
        except OverLimit as refusal:
            days.append(day)
            reasons.append(refusal.message)
    return Barred(rooms, days, list(dict.fromkeys(reasons)))


@register.filter
def wait_query(cell: Cell) -> str:
    """Opens the waitlist's form on what is left of a busy time, if anything is."""
    start = max(cell.starts_at, next_quarter(timezone.now()))
    return urlencode(form_values(Stay(cell.room, start, cell.ends_at))) if start < cell.ends_at else ""
