"""Until when a booking can be cancelled or moved free of charge."""

from datetime import UTC, datetime, timedelta


def free_until(*, starts_at: datetime, notice_minutes: int) -> datetime:
    return starts_at.astimezone(UTC) - timedelta(minutes=notice_minutes)


def is_in_time(*, now: datetime, deadline: datetime) -> bool:
    """Up to and including the deadline."""
    return now <= deadline
