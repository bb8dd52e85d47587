"""The only functions that change a booking.

Each is one transaction with the booking's slots, ledger lines, history and mail. Locks are always
taken room first, then proposal, then booking, then member, then company, then the books.

`by` is who acts (None for a command); the caller checks their rights. A caller that passes a price has worked it out
while holding the payer's lock.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings import refusals
from reservo_site.bookings.attendance import window
from reservo_site.bookings.attendance.no_shows import mark_no_show as mark_no_show, undo_no_show as undo_no_show
from reservo_site.bookings.availability import rules
from reservo_site.bookings.billing.ledger import post_charge
from reservo_site.bookings.guests import admit_guests, guest_list
from reservo_site.bookings.locks import lock_booking, lock_room
from reservo_site.bookings.mail import notices
from reservo_site.bookings.models import Booking, BookingEvent, Charge, Space
from reservo_site.bookings.models.price import Price
from reservo_site.bookings.pricing import Pricer, included_time, with_extras
from reservo_site.bookings.pricing.extras import checked_order
from reservo_site.bookings.pricing.payers import Payer, lock_payers
from reservo_site.bookings.signals import time_freed
from reservo_site.bookings.stays import Stay, next_quarter
from reservo_site.bookings.storing import (
    close_booking,
    draft_booking,
    record,
    relocate,
    store_bookings,
)
from reservo_site.bookings.waitlist import holds


@transaction.atomic
def book_stays(
    *,
    member: User,
    stays: Sequence[Stay],
    by: User | None,
    now: datetime,
    title: str = "",
    guests: Sequence[str] = (),
    imported: bool = False,
    extras: Mapping[str, int] = {},
    prices: Sequence[Price] = (),
    by_staff: bool = False,
) -> list[Booking]:
    """Book all of these stays in one room, or none. The member is told, unless they were `imported`."""
    room, space, payer = lock_room(stays[0].room), Space.load(), Payer.of(member)
    lock_payers(payer, members=[member.pk])
    guests = guest_list(guests)
    admit_guests(member=member, room=room, guests=guests, now=now)
    bookings, pricer = [], Pricer.of(payer)
    for index, stay in enumerate(Stay(room, stay.starts_at, stay.ends_at) for stay in stays):
        rules.check_booking(stay, now=now, guests=guests, member=member)
        holds.make_way(member=member, stay=stay, now=now)
        extras = checked_order(extras, starts_at=stay.starts_at, now=now)
        price = prices[index] if prices else pricer.draw(stay, extras)
        draft = draft_booking(
            member=member,
            stay=stay,
            title=title,
            plan=pricer.plan,
            space=space,
            guests=guests,
            price=price,
            payer=payer,
        )
        draft.checked_in_at = now if window.needs_no_asking(draft, now=now) else None
        draft.awaits_approval = room.needs_approval and not (imported or by_staff)
        bookings.append(draft)
        store_bookings(bookings[-1:], by=by, now=now, imported=imported)
    if not imported:
        notices.tell_booked(bookings, now=now)
    return bookings


def book_room(
    *,
    member: User,
    stay: Stay,
    by: User | None,
    now: datetime,
    title: str = "",
    guests: Sequence[str] = (),
    extras: Mapping[str, int] = {},
    by_staff: bool = False,
) -> Booking:
    return book_stays(
        member=member, stays=[stay], by=by, now=now, title=title, guests=guests, extras=extras, by_staff=by_staff
    )[0]


@transaction.atomic
def edit_booking(
    *,
    booking: Booking,
    title: str | None = None,
    guests: Sequence[str] | None = None,
    extras: Mapping[str, int] | None = None,
    by: User,
    now: datetime,
) -> Booking:
    """None keeps what is there. Staff may correct the title of a booking that is over, and then nobody is told."""
    booking = lock_booking(booking)
    old_title, old_guests, old_extras = booking.title, booking.guests, booking.extras
    if title is not None and title != old_title:
        booking.title = title
        record(booking, BookingEvent.Kind.RETITLED, by=by, now=now, note=title)
    if guests is not None and set(guests := guest_list(guests)) != set(old_guests):
        rules.check_changeable(booking, now=now)
        admit_guests(member=booking.member, room=booking.room, guests=guests, now=now, already=old_guests)
        booking.guests = guests
        record(booking, BookingEvent.Kind.GUESTS, by=by, now=now)
    if extras is not None:
        _change_extras(booking, extras, by=by, now=now)
    if (booking.title, booking.guests, booking.extras) != (old_title, old_guests, old_extras):
        booking.sequence += 1
        booking.save()
        if booking.status == Booking.Status.CONFIRMED and now < booking.ends_at:
            notices.tell_edited(booking, old_title=old_title, old_guests=old_guests, now=now)
    return booking


def _change_extras(booking: Booking, extras: Mapping[str, int], *, by: User, now: datetime) -> None:
    extras = checked_order(extras, starts_at=booking.starts_at, now=now, already=booking.extras)
    if extras != booking.extras:
        rules.check_changeable(booking, now=now)
        lock_payers(Payer.of_booking(booking), members=[booking.member_id])
        post_charge(booking, Charge.Kind.REVERSAL, -booking.price_cents, now=now)
        booking.extras = extras
        booking.set_price(with_extras(booking.price, extras))
        post_charge(booking, Charge.Kind.BOOKING, booking.price_cents, now=now)
        record(booking, BookingEvent.Kind.EXTRAS, by=by, now=now)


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


@transaction.atomic
def cancel_booking(*, booking: Booking, by: User, now: datetime, by_staff: bool = False) -> Booking:
    booking = lock_booking(booking)
    rules.check_cancellation(booking, now=now, by_staff=by_staff)
    close_booking(booking, Booking.Status.CANCELLED, is_free=booking.is_free_to_cancel(now), now=now)
    record(booking, BookingEvent.Kind.CANCELLED, by=by, now=now)
    notices.tell_cancelled(booking, now=now)
    return booking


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


@transaction.atomic
def waive_fee(*, booking: Booking, reason: str, by: User, now: datetime) -> Booking:
    """The included time that it cost comes back too."""
    booking = lock_booking(booking)
    if not (booking.fee_cents or booking.lost_minutes):
        raise refusals.NothingToChange(_("That booking has no fee to waive."))
    if booking.fee_cents:
        post_charge(booking, Charge.Kind.WAIVER, -booking.fee_cents, now=now, note=reason)
    included_time.give_back(booking, booking.lost_minutes, now=now)
    booking.fee_cents = booking.lost_minutes = 0
    booking.save()
    record(booking, BookingEvent.Kind.WAIVED, by=by, now=now, note=reason)
    return booking
