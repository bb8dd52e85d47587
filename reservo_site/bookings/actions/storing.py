"""Writing bookings with their slots, ledger lines and included time. Callers hold the locks."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from reservo_site.accounts.models import User
from reservo_site.bookings.attendance import checking_in
from reservo_site.bookings.billing.ledger import draft_charge, post_charge
from reservo_site.bookings.history import draft_event
from reservo_site.bookings.models import Booking, BookingEvent, Charge, Price, Slot, Space
from reservo_site.bookings.pricing import Payer, included_time
from reservo_site.bookings.signals import time_freed
from reservo_site.bookings.stays import Stay
from reservo_site.bookings.waitlist import holds


def draft_booking(
    member: User, stay: Stay, price: Price, *, payer: Payer, space: Space, title: str = "", guests: Sequence[str] = ()
) -> Booking:
    booking = Booking(
        member=member,
        company_id=payer.company_id,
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
def store_bookings(drafts: Sequence[Booking], *, by: User | None, now: datetime, imported: bool = False) -> None:
    """The caller has locked their rooms and checked the rules, and tells the members."""
    kind = BookingEvent.Kind.IMPORTED if imported else BookingEvent.Kind.BOOKED
    for draft in drafts:
        if draft.check_in_minutes and now >= checking_in.opens_at(draft):
            draft.checked_in_at = now
    bookings = Booking.objects.bulk_create(drafts)
    Slot.objects.bulk_create(slot for booking in bookings for slot in booking.slots_needed())
    Charge.objects.bulk_create(draft_charge(b, Charge.Kind.BOOKING, b.price_cents, now=now) for b in bookings)
    included_time.draw(bookings, now=now)
    BookingEvent.objects.bulk_create(draft_event(booking, kind, by=by, now=now) for booking in bookings)


@transaction.atomic(savepoint=False)
def store_closed(drafts: Sequence[Booking], *, by: User | None, now: datetime) -> None:
    """Imported bookings that were cancelled or missed. They hold no room, and cost only their fee."""
    bookings = Booking.objects.bulk_create(drafts)
    fees = {Booking.Status.CANCELLED.value: Charge.Kind.LATE_FEE, Booking.Status.NO_SHOW.value: Charge.Kind.NO_SHOW_FEE}
    Charge.objects.bulk_create(draft_charge(b, fees[b.status], b.fee_cents, now=now) for b in bookings if b.fee_cents)
    BookingEvent.objects.bulk_create(draft_event(b, BookingEvent.Kind(b.status), by=by, now=now) for b in bookings)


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
        booking.checked_in_at = now if checking_in.needs_no_asking(booking, now=now) else None
    booking.set_price(price)
    booking.sequence += 1
    booking.save()
    post_charge(booking, Charge.Kind.BOOKING, booking.price_cents, now=now)
    included_time.draw([booking], now=now)
