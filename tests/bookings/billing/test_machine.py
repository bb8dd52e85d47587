"""Whatever is done in whatever order, money and minutes add up, and a closed statement stays as it is."""

from datetime import date, timedelta

from hypothesis import strategies as st
from hypothesis.stateful import Bundle, initialize, invariant, rule

from reservo_site.accounts.models import User
from reservo_site.bookings import actions
from reservo_site.bookings.billing.ledger import post_adjustment, statement_for
from reservo_site.bookings.billing.month_closing import close_month
from reservo_site.bookings.models import Booking, Charge, IssuedStatement, Room
from reservo_site.bookings.pricing.included_time import left_minutes
from reservo_site.bookings.stays import QUARTER, Stay
from tests.support.machines import Changes, run_until_each_is_done
from tests.support.space import at

MARCH, APRIL = date(2027, 3, 1), date(2027, 4, 1)
STAYS = st.tuples(
    st.sampled_from(["Cabin", "Deck"]), st.sampled_from(["03-31", "04-01"]), st.integers(0, 24), st.integers(2, 20)
)
WHO = st.sampled_from(["rene", "marta", "colin"])
EXTRAS = st.fixed_dictionaries({"coffee": st.integers(0, 3)})
PAYERS = {"rene": ({"rene"}, 60), "marta": ({"marta", "colin"}, 300)}


def as_stay(room, day, start, length):
    first = at(f"{day} 10:00") + start * QUARTER
    return Stay(Room.objects.get(name=room), first, first + length * QUARTER)


class MonthEnd(Changes):
    bookings = Bundle("bookings")

    def __init__(self, done):
        super().__init__(done)
        self.now, self.people, self.issued = at("03-31 07:00"), User.objects.in_bulk(field_name="username"), {}
        self.actor = self.people["owner"]

    @initialize(target=bookings, who=WHO, when=STAYS, extras=EXTRAS)
    def book_first(self, who, when, extras):
        return self.book(who, when, extras)

    @rule(target=bookings, who=WHO, when=STAYS, extras=EXTRAS)
    def book(self, who, when, extras):
        return self.attempt(actions.book_room, member=self.people[who], stay=as_stay(*when), extras=extras)

    @rule(booking=bookings, when=STAYS)
    def move(self, booking, when):
        self.attempt(actions.move_booking, booking=booking, stay=as_stay(*when), by_staff=True)

    @rule(booking=bookings, extras=EXTRAS)
    def edit(self, booking, extras):
        self.attempt(actions.edit_booking, booking=booking, extras=extras)

    @rule(booking=bookings, at_once=st.booleans())
    def cancel(self, booking, at_once):
        if not at_once:
            self.wait_for(booking)
        self.attempt(actions.cancel_booking, booking=booking, by_staff=True)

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

    @rule(cents=st.integers(-500, 500))
    def adjust(self, cents):
        self.attempt(post_adjustment, payer=self.people["rene"], amount_cents=cents, reason="Keys", day=MARCH)

    @rule(hours=st.integers(1, 3))
    def wait(self, hours):
        self.now += timedelta(hours=hours)

    @rule()
    def close(self):
        self.now = max(self.now, at("04-01 07:00"))
        close_month(MARCH, by=None, now=self.now)
        self.issued = self.issued or {name: statement_for(self.people[name], MARCH) for name in PAYERS}

    @invariant()
    def everything_adds_up(self):
        bookings = list(Booking.objects.select_related("room", "member").prefetch_related("charges"))
        for b in bookings:
            owed = b.price_cents if b.status == "confirmed" else b.fee_cents
            assert sum(charge.amount_cents for charge in b.charges.all()) == owed
            assert sum(line["amount_cents"] for line in b.breakdown) == b.price_cents
        total = 0
        for name, (members, allowance) in PAYERS.items():
            for month in (MARCH, APRIL):
                theirs = [b for b in bookings if b.member.username in members and b.stay.day.month == month.month]
                held = sum(b.included_minutes if b.status == "confirmed" else b.lost_minutes for b in theirs)
                assert held + left_minutes(member=self.people[name], month=month) == allowance
                statement = statement_for(self.people[name], month)
                assert statement.total_cents == sum(line.amount_cents for line in statement.lines)
                assert month != MARCH or statement == self.issued.get(name, statement)
                total += statement.total_cents
        assert total == sum(Charge.objects.values_list("amount_cents", flat=True))
        numbers = sorted(IssuedStatement.objects.values_list("number", flat=True))
        assert numbers == [*range(1, len(numbers) + 1)]


def test_any_order_of_changes_keeps_both_ledgers_and_every_statement_right(people):
    changes = ["booked", "moved", "extras", "cancelled", "late_fee", "no_show", "waived"]
    run_until_each_is_done(MonthEnd, [*changes, "charge", "credit", "statement"], steps=20)
