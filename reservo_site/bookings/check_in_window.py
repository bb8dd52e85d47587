"""When a booking can be checked in, and when it is so without asking."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from reservo_site.bookings.models import Booking, Space

EARLY = timedelta(minutes=15)


def opens_at(booking: Booking) -> datetime:
    return booking.starts_at - EARLY


def closes_at(booking: Booking, space: Space, *, by_staff: bool = False) -> datetime:
    """The last moment. If staff shorten the window, a booking keeps the one that it was made with."""
    minutes = max(booking.check_in_minutes, space.check_in_minutes)
    return booking.ends_at if by_staff else min(booking.starts_at + timedelta(minutes=minutes), booking.ends_at)


def is_open(booking: Booking, *, space: Space, now: datetime, by_staff: bool = False) -> bool:
    is_due = bool(space.check_in_minutes) and booking.status == Booking.Status.CONFIRMED and not booking.checked_in
    return is_due and opens_at(booking) <= now <= closes_at(booking, space, by_staff=by_staff)


def needs_no_asking(booking: Booking, *, now: datetime) -> bool:
    """For one that is being made or given a new start."""
    return bool(booking.check_in_minutes) and (now >= opens_at(booking) or follows_one_checked_in(booking))


def follows_one_checked_in(booking: Booking) -> bool:
    """With nothing but the cleaning between them."""
    before = _alongside(booking).filter(ends_at__lte=booking.starts_at, held_until__gte=booking.starts_at)
    return before.exclude(checked_in_at=None).exists()


def follower_of(booking: Booking) -> Booking | None:
    return _alongside(booking).filter(starts_at__range=(booking.ends_at, booking.held_until)).first()


def _alongside(booking: Booking) -> QuerySet[Booking]:
    same = Booking.objects.filter(member=booking.member_id, room=booking.room_id, status=Booking.Status.CONFIRMED)
    return same.exclude(pk=booking.pk or 0)
