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
from reservo_site.bookings import attendance, holds, included, notices, refusals, rules
from reservo_site.bookings.availability import is_free
from reservo_site.bookings.extras import checked_order
from reservo_site.bookings.guests import admit_guests, guest_list
from reservo_site.bookings.ledger import draft_charge, post_charge
from reservo_site.bookings.models import Booking, BookingEvent, Charge, Plan, Proposal, Room, Slot, Space
from reservo_site.bookings.payers import Payer, lock_payers
from reservo_site.bookings.prices import Price
from reservo_site.bookings.pricing import LateCost, Pricer, with_extras
from reservo_site.bookings.signals import time_freed
from reservo_site.bookings.stays import Stay, next_quarter, round_down


def lock_room(room: Room) -> Room:
    """The room as it is now, held until the transaction ends. Racers queue here instead of deadlocking."""
    return Room.objects.select_for_update(no_key=True).get(pk=room.pk)


def lock_all_rooms() -> None:
    """For a change that may end in an offer of any of them."""
    list(Room.objects.select_for_update(no_key=True).order_by("pk").values("pk"))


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
        draft.checked_in_at = now if attendance.needs_no_asking(draft, now=now) else None
        draft.awaits_approval = room.needs_approval and not (imported or by_staff)
        bookings.append(draft)
        store_bookings(bookings[-1:], by=by, now=now, imported=imported)
    if not imported:
        notices.tell_booked(bookings, now=now)
    return bookings


def draft_booking(
    *,
    member: User,
    stay: Stay,
    title: str,
    plan: Plan,
    space: Space,
    guests: Sequence[str] = (),
    price: Price | None = None,
    payer: Payer | None = None,
) -> Booking:
    """With no `price`, it costs what `plan` makes of it with no included time."""
    price = price or Pricer(plan).price_of(stay)
    booking = Booking(
        member=member,
        company_id=(payer or Payer.of(member)).company_id,
        room=stay.room,
        starts_at=stay.starts_at,
        ends_at=stay.ends_at,
        held_until=stay.held_until,
        title=title,
        guests=list(guests),
        extras=price.extras,
        free_cancellation_minutes=space.free_cancellation_minutes,
        fee_percent=space.fee_percent,
        check_in_minutes=space.check_in_minutes,
    )
    booking.set_price(price)
    return booking


@transaction.atomic(savepoint=False)
def store_bookings(drafts: Sequence[Booking], *, by: User | None, now: datetime, imported: bool) -> None:
    """The caller has locked their rooms and checked the rules, and tells the members."""
    kind = BookingEvent.Kind.IMPORTED if imported else BookingEvent.Kind.BOOKED
    for draft in drafts:
        if draft.check_in_minutes and now >= attendance.opens_at(draft):
            draft.checked_in_at = now
    bookings = Booking.objects.bulk_create(drafts)
    Slot.objects.bulk_create(slot for booking in bookings for slot in booking.slots_needed())
    Charge.objects.bulk_create(draft_charge(b, Charge.Kind.BOOKING, b.price_cents, now=now) for b in bookings)
    included.draw(bookings, now=now)
    BookingEvent.objects.bulk_create(_event(booking, kind, by=by, now=now) for booking in bookings)


@transaction.atomic(savepoint=False)
def store_closed(drafts: Sequence[Booking], *, by: User | None, now: datetime) -> None:
    """Imported bookings that were cancelled or missed. They hold no room, and cost only their fee."""
    bookings = Booking.objects.bulk_create(drafts)
    fees = {Booking.Status.CANCELLED.value: Charge.Kind.LATE_FEE, Booking.Status.NO_SHOW.value: Charge.Kind.NO_SHOW_FEE}
    Charge.objects.bulk_create(draft_charge(b, fees[b.status], b.fee_cents, now=now) for b in bookings if b.fee_cents)
    BookingEvent.objects.bulk_create(_event(b, BookingEvent.Kind(b.status), by=by, now=now) for b in bookings)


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


def retitle_booking(*, booking: Booking, title: str, by: User, now: datetime) -> Booking:
    return edit_booking(booking=booking, title=title, by=by, now=now)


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
    included.give_back(booking, booking.included_minutes, now=now)
    price = price or Pricer.of(Payer.of_booking(booking)).draw_moved(booking, stay)
    relocate(booking, stay, price, now=now)
    record(booking, BookingEvent.Kind.MOVED, by=by, now=now)
    notices.tell_moved(booking, now=now)
    return booking


def relocate(booking: Booking, stay: Stay, price: Price, *, now: datetime) -> None:
    """The caller holds the locks, has checked the rules and has given the included time back."""
    post_charge(booking, Charge.Kind.REVERSAL, -booking.price_cents, now=now)
    holds.make_way(member=booking.member, stay=stay, now=now)
    time_freed.send(Booking, room_id=booking.room_id, now=now)
    keeps_its_start = stay.starts_at == booking.starts_at
    booking.reminded = booking.reminded and keeps_its_start
    booking.room, booking.starts_at, booking.ends_at = stay.room, stay.starts_at, stay.ends_at
    booking.held_until, booking.released_minutes = stay.held_until, 0
    if not keeps_its_start:
        booking.checked_in_at = now if attendance.needs_no_asking(booking, now=now) else None
    booking.set_price(price)
    booking.sequence += 1
    booking.save()
    post_charge(booking, Charge.Kind.BOOKING, booking.price_cents, now=now)
    included.draw([booking], now=now)


@transaction.atomic
def cancel_booking(*, booking: Booking, by: User, now: datetime, by_staff: bool = False) -> Booking:
    booking = lock_booking(booking)
    rules.check_cancellation(booking, now=now, by_staff=by_staff)
    _close(booking, Booking.Status.CANCELLED, is_free=booking.is_free_to_cancel(now), now=now)
    record(booking, BookingEvent.Kind.CANCELLED, by=by, now=now)
    notices.tell_cancelled(booking, now=now)
    return booking


@transaction.atomic
def mark_no_show(*, booking: Booking, by: User | None, now: datetime) -> Booking:
    booking = lock_booking(booking)
    rules.check_still_booked(booking)
    if now < booking.starts_at:
        raise refusals.TooEarly(_("That booking has not started yet."))
    _close(booking, Booking.Status.NO_SHOW, is_free=False, now=now)
    record(booking, BookingEvent.Kind.NO_SHOW, by=by, now=now)
    notices.tell_missed(booking, now=now, by_staff=by is not None)
    return booking


@transaction.atomic
def undo_no_show(*, booking: Booking, by: User, now: datetime) -> Booking:
    """It stands again at its price, checked in. Its time is taken back from an offer, but not from another booking."""
    room, booking = lock_room(booking.room), lock_booking(booking)
    if booking.status != Booking.Status.NO_SHOW:
        raise refusals.NothingToChange(_("That booking is not marked as a no-show."))
    stay = Stay(room, booking.starts_at, booking.ends_at)
    for offer in holds.in_the_way_of(stay):
        holds.let_go(offer, status=Proposal.Status.FAILED)
    if not is_free(stay, ignoring=booking):
        raise refusals.RoomTaken(_("Some of its time has been booked or blocked since. You can waive the fee instead."))
    lock_payers(Payer.of_booking(booking), members=[booking.member_id])
    if booking.fee_cents:
        post_charge(booking, Charge.Kind.WAIVER, -booking.fee_cents, now=now)
    included.give_back(booking, booking.lost_minutes, now=now)
    booking.status, booking.held_until, booking.checked_in_at = Booking.Status.CONFIRMED, stay.held_until, now
    booking.fee_cents = booking.lost_minutes = 0
    booking.sequence += 1
    booking.save()
    post_charge(booking, Charge.Kind.BOOKING, booking.price_cents, now=now)
    included.draw([booking], now=now)
    record(booking, BookingEvent.Kind.RESTORED, by=by, now=now)
    notices.tell_restored(booking, now=now)
    return booking


@transaction.atomic
def mark_checked_in(*, booking: Booking, by: User | None, now: datetime) -> None:
    """It, and those that follow on from it. The caller has locked it and checked the time."""
    current: Booking | None = booking
    while current and current.status == Booking.Status.CONFIRMED and not current.checked_in:
        current.checked_in_at = now
        Booking.objects.filter(pk=current.pk).update(checked_in_at=now)
        record(current, BookingEvent.Kind.CHECKED_IN, by=by, now=now)
        follower = attendance.follower_of(current)
        current = follower and lock_booking(follower)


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
    included.give_back(booking, booking.lost_minutes, now=now)
    booking.fee_cents = booking.lost_minutes = 0
    booking.save()
    record(booking, BookingEvent.Kind.WAIVED, by=by, now=now, note=reason)
    return booking


def cancel_free(booking: Booking, *, reason: str, by: User | None, now: datetime) -> None:
    """The caller has locked it, and tells whoever should know."""
    _close(booking, Booking.Status.CANCELLED, is_free=True, now=now)
    record(booking, BookingEvent.Kind.CANCELLED, by=by, now=now, note=reason)


def _close(booking: Booking, status: Booking.Status, *, is_free: bool, now: datetime) -> None:
    missed = status == Booking.Status.NO_SHOW
    cost = LateCost() if is_free or booking.awaits_approval else LateCost.of(booking)
    fee_cents, booking.lost_minutes = cost.fee_cents, cost.lost_minutes
    included.give_back(booking, booking.included_minutes - booking.lost_minutes, now=now)
    booking.status, booking.fee_cents, booking.awaits_approval = status, fee_cents, False
    booking.held_until = min(round_down(now), booking.ends_at) if missed else booking.starts_at
    booking.sequence += 1
    booking.save()
    post_charge(booking, Charge.Kind.REVERSAL, -booking.price_cents, now=now)
    if fee_cents:
        post_charge(booking, Charge.Kind.NO_SHOW_FEE if missed else Charge.Kind.LATE_FEE, fee_cents, now=now)
    time_freed.send(Booking, room_id=booking.room_id, now=now)


def record(booking: Booking, kind: BookingEvent.Kind, *, by: User | None, now: datetime, note: str = "") -> None:
    _event(booking, kind, by=by, now=now, note=note).save()


def _event(
    booking: Booking, kind: BookingEvent.Kind, *, by: User | None, now: datetime, note: str = ""
) -> BookingEvent:
    stay = {"room": booking.room, "starts_at": booking.starts_at, "ends_at": booking.ends_at}
    return BookingEvent(booking=booking, kind=kind, by=by, at=now, note=note, **stay)
