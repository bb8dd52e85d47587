"""A room's free hours as a strip, on which each hour that has a free start can be picked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import groupby
from typing import Self

from reservo_site.bookings.stays import instant
from reservo_site.concierge.capabilities.availability import AvailabilityFact
from reservo_site.concierge.facts import Fact, Offer, StayRow, of_kind

USUAL_MINUTES = 60


@dataclass(frozen=True)
class Bar:
    """In percent of the strip, for an SVG, since the page's policy allows no inline style."""

    x: str
    width: str
    label: str


@dataclass(frozen=True)
class Strip:
    fact: AvailabilityFact
    bars: list[Bar]
    hours: list[tuple[int, StayRow] | None]  # What each hour proposes, with its number among the turn's picks.

    @property
    def first_number(self) -> int | None:
        return next((pick[0] for pick in self.hours if pick), None)


class FreeHours(Offer):
    """What the strips of one request offer. Picking a second hour withdraws the proposal for the first."""

    kind: str = "free_hours"
    rows: list[StayRow]

    @classmethod
    def among(cls, facts: Sequence[Fact]) -> list[Self]:
        return [
            cls(known=known, rows=[row for fact in alike for row in stays_on(fact).values()])
            for known, alike in groupby(of_kind(facts, AvailabilityFact), lambda fact: fact.known)
        ]

    @property
    def stays(self) -> list[StayRow]:
        return self.rows


def hours_of(fact: AvailabilityFact) -> range:
    return range(_minutes(fact.open[0][0]) // 60, -(-_minutes(fact.open[-1][1]) // 60)) if fact.open else range(0)


def stays_on(fact: AvailabilityFact) -> dict[int, StayRow]:
    """By hour: from its first free minute, for the length that was asked about or as much of it as is free."""
    length, stays = fact.known.length_minutes or USUAL_MINUTES, dict[int, StayRow]()
    for first, last in _gaps(fact):
        for start in (first, *range(first // 60 * 60 + 60, last, 60)):
            end = min(start + length, last)
            stays.setdefault(start // 60, StayRow(room=fact.room, start=_at(fact, start), end=_at(fact, end)))
    return stays


def strip_of(fact: AvailabilityFact, numbers: Mapping[StayRow, int]) -> Strip:
    hours, stays = hours_of(fact), stays_on(fact)

    def share(minutes: int) -> str:
        return f"{100 * minutes / (60 * len(hours)):.2f}"

    bars = [
        Bar(share(first - 60 * hours[0]), share(last - first), "–".join(gap))
        for gap, (first, last) in zip(fact.free, _gaps(fact), strict=True)
    ]
    picks = {hour: (numbers[stay], stay) for hour, stay in stays.items() if stay in numbers}  # A replay's are not.
    return Strip(fact, bars, [picks.get(hour) for hour in hours])


def _gaps(fact: AvailabilityFact) -> Iterator[Sequence[int]]:
    return ([_minutes(clock) for clock in gap] for gap in fact.free)


def _minutes(clock: str) -> int:
    return int(clock[:2]) * 60 + int(clock[3:])


def _at(fact: AvailabilityFact, minutes: int) -> datetime:
    days, rest = divmod(minutes, 24 * 60)
    return instant(fact.date + timedelta(days), time(*divmod(rest, 60)))
