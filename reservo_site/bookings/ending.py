"""Ending a booking that is cancelled or missed: its room, its fee and its included time. Callers hold its lock."""

from datetime import datetime

from reservo_site.accounts.models import User
from reservo_site.bookings.billing.ledger import post_charge
from reservo_site.bookings.history import record
from reservo_site.bookings.models import Booking, BookingEvent, Charge
from reservo_site.bookings.pricing import LateCost, included_time
from reservo_site.bookings.signals import time_freed
from reservo_site.bookings.stays import round_down


def close_booking(booking: Booking, status: Booking.Status, *, is_free: bool, now: datetime) -> None:
    missed = status == Booking.Status.NO_SHOW
    cost = LateCost() if is_free or booking.awaits_approval else LateCost.of(booking)
    fee_cents, booking.lost_minutes = cost.fee_cents, cost.lost_minutes
    included_time.give_back(booking, booking.included_minutes - booking.lost_minutes, now=now)
    booking.status, booking.fee_cents, booking.awaits_approval = status, fee_cents, False
    booking.held_until = min(round_down(now), booking.ends_at) if missed else booking.starts_at
    booking.sequence += 1
    booking.save()
    post_charge(booking, Charge.Kind.REVERSAL, -booking.price_cents, now=now)
    if fee_cents:
        post_charge(booking, Charge.Kind.NO_SHOW_FEE if missed else Charge.Kind.LATE_FEE, fee_cents, now=now)
    time_freed.send(Booking, room_id=booking.room_id, now=now)


def cancel_free(booking: Booking, *, reason: str, by: User | None, now: datetime) -> None:
    """The caller has locked it, and tells whoever should know."""
    close_booking(booking, Booking.Status.CANCELLED, is_free=True, now=now)
    record(booking, BookingEvent.Kind.CANCELLED, by=by, now=now, note=reason)
