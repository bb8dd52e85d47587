"""Saying "I'm here"."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings import check_in_window
from reservo_site.bookings.availability import rules
from reservo_site.bookings.locks import lock_booking
from reservo_site.bookings.models import Booking, BookingEvent, Room, Space
from reservo_site.bookings.refusals import NoBooking, NothingToChange, TooEarly, TooLate
from reservo_site.bookings.stays import DAY, instant
from reservo_site.bookings.storing import record
from reservo_site.common import formats


def booking_to_check_in(*, member: User, now: datetime, room: Room | None = None) -> Booking:
    """Only reads. One that is checked in already is returned too, as is the next of today while check-in is off."""
    space, today = Space.load(), formats.local(now).date()
    bookings = member.bookings.exclude(status=Booking.Status.CANCELLED).select_related("room").order_by("starts_at")
    bookings = bookings.filter(ends_at__gt=instant(today), starts_at__lt=instant(today + DAY) + check_in_window.EARLY)
    todays = [
        b for b in bookings if room in (None, b.room) and (b.stay.day <= today or check_in_window.opens_at(b) <= now)
    ]
    if not todays:
        raise NoBooking(_("You have no booking today to check in to."))

    def rank(booking: Booking) -> tuple[bool, bool, bool]:
        is_in_use = booking.checked_in and booking.status == Booking.Status.CONFIRMED
        return not check_in_window.is_open(booking, space=space, now=now), booking.ends_at <= now, not is_in_use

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
    closes_at = check_in_window.closes_at(booking, space, by_staff=by_staff)
    if booking.status == Booking.Status.NO_SHOW or (now > closes_at and not booking.checked_in):
        text = _("Check-in for %(stay)s has closed. Please ask at reception.")
        raise TooLate(text % {"stay": booking.stay})
    rules.check_still_booked(booking)
    if now < check_in_window.opens_at(booking) and not booking.checked_in:
        values = {"stay": booking.stay, "time": formats.clock(check_in_window.opens_at(booking))}
        raise TooEarly(_("Check-in for %(stay)s opens at %(time)s.") % values)


@transaction.atomic
def mark_checked_in(*, booking: Booking, by: User | None, now: datetime) -> None:
    """It, and those that follow on from it. The caller has locked it and checked the time."""
    current: Booking | None = booking
    while current and current.status == Booking.Status.CONFIRMED and not current.checked_in:
        current.checked_in_at = now
        Booking.objects.filter(pk=current.pk).update(checked_in_at=now)
        record(current, BookingEvent.Kind.CHECKED_IN, by=by, now=now)
        follower = check_in_window.follower_of(current)
        current = follower and lock_booking(follower)
