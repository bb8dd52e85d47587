"""Nothing that was asked for drops out of a conversation, and nothing that was declined narrows it."""

import pytest

from reservo_site.bookings.models import Booking
from reservo_site.chat.models import Turn
from tests.support.space import at, book, facts, proposed

WEDNESDAYS = ["02-03", "02-10", "02-17", "02-24", "03-03", "03-10", "03-17", "03-24"]


@pytest.fixture
def wednesdays(pro, clock):
    clock.move_to(at("01-26 09:30").timestamp())
    return [book(pro, "Focus", f"{day} 10:00", "11:00") for day in WEDNESDAYS]


def days(turn):
    return [start[:5] for _, _, start, _ in proposed(turn)]


@pytest.mark.parametrize(("reply", "first"), [("1", 3), ("February", 3), ("the second one", 7), ("24 March", 7)])
def test_a_day_that_two_months_have_is_asked_about(wednesdays, chat, reply, first):
    turn = chat.say("cancel my Wednesdays from the 24th on")
    assert (proposed(turn), facts(turn, "question", "missing")) == ([], [["booking", "meaning"]])
    assert days(chat.say(reply)) == WEDNESDAYS[first:]


@pytest.mark.parametrize(
    ("then", "meant"),
    [
        ("Cancel all my bookings", WEDNESDAYS),
        ("Cancel my first two bookings", WEDNESDAYS[:2]),
        ("Cancel my Wednesdays from 10 February on", WEDNESDAYS[1:]),
    ],
)
def test_after_a_no_a_request_looks_among_all_the_bookings(wednesdays, chat, then, meant):
    turn = chat.say("Cancel my Wednesdays from 3 March on")
    assert turn["answer"].startswith("I can cancel 4 bookings, from Wednesday 3 March to Wednesday 24 March, at no")
    assert "Your other 4 bookings stay as they are." in turn["answer"]
    chat.say("no")
    assert days(chat.say(then)) == meant


def test_a_correction_can_widen_a_range(wednesdays, pro, chat):
    book(pro, "Focus", "02-19 10:00", "11:00")
    chat.say("Cancel my Wednesdays from 3 March on")
    assert days(chat.say("sorry, from 17 February")) == WEDNESDAYS[2:]


SWAP = [("cancel", "Focus", "03-04 10:00", "11:00")]


def test_a_cancellation_waits_for_the_booking_that_was_asked_about(chat, pro):
    book(pro, "Focus", "03-04 10:00", "11:00")
    chat.say("Cancel Thursday's booking and book Studio on Friday")
    chat.say("at 3pm")
    assert proposed(chat.say("for two hours")) == [*SWAP, ("book", "Studio", "03-05 15:00", "17:00")]


@pytest.mark.parametrize("retry", ["the first one", "at 2pm then", None])
def test_a_cancellation_comes_back_with_another_try_at_its_refused_booking(chat, pro, basic, retry):
    old = book(pro, "Focus", "03-04 10:00", "11:00")
    book(basic, "Studio", "03-05 15:00", "16:00")
    turn = chat.say("Cancel Thursday's booking and book Studio on Friday from 3 to 4pm")
    assert proposed(turn) == []
    chat.say(retry) if retry else chat.client.post(f"/chat/turns/{turn['id']}/pick/0/")
    assert Turn.objects.latest("id").proposals.count() == 2
    chat.say("yes")
    assert Booking.objects.get(pk=old.pk).status == "cancelled"
    assert pro.bookings.get(status="confirmed").starts_at == at("03-05 14:00")


def test_two_numbers_pick_two_from_a_question(chat, pro):
    for day in ("03-04", "03-05", "03-08"):
        book(pro, "Focus", f"{day} 10:00", "11:00")
    chat.say("Cancel my booking")
    assert days(chat.say("1 and 2")) == ["03-04", "03-05"]


def test_undo_is_of_what_was_confirmed_last(chat):
    first = chat.say("Book Focus on Thursday from 10 to 11")["proposals"][0]["id"]
    chat.say("Book Studio on Friday from 10 to 11")
    chat.say("yes")
    chat.post(f"proposals/{first}/confirm/")
    assert proposed(chat.say("Undo that")) == SWAP


def test_undoing_a_late_cancellation_says_that_its_fee_stays(chat, pro):
    book(pro, "Focus", "03-02 10:00", "11:00")
    chat.say("Cancel my booking")
    chat.say("yes")
    assert chat.say("Undo that")["answer"].startswith("Cancelling late cost $10.00, and booking again does not")


def test_what_they_say_they_have_is_moved_and_not_booked(chat, pro):
    book(pro, "Boardroom", "03-09 10:00", "11:00")
    turn = chat.say("I have Boardroom on Tuesday, push it back a week")
    assert (proposed(turn), turn["facts"]) == ([("move", "Boardroom", "03-16 10:00", "11:00")], [])


def test_do_that_is_about_the_later_quote(chat):
    chat.say("Book Focus on Friday from 10 to 11")
    chat.say("How much is Studio on Friday from 10 to 11?")
    assert proposed(chat.say("Do that")) == [("book", "Studio", "03-05 10:00", "11:00")]
    assert not Booking.objects.exists()


@pytest.mark.parametrize(
    ("request_", "meant"),
    [
        ("I'm away on the 17th of March so I won't need the room that Wednesday", ["03-17"]),
        ("Cancel Wednesday 17 March, but keep my other Wednesdays", ["03-17"]),
        ("Cancel all the Wednesday ones", WEDNESDAYS),
    ],
)
def test_a_weekday_beside_a_date_or_a_plural(wednesdays, chat, request_, meant):
    assert days(chat.say(request_)) == meant


def test_a_corrected_address_takes_the_wrong_ones_place(chat):
    chat.say("Book Studio on Friday from 10 to 11 and invite ana@example.com and tom@example.com")
    turn = chat.say("Sorry, it's anna@example.com, not ana@example.com")
    assert turn["proposals"][0]["guests"] == ["tom@example.com", "anna@example.com"]


def test_a_correction_changes_only_the_proposal_that_it_names(chat):
    chat.say("Book Focus on Monday from 9 to 10 and Studio on Friday 12 March from 2 to 4")
    turn = chat.say("Sorry, the Friday one should finish at five")
    assert proposed(turn) == [("book", "Focus", "03-08 09:00", "10:00"), ("book", "Studio", "03-12 14:00", "17:00")]


def test_the_ones_after_a_date_in_the_story_leave_that_date_alone(wednesdays, chat):
    assert days(chat.say("10 March will be our last session. Please cancel the ones after that.")) == WEDNESDAYS[6:]


@pytest.mark.parametrize("request_", ["Move all my Wednesday 1:1s to 12", "Pásame todos los miércoles a las 12"])
def test_a_weekday_that_recurs_picks_each_week(wednesdays, chat, request_):
    assert days(chat.say(request_)) == WEDNESDAYS


def test_a_new_start_can_keep_the_end_that_was_asked_about(chat):
    chat.say("Is Studio free on Friday from 10 to 1?")
    assert proposed(chat.say("Book that but start at 11, same finish")) == [("book", "Studio", "03-05 11:00", "13:00")]


def test_a_question_on_seats_keeps_the_time_that_was_priced(chat):
    chat.say("How much is Studio on Friday from 9 to 1?")
    assert proposed(chat.say("Does it seat four? If so, please book it.")) == [
        ("book", "Studio", "03-05 09:00", "13:00")
    ]


def test_visitors_are_asked_about_by_their_whole_names(chat, pro):
    book(pro, "Studio", "03-04 10:00", "11:00")
    turn = chat.say("Add Nuria Ferrer and Owen Platt to Thursday's meeting")
    assert "“Nuria Ferrer” and “Owen Platt”" in turn["answer"]


def test_the_weekday_of_the_dates_in_a_story_picks_no_other(wednesdays, chat):
    turn = chat.say("I'm away on 10 and 24 February so I won't need my Wednesday room those days. Keep the others")
    assert days(turn) == ["02-10", "02-24"]


def test_those_two_are_the_dates_before_them(wednesdays, chat):
    turn = chat.say("Los miércoles 10 y 17 de febrero estoy de viaje, quítame esos dos y los demás déjalos como están")
    assert days(turn) == ["02-10", "02-17"]


def test_after_a_refused_room_their_own_can_be_lengthened(chat, pro, basic):
    book(pro, "Focus", "03-04 10:00", "12:00")
    book(basic, "Studio", "03-04 10:00", "13:00")
    chat.say("Move Thursday's booking to Studio")
    turn = chat.say("Please extend my Thursday Focus booking until 1pm")
    assert proposed(turn) == [("move", "Focus", "03-04 10:00", "13:00")]


@pytest.mark.parametrize(
    "request_",
    ["Cancel all of Wednesday's meetings", "The trial was put off to 17 March. Please cancel Wednesday's booking"],
)
def test_one_weekday_is_neither_each_week_nor_a_date_in_the_story(wednesdays, chat, clock, request_):
    clock.move_to(at("02-01 09:30").timestamp())
    assert days(chat.say(request_)) == ["02-03"]


@pytest.mark.parametrize("request_", ["Change my booking from 2 people to 6", "Switch my room to one with a view"])
def test_a_number_that_is_no_time_moves_nothing(chat, pro, request_):
    book(pro, "Studio", "03-04 15:00", "16:00")
    assert all(start == "03-04 15:00" for _, _, start, _ in proposed(chat.say(request_)))


def test_days_beside_a_length_are_counted(chat):
    turn = chat.say("Book Focus for two days at 10 for an hour")
    assert (proposed(turn), facts(turn, "question", "missing")) == ([], [["date"]])
