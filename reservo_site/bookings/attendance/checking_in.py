"""Checking in: when a booking can be, when it is so without asking, and doing it."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.availability import rules
from reservo_site.bookings.history import record
from reservo_site.bookings.locks import lock_booking
from reservo_site.bookings.models import Booking, BookingEvent, Room, Space
from reservo_site.bookings.refusals import NoBooking, NothingToChange, TooEarly, TooLate
from reservo_site.bookings.stays import DAY, instant
from reservo_site.common import formats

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


def booking_to_check_in(*, member: User, now: datetime, room: Room | None = None) -> Booking:
    """Only reads. One that is checked in already is returned too, as is the next of today while check-in is off."""
    space, today = Space.load(), formats.local(now).date()
    bookings = member.bookings.exclude(status=Booking.Status.CANCELLED).select_related("room").order_by("starts_at")
    bookings = bookings.filter(ends_at__gt=instant(today), starts_at__lt=instant(today + DAY) + EARLY)
    todays = [b for b in bookings if room in (None, b.room) and (b.stay.day <= today or opens_at(b) <= now)]
    if not todays:
        raise NoBooking(_("You have no booking today to check in to."))

    def rank(booking: Booking) -> tuple[bool, bool, bool]:
        is_in_use = booking.checked_in and booking.status == Booking.Status.CONFIRMED
        return not is_open(booking, space=space, now=now), booking.ends_at <= now, not is_in_use

    booking = min(todays, key=rank) if any(now < b.ends_at for b in todays) else todays[-1]
    if now >= booking.ends_at:
        raise TooLate(_("Your booking today is over, so it is too late to check in."))
    if space.check_in_minutes:
        _check_time(booking, space, now)
    return booking


@transaction.atomic
def check_in(*, booking: Booking, by: User, now: datetime, by_staff: bool = False) -> Booking:
    """Harmless to repeat. Staff may do it until the booking ends."""
    booking, space = lock_booking(booking), Space.load()
    if not (space.check_in_minutes or booking.checked_in):
        raise NothingToChange(_("This space has no check-in. Just go in."))
    _check_time(booking, space, now, by_staff=by_staff)
    mark_checked_in(booking=booking, by=by, now=now)
    return booking


def _check_time(booking: Booking, space: Space, now: datetime, *, by_staff: bool = False) -> None:
    closes = closes_at(booking, space, by_staff=by_staff)
    if booking.status == Booking.Status.NO_SHOW or (now > closes and not booking.checked_in):
        text = _("Check-in for %(stay)s has closed. Please ask at reception.")
        raise TooLate(text % {"stay": booking.stay})
    rules.check_still_booked(booking)
    if now < opens_at(booking) and not booking.checked_in:
        values = {"stay": booking.stay, "time": formats.clock(opens_at(booking))}
        raise TooEarly(_("Check-in for %(stay)s opens at %(time)s.") % values)


@transaction.atomic
def mark_checked_in(*, booking: Booking, by: User | None, now: datetime) -> None:
    """It, and those that follow on from it. The caller has locked it and checked the time."""
    current: Booking | None = booking
    while current and current.status == Booking.Status.CONFIRMED and not current.checked_in:
        current.checked_in_at = now
        Booking.objects.filter(pk=current.pk).update(checked_in_at=now)
        record(current, BookingEvent.Kind.CHECKED_IN, by=by, now=now)
        follower = follower_of(current)
        current = follower and lock_booking(follower)
