"""Leaving early, so that the rest of the booking is free for others."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils.translation import gettext as _, gettext_lazy

from reservo_site.accounts.models import User
from reservo_site.bookings.action import Action
from reservo_site.bookings.availability import rules
from reservo_site.bookings.drafts import draft
from reservo_site.bookings.history import record
from reservo_site.bookings.locks import lock_booking
from reservo_site.bookings.mail import notices
from reservo_site.bookings.models import Booking, BookingEvent, Proposal
from reservo_site.bookings.queries import upcoming_bookings
from reservo_site.bookings.refusals import NoBooking, NothingToUndo
from reservo_site.bookings.signals import time_freed
from reservo_site.bookings.stays import Stay, next_quarter


class Release(Action):
    name, label, done = "release", gettext_lazy("Free the room"), gettext_lazy("Ended early: %(stay)s")
    turn, frees_time, takes_time, keeps_price = 0, True, True, True

    def renew(self, now: datetime) -> Proposal:
        return propose_ending(booking=self.booking, now=now)

    def carry_out(self, now: datetime) -> list[Booking]:
        return [release_booking(booking=self.booking, by=self.proposal.member, now=now)]

    def opposite(self, now: datetime) -> list[Proposal]:
        raise NothingToUndo(_("You have freed the room. To stay longer, make a new booking."))


def propose_release(*, member: User, now: datetime) -> Proposal:
    """Of the booking under way; of several, the one that started first."""
    booking = upcoming_bookings(member=member, now=now).filter(starts_at__lte=now).first()
    if booking is None:
        raise NoBooking(_("You have no booking under way, so there is no room to free."))
    return propose_ending(booking=booking, now=now)


def propose_ending(*, booking: Booking, now: datetime) -> Proposal:
    rules.check_release(booking, now=now)
    stay = Stay(booking.room, booking.starts_at, next_quarter(now))
    return draft(Release.name, booking.member, [stay], now=now, booking=booking, price=booking.price)


@transaction.atomic
def release_booking(*, booking: Booking, by: User, now: datetime) -> Booking:
    """End it at the next quarter hour. Neither ledger changes."""
    booking = lock_booking(booking)
    rules.check_release(booking, now=now)
    given_up = booking.ends_at - next_quarter(now)
    booking.ends_at -= given_up
    booking.held_until -= given_up
    booking.released_minutes += given_up // timedelta(minutes=1)
    if booking.check_in_minutes:
        booking.checked_in_at = booking.checked_in_at or now
    booking.sequence += 1
    booking.save()
    record(booking, BookingEvent.Kind.RELEASED, by=by, now=now)
    notices.tell_released(booking, now=now)
    time_freed.send(Booking, room_id=booking.room_id, now=now)
    return booking
