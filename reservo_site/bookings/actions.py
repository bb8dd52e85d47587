"""The only functions that change a booking.

Each is one transaction with the booking's slots, ledger lines, history and mail. Locks are always
taken room first, then proposal, then booking, then member.

`by` is who acts (None for a command); the caller checks their rights.
"""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings import notices, refusals, rules
from reservo_site.bookings.availability import find_alternatives
from reservo_site.bookings.guests import admit_guests, guest_list
from reservo_site.bookings.ledger import draft_charge, post_charge
from reservo_site.bookings.models import Block, Booking, BookingEvent, Charge, Plan, Room, Slot, Space
from reservo_site.bookings.pricing import cancellation_fee_cents, late_fee_cents, plan_of, quote_room
from reservo_site.bookings.queries import bookings_during
from reservo_site.bookings.stays import Stay, round_down


def lock_room(room: Room) -> Room:
    """The room as it is now, held until the transaction ends. Racers queue here instead of deadlocking."""
    return Room.objects.select_for_update(no_key=True).get(pk=room.pk)


def lock_booking(booking: Booking) -> Booking:
    return Booking.objects.select_for_update(no_key=True).get(pk=booking.pk)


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
) -> list[Booking]:
    """Book all of these stays in one room, or none. The member is told, unless they were `imported`."""
    room, space, plan = lock_room(stays[0].room), Space.load(), plan_of(member)
    guests = guest_list(guests)
    admit_guests(member=member, room=room, guests=guests, now=now)
    bookings = []
    for stay in (Stay(room, stay.starts_at, stay.ends_at) for stay in stays):
        rules.check_booking(stay, now=now, guests=guests)
        bookings.append(draft_booking(member=member, stay=stay, title=title, plan=plan, space=space, guests=guests))
        store_bookings(bookings[-1:], by=by, now=now, imported=imported)
    if not imported:
        notices.tell_booked(bookings, now=now)
    return bookings


def draft_booking(
    *, member: User, stay: Stay, title: str, plan: Plan, space: Space, guests: Sequence[str] = ()
) -> Booking:
    return Booking(
        member=member,
        room=stay.room,
        starts_at=stay.starts_at,
        ends_at=stay.ends_at,
        held_until=stay.held_until,
        title=title,
        guests=list(guests),
        price_cents=quote_room(room=stay.room, plan=plan, minutes=stay.minutes).price_cents,
        free_cancellation_minutes=space.free_cancellation_minutes,
        fee_percent=space.fee_percent,
    )


@transaction.atomic(savepoint=False)
def store_bookings(drafts: Sequence[Booking], *, by: User | None, now: datetime, imported: bool) -> None:
    """The caller has locked their rooms and checked the rules, and tells the members."""
    kind = BookingEvent.Kind.IMPORTED if imported else BookingEvent.Kind.BOOKED
    bookings = Booking.objects.bulk_create(drafts)
    Slot.objects.bulk_create(slot for booking in bookings for slot in booking.slots_needed())
    Charge.objects.bulk_create(draft_charge(b, Charge.Kind.BOOKING, b.price_cents, now=now) for b in bookings)
    BookingEvent.objects.bulk_create(_event(booking, kind, by=by, now=now) for booking in bookings)


def book_room(
    *, member: User, stay: Stay, by: User | None, now: datetime, title: str = "", guests: Sequence[str] = ()
) -> Booking:
    return book_stays(member=member, stays=[stay], by=by, now=now, title=title, guests=guests)[0]


@transaction.atomic
def edit_booking(
    *, booking: Booking, title: str | None = None, guests: Sequence[str] | None = None, by: User, now: datetime
) -> Booking:
    """None keeps what is there. Staff may correct the title of a booking that is over, and then nobody is told."""
    booking = lock_booking(booking)
    old_title, old_guests = booking.title, booking.guests
    if title is not None and title != old_title:
        booking.title = title
        _record(booking, BookingEvent.Kind.RETITLED, by=by, now=now, note=title)
    if guests is not None and set(guests := guest_list(guests)) != set(old_guests):
        rules.check_changeable(booking, now=now)
        admit_guests(member=booking.member, room=booking.room, guests=guests, now=now, already=old_guests)
        booking.guests = guests
        _record(booking, BookingEvent.Kind.GUESTS, by=by, now=now)
    if (booking.title, booking.guests) != (old_title, old_guests):
        booking.sequence += 1
        booking.save()
        if booking.status == Booking.Status.CONFIRMED and now < booking.ends_at:
            notices.tell_edited(booking, old_title=old_title, old_guests=old_guests, now=now)
    return booking


def retitle_booking(*, booking: Booking, title: str, by: User, now: datetime) -> Booking:
    return edit_booking(booking=booking, title=title, by=by, now=now)


@transaction.atomic
def move_booking(*, booking: Booking, stay: Stay, by: User, now: datetime, by_staff: bool = False) -> Booking:
    stay = Stay(lock_room(stay.room), stay.starts_at, stay.ends_at)
    booking = lock_booking(booking)
    rules.check_move(booking, stay, now=now, by_staff=by_staff)
    post_charge(booking, Charge.Kind.REVERSAL, -booking.price_cents, now=now)
    booking.reminded = booking.reminded and stay.starts_at == booking.starts_at
    booking.room, booking.starts_at, booking.ends_at = stay.room, stay.starts_at, stay.ends_at
    booking.held_until = stay.held_until
    booking.price_cents = quote_room(room=stay.room, plan=plan_of(booking.member), minutes=stay.minutes).price_cents
    booking.sequence += 1
    booking.save()
    post_charge(booking, Charge.Kind.BOOKING, booking.price_cents, now=now)
    _record(booking, BookingEvent.Kind.MOVED, by=by, now=now)
    notices.tell_moved(booking, now=now)
    return booking


@transaction.atomic
def cancel_booking(*, booking: Booking, by: User, now: datetime, by_staff: bool = False) -> Booking:
    booking = lock_booking(booking)
    rules.check_cancellation(booking, now=now, by_staff=by_staff)
    _close(booking, Booking.Status.CANCELLED, fee_cents=cancellation_fee_cents(booking=booking, now=now), now=now)
    _record(booking, BookingEvent.Kind.CANCELLED, by=by, now=now)
    notices.tell_cancelled(booking, now=now)
    return booking


@transaction.atomic
def mark_no_show(*, booking: Booking, by: User, now: datetime) -> Booking:
    booking = lock_booking(booking)
    rules.check_still_booked(booking)
    if now < booking.starts_at:
        raise refusals.TooEarly(_("That booking has not started yet."))
    fee_cents = late_fee_cents(price_cents=booking.price_cents, fee_percent=booking.fee_percent)
    _close(booking, Booking.Status.NO_SHOW, fee_cents=fee_cents, now=now)
    _record(booking, BookingEvent.Kind.NO_SHOW, by=by, now=now)
    notices.tell_missed(booking, now=now)
    return booking


@transaction.atomic
def waive_fee(*, booking: Booking, reason: str, by: User, now: datetime) -> Booking:
    booking = lock_booking(booking)
    if not booking.fee_cents:
        raise refusals.NothingToChange(_("That booking has no fee to waive."))
    post_charge(booking, Charge.Kind.WAIVER, -booking.fee_cents, now=now, note=reason)
    booking.fee_cents = 0
    booking.save()
    _record(booking, BookingEvent.Kind.WAIVED, by=by, now=now, note=reason)
    return booking


def bookings_hit_by(block: Block, *, now: datetime) -> list[Booking]:
    during = bookings_during(max(block.starts_at, now), block.ends_at)
    return list(during.filter(room=block.room, status=Booking.Status.CONFIRMED)) if block.ends_at > now else []


@transaction.atomic
def block_room(*, block: Block, by: User, now: datetime) -> list[Booking]:
    """Store the block, and cancel the bookings that it hits free of charge."""
    lock_room(block.room)
    block.save()
    hit = [lock_booking(booking) for booking in bookings_hit_by(block, now=now)]
    cancelled = [booking for booking in hit if booking in bookings_hit_by(block, now=now)]  # Unchanged meanwhile.
    for booking in cancelled:
        _close(booking, Booking.Status.CANCELLED, fee_cents=0, now=now)
        _record(booking, BookingEvent.Kind.CANCELLED, by=by, now=now, note=block.reason)
    for booking in cancelled:
        alternatives = find_alternatives(booking.stay, now=now)
        notices.tell_cancelled(booking, now=now, reason=block.reason, alternatives=alternatives)
    return cancelled


def _close(booking: Booking, status: Booking.Status, *, fee_cents: int, now: datetime) -> None:
    missed = status == Booking.Status.NO_SHOW
    booking.status, booking.fee_cents = status, fee_cents
    booking.held_until = min(round_down(now), booking.ends_at) if missed else booking.starts_at
    booking.sequence += 1
    booking.save()
    post_charge(booking, Charge.Kind.REVERSAL, -booking.price_cents, now=now)
    if fee_cents:
        post_charge(booking, Charge.Kind.NO_SHOW_FEE if missed else Charge.Kind.LATE_FEE, fee_cents, now=now)


def _record(booking: Booking, kind: BookingEvent.Kind, *, by: User | None, now: datetime, note: str = "") -> None:
    _event(booking, kind, by=by, now=now, note=note).save()


def _event(
    booking: Booking, kind: BookingEvent.Kind, *, by: User | None, now: datetime, note: str = ""
) -> BookingEvent:
    stay = {"room": booking.room, "starts_at": booking.starts_at, "ends_at": booking.ends_at}
    return BookingEvent(booking=booking, kind=kind, by=by, at=now, note=note, **stay)
