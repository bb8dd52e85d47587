"""A room for a stretch of time, and the arithmetic of quarter hours.

Python adds and compares times of one zone by the wall clock, which is wrong on the night that
clocks change. So instants are kept in UTC, and become local only to be shown.
"""

from datetime import UTC, date, datetime, time, timedelta

from django.utils import timezone

from reservo_site.bookings.models.stay import (
    QUARTER as QUARTER,
    Stay as Stay,
    quarters as quarters,
    round_down as round_down,
)
from reservo_site.common import formats

LONGEST_MINUTES = 7 * 24 * 60
DAY = timedelta(days=1)
Span = tuple[datetime, datetime]


def instant(day: date, clock: time = time.min) -> datetime:
    """The moment at which the space's clocks show this."""
    return datetime.combine(day, clock, timezone.get_default_timezone()).astimezone(UTC)


def clocks_show(day: date, clock: time) -> bool:
    """False for a time that is skipped when the clocks go forward."""
    return formats.local(instant(day, clock)).time() == clock


def round_up(moment: datetime) -> datetime:
    return round_down(moment + QUARTER - timedelta.resolution)


def next_quarter(moment: datetime) -> datetime:
    """The first quarter hour after `moment`, and so the earliest start that is in the future."""
    return round_down(moment) + QUARTER


def merged(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def shared(ones: list[Span], others: list[Span]) -> list[Span]:
    """The stretches that lie in both."""
    ones, others, both = merged(ones), merged(others), []
    while ones and others:
        start, end = max(ones[0][0], others[0][0]), min(ones[0][1], others[0][1])
        if start < end:
            both.append((start, end))
        (ones if ones[0][1] == end else others).pop(0)
    return both
