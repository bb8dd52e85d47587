"""No-shows, and the job that marks those who did not check in. It charges nobody for a fault of ours."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings import refusals
from reservo_site.bookings.attendance import checking_in
from reservo_site.bookings.attendance.checking_in import mark_checked_in
from reservo_site.bookings.availability import rules
from reservo_site.bookings.availability.free import is_free
from reservo_site.bookings.billing.ledger import post_charge
from reservo_site.bookings.ending import close_booking
from reservo_site.bookings.history import record
from reservo_site.bookings.locks import lock_booking, lock_room
from reservo_site.bookings.mail import notices
from reservo_site.bookings.models import Booking, BookingEvent, Charge, Proposal, Space, Watch
from reservo_site.bookings.pricing import Payer, included_time, lock_payers
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.stays import Stay
from reservo_site.bookings.waitlist import holds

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
    watched_from = max(_keep_watch(now) - LONGEST_BREAK + checking_in.EARLY, now - LOOKS_BACK)
    # An outside client has no sign-in, and so no way to check in.
    started = due.filter(starts_at__range=(watched_from, now), member__is_active=True).order_by("starts_at")
    return sum(_settle(booking, now) for booking in started if now > checking_in.closes_at(booking, space))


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
    booking = lock_booking(seen)
    if booking.sequence != seen.sequence or booking.checked_in:
        return False
    if booking.stay.day in Schedule.load().holidays:  # The door may have been locked.
        return False
    if checking_in.follows_one_checked_in(booking):
        mark_checked_in(booking=booking, by=None, now=now)
        return False
    mark_no_show(booking=booking, by=None, now=now)
    return True


@transaction.atomic
def mark_no_show(*, booking: Booking, by: User | None, now: datetime) -> Booking:
    booking = lock_booking(booking)
    rules.check_no_show(booking, now=now)
    close_booking(booking, Booking.Status.NO_SHOW, is_free=False, now=now)
    record(booking, BookingEvent.Kind.NO_SHOW, by=by, now=now)
    notices.tell_missed(booking, now=now, by_staff=by is not None)
    return booking


@transaction.atomic
def undo_no_show(*, booking: Booking, by: User, now: datetime) -> Booking:
    """It stands again at its price, checked in. Its time is taken back from an offer, but not from another booking."""
    room, booking = lock_room(booking.room), lock_booking(booking)
    rules.check_was_missed(booking)
    stay = Stay(room, booking.starts_at, booking.ends_at)
    for offer in holds.in_the_way_of(stay):
        holds.let_go(offer, status=Proposal.Status.FAILED)
    if not is_free(stay, ignoring=booking):
        raise refusals.RoomTaken(_("Some of its time has been booked or blocked since. You can waive the fee instead."))
    lock_payers(Payer.of_booking(booking), members=[booking.member_id])
    if booking.fee_cents:
        post_charge(booking, Charge.Kind.WAIVER, -booking.fee_cents, now=now)
    included_time.give_back(booking, booking.lost_minutes, now=now)
    booking.status, booking.held_until, booking.checked_in_at = Booking.Status.CONFIRMED, stay.held_until, now
    booking.fee_cents = booking.lost_minutes = 0
    booking.sequence += 1
    booking.save()
    post_charge(booking, Charge.Kind.BOOKING, booking.price_cents, now=now)
    included_time.draw([booking], now=now)
    record(booking, BookingEvent.Kind.RESTORED, by=by, now=now)
    notices.tell_restored(booking, now=now)
    return booking
