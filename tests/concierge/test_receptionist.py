"""What a member would say at the front desk, through the built-in engine."""

import pytest

from reservo_site.bookings.models import Booking, Space
from tests.support.space import Chat, at, book, facts, proposed


def days(turn):
    return [day[5:] for proposal in turn["proposals"] for day in proposal["dates"]]


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("When's the first free slot in Studio for 2 hours?", ("Studio", "03-02T09:45")),
        ("find me 2 hours for 6 people on Thursday", ("Boardroom", "03-04T08:00")),
        ("find the cheapest 2 hours for 6 people on Thursday or Friday", ("Studio", "03-04T13:00")),
        ("busca hora y media en Studio el jueves por la tarde", ("Studio", "03-04T14:00")),
        ("is there an hour in Studio on Thursday after 3?", ("Studio", "03-04T15:00")),
    ],
)
def test_a_search_gives_the_best_stay_and_proposes_nothing(chat, basic, text, best):
    book(basic, "Studio", "03-04 08:00", "13:00")
    book(basic, "Studio", "03-05 08:00", "09:00")
    turn = chat.say(text)
    assert ([(room, start[5:16]) for room, start in facts(turn, "options", "room", "start")], proposed(turn)) == (
        [best],
        [],
    )


def test_a_window_is_booked_only_when_the_choice_is_left_to_us(chat, pro):
    asked = chat.say("book Studio for 2 hours on Friday afternoon")
    assert (facts(asked, "question", "missing"), len(facts(asked, "options"))) == ([["start"]], 1)
    assert proposed(chat.say("3")) == [("book", "Studio", "03-05 15:00", "17:00")]
    left_to_us = Chat(pro).say("book Studio for 2 hours on Friday afternoon, whenever")
    assert proposed(left_to_us) == [("book", "Studio", "03-05 12:00", "14:00")]


def test_when_nothing_fits_the_nearest_can_be_picked(chat, basic):
    book(basic, "Studio", "03-04 08:00", "12:00")
    assert facts(chat.say("find an hour in Studio on Thursday morning"), "refusal", "reason") == ["nothing_fits"]
    assert proposed(chat.say("the second one")) == [("book", "Studio", "03-04 12:00", "13:00")]


def test_a_search_feeds_a_booking_whose_fee_is_handed_off(chat):
    turn = chat.say("find me two hours on Thursday, book the first, and what if I miss it?")
    assert proposed(turn) == [("book", "Focus", "03-04 08:00", "10:00")]
    assert (facts(turn, "fee", "fee_cents"), turn["trace"]["pattern"]) == ([2000], "mixed")


def test_something_cheaper_still_seats_everyone_and_replaces_the_proposal(chat):
    chat.say("book Boardroom on Thursday 10-12 for 6 people")
    assert facts(chat.say("anything cheaper?"), "options", "room", "others") == [("Studio", [])]
    assert proposed(chat.say("book it")) == [("book", "Studio", "03-04 10:00", "12:00")]
    assert [row["room"] for row in chat.client.get("/api/v1/proposals/").json()["results"]] == ["Studio"]


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("Boardroom from monday to wednesday next week, 9 to 5", "03-08 03-09 03-10"),
        ("book Focus every weekday next week 9-10 except Wednesday", "03-08 03-09 03-11 03-12"),
        ("book Focus every other Tuesday 9-10, 3 times", "03-09 03-23 04-06"),
        ("book Focus on Mondays and Thursdays 9-10 for 2 weeks", "03-04 03-08 03-11 03-15"),
        ("book Focus every 3 weeks on Monday from 10 to 11 until April 20", "03-08 03-29 04-19"),
        ("reserva Focus el primer lunes de cada mes de 9 a 10, tres veces", "04-05 05-03 06-07"),
        ("reserva Focus el 15 de cada mes de 9 a 10 hasta el 20 de mayo", "03-15 04-15 05-15"),
        ("book Focus tomorrow 9-10 for our weekly sync", "03-03"),
    ],
)
def test_several_days_are_one_proposal(chat, text, dates):
    turn = chat.say(text)
    assert (len(turn["proposals"]), days(turn)) == (1, dates.split())


def test_a_series_keeps_its_rhythm_when_it_is_asked_about_and_changed(chat):
    assert "count" in facts(chat.say("book Focus every other Monday 10-11"), "question", "missing")[0]
    chat.say("3")
    turn = chat.say("yes, but at 4")
    assert (proposed(turn), days(turn)) == ([("book", "Focus", "03-08 16:00", "17:00")], ["03-08", "03-22", "04-05"])


def test_a_swap_is_carried_out_whole_or_not_at_all(chat, pro, basic):
    mine = book(pro, "Focus", "03-04 10:00", "11:00")
    assert len(proposed(chat.say("cancel my Thursday booking and book Studio on Friday 10-11"))) == 2
    book(basic, "Studio", "03-05 10:00", "11:00")
    assert proposed(chat.say("yes")) == []
    assert proposed(Chat(pro).say("cancel my Thursday booking and book Studio on Friday 10-11")) == []
    assert Booking.objects.get(pk=mine.pk).status == "confirmed"


def test_a_booking_is_copied_with_what_is_said_changed(chat, pro, clock):
    book(pro, "Studio", "03-03 15:00", "16:30")
    assert proposed(chat.say("same as tomorrow's, but next week")) == [("book", "Studio", "03-10 15:00", "16:30")]
    assert facts(Chat(pro).say("book my usual on Friday"), "question", "missing") == [["room", "start", "duration"]]
    clock.shift(2 * 24 * 3600)
    assert proposed(Chat(pro).say("lo de siempre el lunes a las 9")) == [("book", "Studio", "03-08 09:00", "10:30")]


@pytest.mark.parametrize(
    ("change", "opposite"),
    [
        ("book Studio on Friday 2-3pm", ("cancel", "Studio", "03-05 14:00", "15:00")),
        ("cancel my Thursday booking", ("book", "Focus", "03-04 10:00", "11:00")),
        ("move my Thursday booking to Friday", ("move", "Focus", "03-04 10:00", "11:00")),
        ('rename my Thursday booking to "Retro"', ("edit", "Focus", "03-04 10:00", "11:00")),
    ],
)
def test_undo_proposes_the_opposite_however_long_ago_the_change_was(chat, pro, change, opposite):
    book(pro, "Focus", "03-04 10:00", "11:00", title="Pitch")
    assert facts(chat.say("undo that"), "refusal", "reason") == ["nothing_to_undo"]
    for text in (change, "yes", *["is there wifi?"] * 6):
        chat.say(text)
    turn = chat.say("undo that")
    assert proposed(turn) == [opposite]
    assert turn["proposals"][0]["title"] == ("" if opposite[0] == "cancel" else "Pitch")


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('book Focus tomorrow 10-11 and call it "Cancel Friday at 4"', "Cancel Friday at 4"),
        ("book Focus tomorrow 10-11, call it Acme pitch please", "Acme pitch"),
        ("reserva Focus mañana de 10 a 11 y llámala Cierre de febrero", "Cierre de febrero"),
    ],
)
def test_a_title_is_text_and_never_an_order(chat, text, title):
    turn = chat.say(text)
    assert (proposed(turn), turn["proposals"][0]["title"]) == ([("book", "Focus", "03-03 10:00", "11:00")], title)


@pytest.mark.parametrize("guest", ["Marta", "marta@example"])
def test_a_guest_with_no_good_address_is_named_and_the_rest_is_kept(chat, guest):
    asked = chat.say(f"book Studio tomorrow 10-11 and invite Bob@example.com and {guest}")
    assert (facts(asked, "question", "strangers"), asked["proposals"]) == ([[guest]], [])
    turn = chat.say("marta@example.com")
    assert proposed(turn) == [("book", "Studio", "03-03 10:00", "11:00")]
    assert turn["proposals"][0]["guests"] == ["bob@example.com", "marta@example.com"]


def test_a_guest_is_taken_off_by_name_and_the_booking_stays(chat, pro):
    book(pro, "Focus", "03-04 10:00", "11:00", guests=["ana.ruiz@example.com", "bob@example.com"])
    (proposal,) = chat.say("Remove Ana from my Thursday booking")["proposals"]
    assert (proposal["action"], proposal["guests"]) == ("edit", ["bob@example.com"])


def test_what_they_have_is_described(chat, pro):
    book(pro, "Studio", "03-04 10:00", "11:30")
    assert facts(chat.say("what plan am I on?"), "plan", "tier", "discount_percent") == [("pro", 20)]
    assert facts(chat.say("when is my next one?"), "booking", "room") == ["Studio"]
    assert "$48.00" in chat.say("why does it cost that?")["answer"]
    assert "/statement/?month=2027-02-01" in chat.say("send me my February invoice")["answer"]
    assert facts(chat.say("which rooms are under $50 for two hours?"), "rooms", "names") == [["Focus"]]


def test_why_is_about_the_quote_of_the_same_message(chat, pro):
    book(pro, "Studio", "03-04 10:00", "11:30")
    assert facts(chat.say("how much is Focus for 2 hours? And why does it cost that?"), "arithmetic", "room") == [
        "Focus"
    ]


def test_a_fault_goes_to_staff_and_the_rest_is_answered(chat):
    turn = chat.say("the projector in Boardroom is dead. Also book Focus tomorrow 10-11")
    assert facts(turn, "person", "topic", "room") == [("fault", "Boardroom")]
    assert proposed(turn) == [("book", "Focus", "03-03 10:00", "11:00")]


def test_the_cheaper_of_two_compared_rooms_is_booked_for_the_time_that_they_were_compared_for(chat):
    turn = chat.say("Compare Studio and Boardroom for Monday 13:00-16:00 and book the cheaper")
    assert proposed(turn) == [("book", "Studio", "03-08 13:00", "16:00")]


@pytest.mark.parametrize(
    "text", ["Am I checked in?", "do I need to check in?", "¿ya hice el check-in?", "if I'm here by ten do I check in"]
)
def test_a_question_about_checking_in_checks_nobody_in(chat, pro, clock, text):
    Space.objects.update(check_in_minutes=10)
    book(pro, "Focus", "03-02 10:00", "11:00")
    clock.move_to(at("03-02 09:55").timestamp())
    chat.say(text)
    assert not Booking.objects.get().checked_in
