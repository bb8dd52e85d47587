"""The price of a stay. Nothing here reads the database or the clock."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from reservo_site.bookings.models import Extra, Line, Plan, Price, Rate, Room
from reservo_site.bookings.models.rate import quarter_of_week

HALF_DAY_MINUTES, DAY_MINUTES = 4 * 60, 24 * 60
# A minute at a percent of an hourly rate, less a percent, is a whole number of these parts of a cent.
PARTS = 60 * 100 * 100

Week = Mapping[int, Rate]  # The rate period of each quarter hour of the week that has one.


def price_stay(
    *,
    room: Room,
    plan: Plan,
    minutes: int,
    starts_at: datetime | None = None,
    week: Mapping[int, Rate] = {},
    left_minutes: int = 0,
    extras: Mapping[Extra, int] = {},
) -> Price:
    """Included time, then rates and a cap for each 24 hours, then the discount and extras.

    The running total is exact. A line is what its step adds to that total in whole cents, so the lines add up to a
    price that is rounded down once.
    """
    lines, total = list[Line](), 0

    def step(line: Line, new_total: int) -> None:
        nonlocal total
        lines.append(replace(line, amount_cents=new_total // PARTS - total // PARTS))
        total = new_total

    if included := min(minutes, left_minutes):
        lines.append(Line("included", minutes=included))
    for day_starts in range(0, minutes, DAY_MINUTES):
        first, last, before = max(day_starts, included), min(day_starts + DAY_MINUTES, minutes), total
        for (name, percent), length in _periods(starts_at, first, last, week).items():
            line = Line("time", minutes=length, unit_cents=room.rate_cents, percent=percent, name=name)
            step(line, total + room.rate_cents * length * percent * 100)
        if (cap := _cap(room, last - first)) and before + cap.unit_cents * PARTS < total:
            step(cap, before + cap.unit_cents * PARTS)
    if minutes > DAY_MINUTES:
        lines = Price.total_of([Price(lines)]).lines
    if total and (off := plan.discount_percent):
        step(Line("discount", percent=off, name=plan.name), total * (100 - off) // 100)
    return Price(lines + [extra_line(extra, quantity) for extra, quantity in extras.items()])


def extra_line(extra: Extra, quantity: int) -> Line:
    names = {"slug": extra.slug, "name": extra.name_en, "name_es": extra.name_es}
    return Line("extra", extra.price_cents * quantity, 0, quantity, extra.price_cents, 0, **names)


def _periods(starts_at: datetime | None, first: int, last: int, week: Week) -> Mapping[tuple[str, int], int]:
    """How many of the stay's minutes from `first` to `last` are at each name and percent."""
    if starts_at is None or not week:
        return {("", 100): last - first} if first < last else {}
    lengths = Counter[tuple[str, int]]()
    for minute in range(first, last, 15):
        rate = week.get(quarter_of_week(starts_at.astimezone(UTC) + timedelta(minutes=minute)))
        lengths[(rate.name, rate.percent) if rate else ("", 100)] += min(15, last - minute)
    return lengths


def _cap(room: Room, paid_minutes: int) -> Line | None:
    caps = []
    if room.half_day_cents is not None and paid_minutes <= HALF_DAY_MINUTES:
        caps.append(Line("half_day", unit_cents=room.half_day_cents))
    if room.day_cents is not None:
        caps.append(Line("day", unit_cents=room.day_cents))
    return min(caps, key=lambda cap: cap.unit_cents, default=None)
