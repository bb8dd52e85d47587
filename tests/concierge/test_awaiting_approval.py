"""The chat never calls a booking made while staff have yet to approve it."""

import pytest

from reservo_site.bookings.models import Room
from tests.support.space import book, facts

SLOT = ("Studio", "03-05 10:00", "11:00")
HELD = "This room needs our staff's approval, and is held for you until they decide."


@pytest.fixture(autouse=True)
def guarded(space):
    Room.objects.filter(name="Studio").update(needs_approval=True)


@pytest.mark.parametrize("more", ["", " every week for 3 weeks"])
def test_a_yes_requests_the_room(chat, more):
    assert HELD in chat.say(f"book Studio on Friday 10-11{more}")["answer"]
    answer = chat.say("yes")["answer"]
    assert answer.startswith("Requested: Studio on Friday 5 March")
    assert answer.endswith(HELD)


def test_lists_and_look_ups_say_which_booking_awaits_approval(chat, pro):
    book(pro, *SLOT)
    book(pro, "Focus", "03-06 10:00", "11:00")
    turn = chat.say("show my bookings")
    assert [row.get("awaits_approval") for row in facts(turn, "bookings", "bookings")[0]] == [True, None]
    assert ["awaiting approval" in line for line in turn["answer"].splitlines()[1:]] == [True, False]
    assert chat.say("when is my next booking?")["answer"].startswith("You have asked for Studio")


def test_a_new_title_leaves_it_awaiting_approval(chat, pro):
    book(pro, *SLOT)
    chat.say('call my Friday booking "Budget"')
    assert HELD in chat.say("yes")["answer"]


def test_moving_an_approved_booking_says_what_is_at_stake_before_the_yes(chat, pro):
    book(pro, *SLOT, by_staff=True)
    assert "if they say no, the booking is cancelled" in chat.say("move my booking to 3pm")["answer"]
    assert chat.say("yes")["answer"].startswith("Requested: Studio on Friday 5 March, 15:00–16:00")


def test_moving_to_a_room_that_needs_no_approval_says_so(chat, pro):
    book(pro, *SLOT)
    assert "That room needs no approval" in chat.say("move my booking to Focus")["answer"]
    assert chat.say("yes")["answer"].startswith("Changed: you now have Focus")


def test_the_fee_does_not_hold_until_it_is_approved(chat, pro):
    book(pro, *SLOT)
    assert "Until it is approved, cancelling is free." in chat.say("what if I miss my Friday booking?")["answer"]
