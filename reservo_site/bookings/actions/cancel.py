"""Cancelling a booking, and waiving the fee that it cost."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext_lazy

from reservo_site.accounts.models import User
from reservo_site.bookings.action import Action
from reservo_site.bookings.availability import rules
from reservo_site.bookings.billing.ledger import post_charge
from reservo_site.bookings.drafts import draft
from reservo_site.bookings.ending import close_booking
from reservo_site.bookings.history import record
from reservo_site.bookings.locks import lock_booking
from reservo_site.bookings.mail import notices
from reservo_site.bookings.models import Booking, BookingEvent, Charge, Proposal
from reservo_site.bookings.pricing import cancellation_fee_cents, included_time, minutes_lost


class Cancel(Action):
    name, label, done = "cancel", gettext_lazy("Cancel booking"), gettext_lazy("Cancelled: %(stay)s")
    turn, frees_time = 0, True

    def renew(self, now: datetime) -> Proposal:
        return propose_cancellation(booking=self.booking, now=now)

    def carry_out(self, now: datetime) -> list[Booking]:
        return [cancel_booking(booking=self.booking, by=self.proposal.member, now=now)]

    def opposite(self, now: datetime) -> list[Proposal]:
        return [self.renew_as("book", now, **self.booking_as_left().meeting)]

    @property
    def amount_cents(self) -> int:
        return self.proposal.fee_cents


def propose_cancellation(*, booking: Booking, now: datetime) -> Proposal:
    rules.check_cancellation(booking, now=now)
    proposal = draft(Cancel.name, booking.member, [booking.stay], now=now, booking=booking, price=booking.price)
    proposal.fee_cents = cancellation_fee_cents(booking=booking, now=now)
    if not booking.is_free_to_cancel(now):
        proposal.lost_minutes = minutes_lost(included_minutes=booking.included_minutes, fee_percent=booking.fee_percent)
    return proposal


@transaction.atomic
def cancel_booking(*, booking: Booking, by: User, now: datetime, by_staff: bool = False) -> Booking:
    booking = lock_booking(booking)
    rules.check_cancellation(booking, now=now, by_staff=by_staff)
    close_booking(booking, Booking.Status.CANCELLED, is_free=booking.is_free_to_cancel(now), now=now)
    record(booking, BookingEvent.Kind.CANCELLED, by=by, now=now)
    notices.tell_cancelled(booking, now=now)
    return booking


@transaction.atomic
def waive_fee(*, booking: Booking, reason: str, by: User, now: datetime) -> Booking:
    """The included time that it cost comes back too."""
    booking = lock_booking(booking)
    rules.check_has_a_fee(booking)
    if booking.fee_cents:
        post_charge(booking, Charge.Kind.WAIVER, -booking.fee_cents, now=now, note=reason)
    included_time.give_back(booking, booking.lost_minutes, now=now)
    booking.fee_cents = booking.lost_minutes = 0
    booking.save()
    record(booking, BookingEvent.Kind.WAIVED, by=by, now=now, note=reason)
    return booking
