"""Every stay of one length that could be booked. Searches and alternatives choose among these.

A full calendar is too large to read. But any two-hour stay covers one of the quarter hours that
are two hours apart, so the database probes only those, and describes the gaps that it finds.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise, starmap
from typing import NamedTuple

from django.db import connection

from reservo_site.bookings.models import Block, Booking, Room, Space
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.stays import (
    DAY,
    QUARTER,
    Span,
    Stay,
    instant,
    next_quarter,
    quarters,
    round_down,
    round_up,
    shared,
)
from reservo_site.common import formats

# Most searches end within the first few probes. The others are shared among at most so many more queries.
FIRST_BATCH, LATER_BATCHES = 16, 8

# The number of a probe that found a room free, and the slots held before and after it as the database gives them.
Gap = tuple[int, datetime | str | None, datetime | str | None]

# The ORM cannot join a table to a list of values. With NOT EXISTS, PostgreSQL takes four times as long.
GAPS = """
    WITH probe (number, moment) AS (VALUES {probes})
    SELECT room.id, probe.number,
        (SELECT MAX(starts_at) FROM {slots} AND starts_at < probe.moment),
        (SELECT MIN(starts_at) FROM {slots} AND starts_at > probe.moment)
    FROM bookings_room AS room CROSS JOIN probe
    WHERE room.id IN ({rooms}) AND (SELECT 1 FROM {slots} AND starts_at = probe.moment) IS NULL
"""


class Probe(NamedTuple):
    """Every stay that starts from `first` to `last` covers the quarter hour at `last`."""

    first: datetime
    last: datetime


class Vacancies:
    """Reads the calendar in a few batches, only as far as it is asked to, and each batch once."""

    def __init__(
        self, *, rooms: Sequence[Room], within: list[Span], minutes: int, now: datetime, ignoring: Booking | None = None
    ) -> None:
        self._rooms = [room for room in rooms if room.is_active]
        self._length, self._ignoring = timedelta(minutes=minutes), ignoring
        self._probes = list(_probes(within, self._length, now)) if self._rooms and within else []
        self._gaps: dict[range, dict[int, list[Gap]]] = {}
        self._blocks: dict[int, list[Span]] = defaultdict(list)
        if self._probes:
            start, end = self._probes[0].first, self._probes[-1].last + self._length
            blocks = Block.objects.filter(starts_at__lt=end, ends_at__gt=start)
            for room_id, starts_at, ends_at in blocks.values_list("room", "starts_at", "ends_at"):
                self._blocks[room_id].append((starts_at, ends_at))

    def __iter__(self) -> Iterator[Stay]:
        return self.of(self._rooms)

    def of(self, rooms: Sequence[Room]) -> Iterator[Stay]:
        """Those in some of the rooms: earliest first, and then cheapest."""
        for batch in _batches(len(self._probes)):
            if batch not in self._gaps:
                self._gaps[batch] = self._read(batch)
            each = [self._stays(room, self._gaps[batch][room.pk]) for room in rooms]
            yield from heapq.merge(*each, key=lambda stay: (stay.starts_at, stay.room.rate_cents))

    def _stays(self, room: Room, gaps: list[Gap]) -> Iterator[Stay]:
        held_for = self._length + timedelta(minutes=room.cleaning_minutes)
        for probe, before, after in sorted(gaps):
            first, last = self._probes[probe]
            if before:
                first = max(first, _as_instant(before) + QUARTER)
            if after:
                last = min(last, _as_instant(after) - held_for)
            if first > last:
                continue
            blocks = [(a, b) for a, b in self._blocks[room.pk] if a < last + self._length and first < b]
            for start in quarters(first, last + QUARTER):
                if not any(a < start + self._length and start < b for a, b in blocks):
                    yield Stay(room, start, start + self._length)

    def _read(self, batch: range) -> dict[int, list[Gap]]:
        but_one = f" AND COALESCE(booking_id, 0) <> {self._ignoring.pk:d}" if self._ignoring else ""
        sql = GAPS.format(
            probes=", ".join(f"({number:d}, %s)" for number in batch),
            rooms=", ".join(f"{room.pk:d}" for room in self._rooms),
            slots=f"bookings_slot WHERE room_id = room.id{but_one}",
        )
        gaps = defaultdict(list)
        with connection.cursor() as cursor:
            cursor.execute(sql, [connection.ops.adapt_datetimefield_value(self._probes[n].last) for n in batch])
            for room_id, probe, before, after in cursor.fetchall():
                gaps[room_id].append((probe, before, after))
        return gaps


def bookable_days(now: datetime) -> list[date]:
    """From today to the horizon."""
    today = formats.local(now).date()
    return [today + offset * DAY for offset in range(Space.load().days_ahead + 1)]


def _probes(within: list[Span], length: timedelta, now: datetime) -> Iterator[Probe]:
    """Between them they hold each start that the hours, the horizon and the grid allow, once and in order."""
    horizon = instant(formats.local(now).date() + (Space.load().days_ahead + 1) * DAY)
    within = shared(within, [(next_quarter(now), horizon + length)])
    if not within:
        return
    first_day, last_day = formats.local(within[0][0]).date(), formats.local(within[-1][1]).date()
    for start, end in shared(within, Schedule.load().open_spans(first_day, last_day)):
        first, latest = round_up(start), min(round_down(end) - length, horizon - QUARTER)
        while first <= latest:
            yield Probe(first, min(first + length - QUARTER, latest))
            first += length


def _batches(count: int) -> Iterator[range]:
    size = max(count // LATER_BATCHES, 4 * FIRST_BATCH)
    starts = [0, *range(FIRST_BATCH, count, size)] if count else []
    return starmap(range, pairwise([*starts, count]))


def _as_instant(stored: datetime | str) -> datetime:
    """SQLite answers with text, in UTC."""
    return datetime.fromisoformat(f"{stored}Z") if isinstance(stored, str) else stored.astimezone(UTC)
