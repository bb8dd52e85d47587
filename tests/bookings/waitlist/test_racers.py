from contextlib import suppress

import pytest
from django.db import IntegrityError

from reservo_site.accounts.models import User
from reservo_site.bookings import actions, proposals, refusals
from reservo_site.bookings.actions.storing import draft_booking
from reservo_site.bookings.models import Booking, Charge, Price, Space
from reservo_site.bookings.pricing import Payer
from reservo_site.bookings.signals import time_freed
from reservo_site.bookings.waitlist.next_in_line import move_along
from reservo_site.chat.models import Turn
from reservo_site.mail.models import Mail
from tests.bookings.test_scenarios import together
from tests.support.space import NOW, at, book, stay
from tests.support.waiting import SLOT, cancel, open_offers, run_jobs, wait

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db(transaction=True)]
RACERS = 32


@pytest.fixture
def members(space):
    return User.objects.bulk_create(User(username=f"m{n}", email=f"m{n}@example.com") for n in range(RACERS))


def test_one_freed_slot_makes_one_offer(taken, members, monkeypatch):
    for member in members:
        wait(member)
    with monkeypatch.context() as patch:  # Leaves it to the racers.
        patch.setattr(time_freed, "receivers", [])
        actions.cancel_booking(booking=taken, by=taken.member, now=NOW)
    assert open_offers() == []
    together(RACERS, lambda number: run_jobs())
    assert [offer.member for offer in open_offers()] == members[:1]
    assert (Mail.objects.filter(subject__startswith="Held").count(), Turn.objects.count()) == (1, 1)


@pytest.mark.parametrize("takes_it", [True, False])
def test_nobody_else_gets_a_held_slot_even_as_it_changes_hands(taken, basic, third, members, takes_it):
    wait(basic), wait(third)
    cancel(taken)
    (offer,) = open_offers()

    def race(number):
        if number % 8 == 0 and takes_it:
            proposals.confirm_proposal(proposal=offer, now=NOW)
        elif number % 8 == 0:
            proposals.close_proposals([offer])
        elif number % 8 == 1:
            move_along(now=NOW)
        else:
            with suppress(refusals.RoomTaken):
                book(members[number], *SLOT)

    together(RACERS, race)
    holders = [booking.member for booking in Booking.objects.filter(status="confirmed")]
    assert (holders, [offer.member for offer in open_offers()]) == (([basic], []) if takes_it else ([], [third]))


def test_the_database_itself_refuses_a_booking_over_an_offer(taken, basic, third):
    wait(basic)
    cancel(taken)
    draft = draft_booking(third, stay(*SLOT), Price(), payer=Payer.of(third), space=Space.load())
    with pytest.raises(IntegrityError):
        draft.save()


def test_one_no_show_is_charged_and_mailed_once(checking, taken, run_through, clock):
    run_through("03-03 09:45", "03-03 10:10")
    clock.move_to(at("03-03 10:11").timestamp())
    together(RACERS, lambda number: run_jobs())
    assert Charge.objects.filter(kind="no_show_fee").count() == 1
    assert Mail.objects.filter(subject__startswith="Missed").count() == 1
