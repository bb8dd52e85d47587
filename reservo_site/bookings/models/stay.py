"""A room for a stretch of time, and the quarter hours that it touches. It is a value, with no table."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from reservo_site.bookings.models.room import Room
from reservo_site.common import formats

QUARTER = timedelta(minutes=15)


@dataclass(frozen=True)
class Stay:
    room: Room
    starts_at: datetime
    ends_at: datetime

    def __post_init__(self) -> None:
        object.__setattr__(self, "starts_at", self.starts_at.astimezone(UTC))
        object.__setattr__(self, "ends_at", self.ends_at.astimezone(UTC))

    def __str__(self) -> str:
        return f"{self.room}, {formats.span(self.starts_at, self.ends_at)}"

    @property
    def minutes(self) -> int:
        return (self.ends_at - self.starts_at) // timedelta(minutes=1)

    @property
    def day(self) -> date:
        return formats.local(self.starts_at).date()

    @property
    def held_until(self) -> datetime:
        return self.ends_at + timedelta(minutes=self.room.cleaning_minutes)


def round_down(moment: datetime) -> datetime:
    moment = moment.astimezone(UTC)
    return moment.replace(minute=moment.minute // 15 * 15, second=0, microsecond=0)


def quarters(starts_at: datetime, ends_at: datetime) -> Iterator[datetime]:
    """The start of every quarter hour that the stretch touches."""
    quarter = round_down(starts_at)
    while quarter < ends_at:
        yield quarter
        quarter += QUARTER
