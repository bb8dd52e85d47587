"""A message is read against the conversation, and against what the member has."""

import pytest

from reservo_site.bookings.models import Booking, Proposal
from tests.support.space import book, facts, proposed


def dates(turn):
    return [day[5:] for proposal in turn["proposals"] for day in proposal["dates"]]


def test_an_answer_is_found_inside_an_apology(chat):
    chat.say("book Focus from 9 to 9:30")
    assert proposed(chat.say("so sorry, I forgot to say, Thursday")) == [("book", "Focus", "03-04 09:00", "09:30")]


@pytest.mark.parametrize(("correction", "day"), [("no, the 21st", "04-21"), ("make it Friday", "04-16")])
def test_a_bare_day_is_in_the_month_or_week_of_the_proposal(chat, correction, day):
    chat.say("book Focus on 14 April from 10 to 11")
    assert dates(chat.say(correction)) == [day]


def test_a_day_with_no_month_is_that_of_a_booking_and_two_readings_are_asked_about(chat, pro):
    for day in ("04-07", "04-14", "04-21", "05-14"):
        book(pro, "Focus", f"{day} 10:00", "11:00")
    assert dates(chat.say("cancel my booking on the 7th")) == ["04-07"]
    assert dates(chat.say("cancel all my bookings from the 21st on")) == ["04-21", "05-14"]
    turn = chat.say("cancel all my bookings from the 14th on")
    assert (facts(turn, "question", "missing"), turn["proposals"]) == ([["booking", "meaning"]], [])


def test_a_booking_is_picked_by_its_title_or_a_guest_and_an_unknown_name_is_no_obstacle(chat, pro):
    book(pro, "Focus", "03-04 10:00", "11:00", title="Hiring panel")
    book(pro, "Focus", "03-08 10:00", "11:00", title="Petersons")  # One letter from a common word.
    book(pro, "Focus", "03-05 10:00", "11:00", guests=["nadia.ruiz@example.com"])
    for text, day in [
        ("cancel the hiring panel", "03-04"),
        ("cancel my meeting with Nadia", "03-05"),
        ("cancel my meeting with the Petersons", "03-08"),
        ("cancel Friday's meeting with Bruno", "03-05"),
    ]:
        assert dates(chat.say(text)) == [day]
        chat.say("no")
    assert chat.say("cancel all my meetings with Bruno")["proposals"] == []


def test_several_places_in_a_list_pick_them_all(chat, pro):
    for day in (3, 4, 5):
        book(pro, "Focus", f"03-0{day} 10:00", "11:00")
    chat.say("I need to cancel a booking")
    assert dates(chat.say("1 and 3")) == ["03-03", "03-05"]


@pytest.mark.parametrize("text", ["book Focus on Thursday from 10 to 12", "waitlist me for Focus on Thursday 10-11"])
def test_a_clash_with_their_own_booking_shows_it_and_offers_no_waitlist(chat, pro, text):
    own = book(pro, "Focus", "03-04 10:00", "11:00")
    turn = chat.say(text)
    assert (facts(turn, "booking", "booking_id"), turn["proposals"], "waitlist" in turn["answer"]) == (
        [own.pk],
        [],
        False,
    )
    assert proposed(chat.say("ah right, extend it until 1")) == [("move", "Focus", "03-04 10:00", "13:00")]


def test_do_that_is_about_the_change_that_was_just_priced(chat, pro):
    book(pro, "Focus", "03-04 10:00", "11:00")
    turn = chat.say("How much would Thursday's booking cost if I moved it to Studio?")
    assert (facts(turn, "quote", "price_cents", "difference_cents"), turn["proposals"]) == ([(3200, 1200)], [])
    assert proposed(chat.say("ok, do that")) == [("move", "Studio", "03-04 10:00", "11:00")]


def test_undo_is_about_what_was_confirmed_last_and_not_proposed_last(chat):
    first, second = (chat.say(f"book Focus on {day} from 10 to 11")["proposals"][0] for day in ("Thursday", "Friday"))
    for proposal in (second, first):
        chat.post(f"proposals/{proposal['id']}/confirm/")
    assert Booking.objects.count() == Proposal.objects.count() == 2
    assert proposed(chat.say("undo that")) == [("cancel", "Focus", "03-04 10:00", "11:00")]


@pytest.mark.parametrize(
    ("rhythm", "wanted"),
    [
        ("the first and third Thursday of each month", ["03-04", "03-18", "04-01", "04-15"]),
        ("the last day of every month", ["03-31", "04-30", "05-31", "06-30"]),
    ],
)
def test_a_monthly_series_has_every_date_that_was_asked_for(chat, rhythm, wanted):
    assert dates(chat.say(f"book Focus on {rhythm} from 10 to 11, four times")) == wanted


def test_leaving_a_plan_cancels_no_room(chat, pro):
    book(pro, "Focus", "03-04 10:00", "11:00")
    assert chat.say("Quiero cancelar mi plan")["proposals"] == []


def test_a_booking_that_is_left_alone_need_not_be_among_those_that_change(chat, pro):
    for day in ("03-09", "03-16", "03-23"):
        book(pro, "Focus", f"{day} 10:00", "11:00")
    assert dates(chat.say("cancel all my bookings from 16 March on, but not the one on 9 March")) == ["03-16", "03-23"]


def test_the_following_weekday_follows_the_booking(chat, pro):
    book(pro, "Focus", "03-04 10:00", "11:00")
    assert dates(chat.say("move Thursday's booking to the following Thursday")) == ["03-11"]


def test_a_weekday_is_left_out_of_a_proposed_run_of_days(chat):
    chat.say("book Focus from 8 March to 12 March, 9 to 10 each day")
    assert dates(chat.say("except Wednesday")) == ["03-08", "03-09", "03-11", "03-12"]


def test_a_yes_may_count_the_dates_of_a_series(chat):
    chat.say("book Focus every Monday from 9 to 10 until 22 March")
    chat.say("yes, book all three")
    assert Booking.objects.count() == 3


def test_a_yes_may_go_on_to_repeat_what_was_proposed(chat):
    chat.say("book Focus on Thursday from 9 to 10")
    chat.say("Yes. Focus is fine.")
    assert Booking.objects.count() == 1


def test_a_weekday_is_the_one_on_offer(chat):
    chat.say("when is Focus free for an hour on 16 March?")
    assert dates(chat.say("book Tuesday at 10")) == ["03-16"]


def test_two_bookings_are_never_moved_to_one_place(chat, pro):
    for start, end in (("10:00", "11:00"), ("12:00", "13:00")):
        book(pro, "Focus", f"03-04 {start}", end)
    turn = chat.say("move all my bookings on Thursday to 4pm")
    assert (facts(turn, "question", "missing"), turn["proposals"]) == ([["booking"]], [])


def test_a_shift_that_is_also_given_as_a_time_is_made_once(chat, pro):
    book(pro, "Focus", "03-04 13:00", "14:00")
    turn = chat.say("move Thursday's booking half an hour later, to 1:30pm")
    assert proposed(turn) == [("move", "Focus", "03-04 13:30", "14:30")]
