"""A price that staff agreed lasts until staff change it."""

import pytest

from reservo_site.bookings import actions, proposals
from reservo_site.bookings.pricing import price_for
from reservo_site.bookings.staff import rule_exceptions
from tests.support.space import NOW, stay


@pytest.fixture
def agreed(people):
    terms = {"price_cents": 10000, "extras": {"coffee": 5}, "reason": "Launch", "by": people.owner, "now": NOW}
    return rule_exceptions.book_by_exception(member=people.dora, stay=stay("Deck", "03-04 14:00", "16:00"), **terms)


def owed(booking):
    return sum(charge.amount_cents for charge in booking.charges.all())


@pytest.mark.parametrize(
    ("coffees", "cents"), [([4], 10000), ([0], 10000), ([7], 10600), ([7, 6], 10300), ([7, 2], 10000)]
)
def test_it_covers_its_extras_and_only_further_ones_cost_more(agreed, coffees, cents):
    for count in coffees:
        booking = actions.edit_booking(booking=agreed, extras={"coffee": count}, by=agreed.member, now=NOW)
    assert (owed(booking), booking.price.extras) == (cents, {"coffee": count} if count else {})


@pytest.mark.parametrize(
    ("moves", "cents"),
    [
        ([("Deck", "03-05 10:00", "12:00")], 10000),
        ([("Cabin", "03-05 14:00", "15:00")], 10000),
        ([("Deck", "03-05 14:00", "17:00")], 13000),
        ([("Hangar", "03-05 14:00", "16:00")], 17000),
        (
            [("Hangar", "03-05 14:00", "18:00"), ("Cabin", "03-05 14:00", "15:00"), ("Deck", "03-05 14:00", "16:00")],
            10000,
        ),
    ],
)
def test_a_move_keeps_it_and_adds_the_usual_price_of_what_is_more(agreed, moves, cents):
    for move in moves:
        agreed.refresh_from_db()
        to = stay(*move)
        quote = price_for(member=agreed.member, room=to.room, minutes=to.minutes, starts_at=to.starts_at, moving=agreed)
        proposal = proposals.propose_move(booking=agreed, stay=to, now=NOW)
        proposal.save()
        proposals.confirm_proposal(proposal=proposal, now=NOW)
    assert (quote.price_cents, proposal.price_cents, owed(agreed)) == (cents, cents, cents)


def test_the_desks_move_keeps_it(agreed, people):
    actions.move_booking(
        booking=agreed, stay=stay("Deck", "03-05 10:00", "12:00"), by=people.owner, now=NOW, by_staff=True
    )
    assert owed(agreed) == 10000


def test_emptying_it_brings_the_usual_price_back(agreed, people):
    rule_exceptions.change_by_exception(booking=agreed, stay=agreed.stay, reason="No deal", by=people.owner, now=NOW)
    assert owed(agreed) == 6000 + 5 * 300
