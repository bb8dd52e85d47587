"""Whatever is done in whatever order, no room is booked twice and the ledger agrees with the bookings."""

from datetime import timedelta
from itertools import combinations

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, initialize, invariant, rule

from reservo_site.accounts.models import User
from reservo_site.bookings import actions
from reservo_site.bookings.billing.ledger import statement_for
from reservo_site.bookings.models import Booking, Room
from reservo_site.bookings.stays import QUARTER, Stay
from tests.support.machines import Changes, run_until_each_is_done
from tests.support.space import NOW

pytestmark = pytest.mark.both_databases

STAYS = st.tuples(st.sampled_from(["Focus", "Studio"]), st.integers(1, 24), st.integers(2, 8))


def as_stay(room, start, length):
    return Stay(Room.objects.get(name=room), NOW + start * QUARTER, NOW + (start + length) * QUARTER)


def owed(booking):
    return booking.price_cents if booking.status == "confirmed" else booking.fee_cents


class Week(Changes):
    bookings = Bundle("bookings")

    def __init__(self, done):
        super().__init__(done)
        self.now, self.actor = NOW, User.objects.get(username="pro")

    @initialize(target=bookings, when=STAYS)
    def book_first(self, when):
        return self.book(when)

    @rule(target=bookings, when=STAYS)
    def book(self, when):
        return self.attempt(actions.book_room, member=self.actor, stay=as_stay(*when))

    @rule(booking=bookings, when=STAYS, by_staff=st.booleans())
    def move(self, booking, when, by_staff):
        self.attempt(actions.move_booking, booking=booking, stay=as_stay(*when), by_staff=by_staff)

    @rule(booking=bookings)
    def cancel(self, booking):
        self.attempt(actions.cancel_booking, booking=booking)

    @rule(booking=bookings, at_once=st.booleans(), forgiven=st.booleans())
    def miss(self, booking, at_once, forgiven):
        if not at_once:
            self.wait_for(booking)
        self.attempt(actions.mark_no_show, booking=booking)
        if forgiven:
            self.waive(booking)

    @rule(booking=bookings)
    def waive(self, booking):
        self.attempt(actions.waive_fee, booking=booking, reason="Goodwill")

    @rule(minutes=st.integers(1, 70))
    def wait(self, minutes):
        self.now += timedelta(minutes=minutes)

    @invariant()
    def no_room_is_booked_twice(self):
        for a, b in combinations(Booking.objects.filter(status="confirmed").select_related("room"), 2):
            assert a.room != b.room or a.stay.held_until <= b.starts_at or b.stay.held_until <= a.starts_at

    @invariant()
    def the_ledger_agrees_with_the_bookings(self):
        bookings = list(Booking.objects.prefetch_related("charges"))
        assert [sum(charge.amount_cents for charge in b.charges.all()) for b in bookings] == [*map(owed, bookings)]
        assert statement_for(member=self.actor, month=NOW.date()).total_cents == sum(map(owed, bookings))


def test_any_order_of_changes_keeps_rooms_apart_and_the_ledger_right(space):
    Room.objects.filter(name="Studio").update(cleaning_minutes=15)
    run_until_each_is_done(Week, ["booked", "moved", "cancelled", "late_fee", "no_show", "waived"], steps=25)
