"""An answer's proposals are checked as the one yes would carry them out, and none is left out unsaid."""

from datetime import date, time, timedelta

import pytest

from reservo_site.bookings import proposals
from reservo_site.bookings.actions import book_series
from reservo_site.bookings.actions.storing import draft_booking, store_bookings
from reservo_site.bookings.availability.series import Rhythm, series_dates
from reservo_site.bookings.models import Booking, Plan, Room, Space
from reservo_site.bookings.pricing import Payer, Pricer
from reservo_site.bookings.stays import DAY, Stay
from reservo_site.concierge import changes
from reservo_site.concierge.dialogue import routing
from tests.support.space import NOW, at, book, facts, proposed, stay

SWAP = "cancel Friday and book Focus on Wednesday 10-12"
FRIDAY, WEDNESDAY = ("Focus", "03-05 10:00", "12:00"), ("Focus", "03-03 10:00", "12:00")


@pytest.fixture
def two_hours(pro):
    Plan.objects.filter(name="pro").update(weekly_minutes=120)


@pytest.fixture
def full_week(pro, two_hours):
    return book(pro, *FRIDAY)


def standing():
    return [booking.stay for booking in Booking.objects.filter(status="confirmed").order_by("starts_at")]


def book_many(member, count):
    room, plan, space = Room.objects.get(name="Focus"), Plan.objects.get(name="pro"), Space.load()
    starts = [at("03-08 08:00") + number // 10 * DAY + timedelta(hours=number % 10) for number in range(count)]
    stays = [Stay(room, start, start + timedelta(minutes=30)) for start in starts]
    drafts = [
        draft_booking(member, one, Pricer(plan).price_of(one), payer=Payer.of(member), space=space) for one in stays
    ]
    store_bookings(drafts, by=None, now=NOW, imported=True)


def test_a_cancellation_makes_room_in_the_week_for_the_booking_beside_it(chat, full_week):
    turn = chat.say(SWAP)
    assert (proposed(turn), facts(turn, "refusal")) == ([("cancel", *FRIDAY), ("book", *WEDNESDAY)], [])
    chat.say("yes")
    assert standing() == [stay(*WEDNESDAY)]
    chat.say("undo that")
    chat.say("yes")
    assert standing() == [stay(*FRIDAY)]


def test_a_swap_can_be_amended(chat, full_week):
    chat.say(SWAP)
    turn = chat.say("book Studio on Wednesday 10-12 instead")
    assert proposed(turn) == [("cancel", *FRIDAY), ("book", "Studio", *WEDNESDAY[1:])]


def test_an_expired_swap_is_offered_again_whole(chat, full_week, clock):
    chat.say(SWAP)
    clock.shift(timedelta(hours=1))
    assert proposed(chat.say("yes")) == [("cancel", *FRIDAY), ("book", *WEDNESDAY)]


def test_a_fallback_is_dropped_when_the_swap_allows_the_first_choice(chat, full_week):
    turn = chat.say("cancel Friday. Book Focus on 3 March 10-12 or else on 10 March")
    assert proposed(turn) == [("cancel", *FRIDAY), ("book", *WEDNESDAY)]


def test_of_two_bookings_that_together_pass_the_week_the_second_is_refused(chat, two_hours):
    turn = chat.say("book Focus on Wednesday 10-12 and Studio on Thursday 10-11")
    assert (proposed(turn), facts(turn, "refusal", "reason")) == ([("book", *WEDNESDAY)], ["plan_week"])


def test_bookings_that_grow_together_share_what_is_left_of_the_week(chat, pro, two_hours):
    book(pro, "Focus", "03-04 10:00", "10:30")
    book(pro, "Focus", "03-05 10:00", "10:30")
    turn = chat.say("make all my bookings an hour longer")
    assert proposed(turn) == [("move", "Focus", "03-04 10:00", "11:30")]
    assert facts(turn, "refusal", "reason") == ["plan_week"]


def test_cancelling_all_of_a_hundred_cancels_all(chat, pro):
    book_many(pro, 100)
    chat.say("cancel all my bookings")
    chat.say("yes")
    assert standing() == []


def test_a_long_list_says_what_it_leaves_out_and_them_all_means_those_too(chat, pro):
    book_many(pro, 35)
    assert chat.say("show my bookings")["answer"].endswith("And 5 more.")
    assert len(proposed(chat.say("cancel them all"))) == 35


def test_a_question_says_that_there_are_more_bookings_to_choose_from(chat, pro):
    book_many(pro, 12)
    assert "And 2 more." in chat.say("cancel my booking")["answer"]


def test_more_bookings_than_one_answer_can_change_are_counted(chat, pro, monkeypatch):
    monkeypatch.setattr(changes, "MOST_CHANGED", 3)
    book_many(pro, 5)
    turn = chat.say("cancel all my bookings")
    assert len(proposed(turn)) == 3
    assert "so I have left out the last 2, from Focus, Monday 8 March, 11:00–11:30 on." in turn["answer"]


def test_a_booking_is_found_however_many_come_before_it(chat, pro):
    book_many(pro, 400)
    book(pro, "Studio", "04-30 10:00", "11:00")
    assert proposed(chat.say("cancel my Studio booking")) == [("cancel", "Studio", "04-30 10:00", "11:00")]


def test_a_follow_up_covers_every_room_that_was_compared(chat):
    for number in range(routing.OPTIONS_IN_A_PART):
        Room.objects.create(name=f"Booth {number}", seats=2, rate_cents=1000)
    compared = facts(chat.say("compare the prices of all the rooms for 2 hours"), "quote", "room")
    assert sorted(facts(chat.say("and for 3 hours?"), "quote", "room")) == sorted(compared)
    assert len(compared) == Room.objects.count()


def test_a_series_longer_than_any_can_be_says_where_it_stops(pro, monkeypatch):
    monkeypatch.setattr("reservo_site.bookings.availability.series.MOST_DATES", 3)
    monkeypatch.setattr(book_series, "MOST_DATES", 3)
    days = series_dates(Rhythm(), first=date(2027, 3, 8), count=9, until=None)
    rooms = Room.objects.filter(name="Focus")
    proposal, skipped = proposals.propose_series(member=pro, rooms=rooms, days=days, start=time(9), minutes=60, now=NOW)
    assert proposal.count == 3
    assert [one.refusal.message for one in skipped] == [
        "A series has at most 3 dates. Book those from Monday 29 March on as another."
    ]


def test_a_cancellation_frees_its_room_for_the_booking_beside_it(chat, pro):
    book(pro, "Focus", "03-05 10:00", "11:00")
    turn = chat.say("cancel my booking and book Focus on Friday 10-12")
    assert (proposed(turn), facts(turn, "refusal")) == ([("cancel", *FRIDAY[:2], "11:00"), ("book", *FRIDAY)], [])
    chat.say("yes")
    assert standing() == [stay(*FRIDAY)]


def test_two_bookings_cannot_have_one_room_at_once(chat):
    turn = chat.say("book Focus on Friday 10-12. Also book Focus on Friday 11-13")
    assert (len(proposed(turn)), facts(turn, "refusal", "reason")) == (1, ["taken"])
