"""The job that frees the rooms of members who did not check in. It charges nobody for a fault of ours."""

from datetime import datetime, timedelta

from django.db import transaction

from reservo_site.bookings import actions, attendance
from reservo_site.bookings.models import Booking, Space, Watch
from reservo_site.bookings.schedule import Schedule

LONGEST_BREAK = timedelta(minutes=6)  # So that `run_jobs` every five minutes counts as running.
LOOKS_BACK = timedelta(days=2)  # Beyond the longest window.


def mark_no_shows(*, now: datetime) -> int:
    """Safe to run in several processes at once."""
    space = Space.load()
    due = Booking.objects.filter(status=Booking.Status.CONFIRMED, checked_in_at=None, check_in_minutes__gt=0)
    if not space.check_in_minutes:
        if (watch := Watch.objects.all()).exists():  # It has just been switched off, which excuses them all.
            due.filter(ends_at__gt=now).update(check_in_minutes=0)
            watch.delete()
        return 0
    watched_from = max(_keep_watch(now) - LONGEST_BREAK + attendance.EARLY, now - LOOKS_BACK)
    # An outside client has no sign-in, and so no way to check in.
    started = due.filter(starts_at__range=(watched_from, now), member__is_active=True).order_by("starts_at")
    return sum(_settle(booking, now) for booking in started if now > attendance.closes_at(booking, space))


@transaction.atomic
def _keep_watch(now: datetime) -> datetime:
    """Since when this job has been running."""
    watch = Watch.objects.select_for_update().get_or_create(pk=1, defaults={"since": now, "until": now})[0]
    if now - watch.until > LONGEST_BREAK:
        watch.since = now
    watch.until = max(watch.until, now)
    watch.save()
    return watch.since


@transaction.atomic
def _settle(seen: Booking, now: datetime) -> bool:
    booking = actions.lock_booking(seen)
    if booking.sequence != seen.sequence or booking.checked_in:
        return False
    if booking.stay.day in Schedule.load().holidays:  # The door may have been locked.
        return False
    if attendance.follows_one_checked_in(booking):
        actions.mark_checked_in(booking=booking, by=None, now=now)
        return False
    actions.mark_no_show(booking=booking, by=None, now=now)
    return True
