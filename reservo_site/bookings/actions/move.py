"""Changing a booking's room or times."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _, gettext_lazy

from reservo_site.accounts.models import User
from reservo_site.bookings.action import Action
from reservo_site.bookings.actions.storing import relocate
from reservo_site.bookings.availability import rules
from reservo_site.bookings.drafts import draft
from reservo_site.bookings.history import record
from reservo_site.bookings.locks import lock_booking, lock_room
from reservo_site.bookings.mail import notices
from reservo_site.bookings.models import Booking, BookingEvent, Price, Proposal
from reservo_site.bookings.pricing import Payer, Pricer, included_time, lock_payers
from reservo_site.bookings.stays import Stay


class Move(Action):
    name, label, done = "move", gettext_lazy("Move"), gettext_lazy("Moved: %(stay)s")
    turn, frees_time, takes_time = 1, True, True

    def renew(self, now: datetime) -> Proposal:
        return propose_move(booking=self.booking, stay=self.proposal.stay, now=now)

    def carry_out(self, now: datetime) -> list[Booking]:
        stay, price = self.proposal.stay, self.proposal.prices[0]
        return [move_booking(booking=self.booking, stay=stay, by=self.proposal.member, now=now, price=price)]

    def opposite(self, now: datetime) -> list[Proposal]:
        booking = self.booking_as_left()
        move = booking.events.filter(kind=BookingEvent.Kind.MOVED).latest("id")
        return [propose_move(booking=booking, stay=booking.events.filter(id__lt=move.id).latest("id").stay, now=now)]

    @property
    def replaces(self) -> str:
        return _("This replaces %(old)s.") % {"old": self.proposal.booking}

    @property
    def needs_approval(self) -> bool:
        return bool(self.proposal.booking and self.proposal.booking.needs_approval_for(self.proposal.stay))


def propose_move(*, booking: Booking, stay: Stay, now: datetime) -> Proposal:
    rules.check_move(booking, stay, now=now)
    return draft(Move.name, booking.member, [stay], now=now, booking=booking)


@transaction.atomic
def move_booking(
    *, booking: Booking, stay: Stay, by: User, now: datetime, by_staff: bool = False, price: Price | None = None
) -> Booking:
    stay = Stay(lock_room(stay.room), stay.starts_at, stay.ends_at)
    booking = lock_booking(booking)
    lock_payers(Payer.of_booking(booking), members=[booking.member_id])
    rules.check_move(booking, stay, now=now, by_staff=by_staff)
    if by_staff:  # Moving it is no decision on it.
        booking.awaits_approval = booking.awaits_approval and stay.room.needs_approval
    else:
        booking.awaits_approval, booking.desk_knows = booking.needs_approval_for(stay), False
    included_time.give_back(booking, booking.included_minutes, now=now)
    price = price or Pricer.of(Payer.of_booking(booking)).draw_moved(booking, stay)
    relocate(booking, stay, price, now=now)
    record(booking, BookingEvent.Kind.MOVED, by=by, now=now)
    notices.tell_moved(booking, now=now)
    return booking
