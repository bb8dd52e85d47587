"""Looking bookings up."""

from collections import Counter
from datetime import date, datetime, time, timedelta

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.models import Booking
from reservo_site.bookings.pricing import company_managed_by
from reservo_site.bookings.refusals import NoBooking, NotAManager
from reservo_site.bookings.stays import DAY, LONGEST_MINUTES, instant
from reservo_site.common import formats

HABIT = timedelta(days=90)


def upcoming_bookings(*, member: User, now: datetime) -> QuerySet[Booking]:
    """Soonest first, counting one that is under way."""
    bookings = Booking.objects.filter(member=member, status=Booking.Status.CONFIRMED, ends_at__gt=now)
    return bookings.select_related("room").order_by("starts_at", "id")


def company_bookings(*, member: User, now: datetime) -> QuerySet[Booking]:
    """The upcoming bookings that a manager's company pays for, soonest first."""
    if (company := company_managed_by(member)) is None:
        raise NotAManager(_("Only a company's managers can see its bookings. You can see your own."))
    bookings = company.bookings.filter(status=Booking.Status.CONFIRMED, ends_at__gt=now)
    return bookings.select_related("room", "member").order_by("starts_at", "id")


def own_booking(*, member: User, booking_id: int | None) -> Booking:
    booking = Booking.objects.filter(member=member, pk=booking_id or 0).select_related("room").first()
    if booking is None:
        raise NoBooking(_("I can't find a booking of yours like that."))
    return booking


def last_booking(*, member: User, now: datetime) -> Booking | None:
    """The latest that has started and was not cancelled."""
    return started_bookings(member, now).first()


def usual_stay(*, member: User, now: datetime) -> Booking | None:
    """The latest with the room, start and length that they had most in the last 90 days. The latest wins a tie."""

    def habit(booking: Booking) -> tuple[int, time, int]:
        return booking.room_id, formats.local(booking.starts_at).time(), booking.stay.minutes

    recent = list(started_bookings(member, now).filter(starts_at__gte=now - HABIT))
    counts = Counter(map(habit, recent))
    return max(recent, key=lambda booking: counts[habit(booking)], default=None)


def started_bookings(member: User, now: datetime) -> QuerySet[Booking]:
    bookings = Booking.objects.filter(member=member, starts_at__lte=now).exclude(status=Booking.Status.CANCELLED)
    return bookings.select_related("room").order_by("-starts_at", "-id")


def bookings_during(starts_at: datetime, ends_at: datetime) -> QuerySet[Booking]:
    # The lower bound on the start changes no result, and lets the index do the work.
    earliest = starts_at - timedelta(minutes=LONGEST_MINUTES)
    bookings = Booking.objects.filter(starts_at__gt=earliest, starts_at__lt=ends_at, ends_at__gt=starts_at)
    return bookings.select_related("room", "member").order_by("starts_at", "id")


def bookings_to_prepare(day: date) -> list[Booking]:
    """Those that start on this day and have extras."""
    standing = bookings_during(instant(day), instant(day + DAY)).filter(status=Booking.Status.CONFIRMED)
    return [booking for booking in standing if booking.extras and booking.stay.day == day]
