"""The opposite of a change that was carried out. It is a proposal like any other, with the ordinary rules and fees."""

from datetime import datetime

from django.utils.translation import gettext as _

from reservo_site.bookings import proposals, waiting
from reservo_site.bookings.models import Booking, BookingEvent, Proposal
from reservo_site.bookings.refusals import NothingToUndo
from reservo_site.bookings.waitlist.places import waits_of


def propose_opposite(done: Proposal, *, now: datetime) -> list[Proposal]:
    if done.action == Proposal.Action.WAIT:
        waits = [wait for wait in waits_of(member=done.member, now=now) if wait.stay == done.stays[0]]
        if not waits:
            raise NothingToUndo(_("You are no longer on the waitlist for that."))
        return [waiting.propose_leaving(wait=waits[0], now=now)]
    if done.action == Proposal.Action.LEAVE_WAIT and done.wait:
        return [waiting.propose_wait(member=done.member, stay=done.stays[0], now=now, **done.wait.meeting)]
    if done.action == Proposal.Action.RELEASE:
        raise NothingToUndo(_("You have freed the room. To stay longer, make a new booking."))
    bookings = list(done.results.select_related("room").order_by("starts_at"))
    if done.action == Proposal.Action.BOOK:
        standing = [booking for booking in bookings if booking.status == Booking.Status.CONFIRMED]
        return [proposals.propose_cancellation(booking=booking, now=now) for booking in standing]
    (booking,) = bookings
    if booking.sequence > done.booking_sequence + 1:
        raise NothingToUndo(_("That booking has changed again since, so tell me how you would like it."))
    if done.action == Proposal.Action.CANCEL:
        meeting = {"title": booking.title, "guests": booking.guests, "extras": booking.extras}
        return [proposals.propose_booking(member=done.member, stays=[booking.stay], now=now, **meeting)]
    if done.action == Proposal.Action.MOVE:
        move = booking.events.filter(kind=BookingEvent.Kind.MOVED).latest("id")
        return [
            proposals.propose_move(
                booking=booking, stay=booking.events.filter(id__lt=move.id).latest("id").stay, now=now
            )
        ]
    return [proposals.propose_edit(booking=booking, now=now, **done.before)]
