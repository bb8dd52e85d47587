"""Leaving early."""

from datetime import datetime

from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.availability import rules
from reservo_site.bookings.drafts import draft
from reservo_site.bookings.models import Booking, Proposal
from reservo_site.bookings.queries import upcoming_bookings
from reservo_site.bookings.refusals import NoBooking
from reservo_site.bookings.stays import Stay, next_quarter


def propose_release(*, member: User, now: datetime) -> Proposal:
    """Of the booking under way; of several, the one that started first."""
    booking = upcoming_bookings(member=member, now=now).filter(starts_at__lte=now).first()
    if booking is None:
        raise NoBooking(_("You have no booking under way, so there is no room to free."))
    return propose_ending(booking=booking, now=now)


def propose_ending(*, booking: Booking, now: datetime) -> Proposal:
    rules.check_release(booking, now=now)
    stay = Stay(booking.room, booking.starts_at, next_quarter(now))
    return draft(Proposal.Action.RELEASE, booking.member, [stay], now=now, booking=booking)
