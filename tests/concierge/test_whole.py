"""A message is taken whole: every word of it is honoured, or nothing is proposed."""

import pytest

from reservo_site.bookings.models import Booking, Proposal, Room
from tests.support.space import Chat, book, facts, proposed

WEDNESDAYS = ["03-03", "03-10", "03-17", "03-24", "03-31"]


@pytest.mark.parametrize(
    "text",
    [
        "Add coffee for 6 to my Thursday booking",
        "cancel my membership",
        "move my desk to Friday",
        "give my Thursday booking to a colleague",
        "book Studio on Friday 2-4pm but only if it rains",
        "reserva Studio el viernes de 2 a 4 siempre que venga el cliente",
        "cancel all my bookings except the one with the lawyer",
        "mueve el proyector de Focus a Studio el jueves",
        "The lawyers have a room on Thursday. Move their booking to 4pm",
        "Keep the ones with new clients and cancel the rest",
        "cancel my Thursday or my Friday booking",
        "book Studio on Friday 2-4pm subject to the board agreeing",
        "Studio los lunes de 4 a 5 por seis semanas, quitando las de vacaciones de mis hijos",
    ],
)
def test_words_that_no_tool_takes_are_named_and_nothing_is_proposed(chat, pro, text):
    book(pro, "Focus", "03-04 10:00", "11:00")
    turn = chat.say(text)
    assert (turn["proposals"], bool(facts(turn, "unanswered"))) == ([], True)


@pytest.mark.parametrize(
    ("text", "stays"),
    [
        ("reserva Focus mañana a las 3, perdón, a las 4, una hora", ["Focus 03-03 16:00"]),
        ("book Focus on Monday 2-3pm *Friday", ["Focus 03-05 14:00"]),
        ("book Focus on Monday no not Monday Friday from 2 to 3", ["Focus 03-05 14:00"]),
        ("Focus two days, tomorrow and Saturday, 3-4pm", ["Focus 03-03 15:00", "Focus 03-06 15:00"]),
        ("book Focus friday 9-10 & Studio saturday 11-12", ["Focus 03-05 09:00", "Studio 03-06 11:00"]),
        ("book Studio on Thursday 10-11, or Focus if it's taken", ["Focus 03-04 10:00"]),
        ("if Focus is free tomorrow 10-11, book it", ["Focus 03-03 10:00"]),
        (
            "Hi! My train was late again. Book Focus tomorrow 10-11 for the launch of our app, thanks",
            ["Focus 03-03 10:00"],
        ),
        (
            "la sala grande el jueves de 10 a 11 y la pequeña el viernes a la misma hora",
            ["Boardroom 03-04 10:00", "Focus 03-05 10:00"],
        ),
        ("see whether Focus is empty tomorrow 10-11 and if so lock it in", ["Focus 03-03 10:00"]),
        (
            "reserva Boardroom el lunes de 10 a 11 y después Focus hasta las 12",
            ["Boardroom 03-08 10:00", "Focus 03-08 11:00"],
        ),
        ("reserva Focus el lunes de 10 a 11 y por la tarde de 5 a 6", ["Focus 03-08 10:00", "Focus 03-08 17:00"]),
        ("Cotíceme Focus el jueves de 13 a 17", []),
        ("book Focus tomorrow 10-11. Oh wait, never mind", []),
        ("ya no hace falta que me reserves Focus mañana de 10 a 12", []),
        ("until when can I cancel Thursday?", []),
    ],
)
def test_corrections_fallbacks_and_talk(chat, basic, text, stays):
    book(basic, "Studio", "03-04 10:00", "11:00")
    assert sorted(f"{room} {start}" for _, room, start, _ in proposed(chat.say(text))) == stays


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("cancel my Wednesday bookings from March 24 on", WEDNESDAYS[3:]),
        ("cancel my bookings from March 20 onwards", WEDNESDAYS[3:]),
        ("cancela mis reservas a partir del 17", WEDNESDAYS[2:]),
        ("cancela el 10 y el 17", WEDNESDAYS[1:3]),
        ("cancel March 10, 17 and 31", ["03-10", "03-17", "03-31"]),
        ("cancela las de marzo menos la del 5", WEDNESDAYS),
        ("cancel the whole series except the first", WEDNESDAYS[1:]),
        ("cancel the series from the third one onwards", WEDNESDAYS[2:]),
        ("cancela todo lo que no sea Studio", ["03-05"]),
        ("Cancel all my Wednesday bookings", WEDNESDAYS),
        ("Move all my Wednesday bookings to 12:00", WEDNESDAYS),
    ],
)
def test_which_bookings_are_meant_is_read_whole(chat, pro, text, days):
    book(pro, "Focus", "03-05 10:00", "11:00")
    for day in WEDNESDAYS:
        book(pro, "Studio", f"{day} 15:00", "16:00")
    assert [start[:5] for _, _, start, _ in proposed(chat.say(text))] == days


def test_a_word_that_several_rooms_share_picks_among_those(chat, pro):
    for number in (1, 2):
        Room.objects.create(name=f"Booth {number}", seats=1, rate_cents=1000)
    book(pro, "Focus", "03-04 10:00", "11:00")
    assert facts(chat.say("cancel the booth on Thursday"), "refusal", "reason") == ["no_booking"]
    book(pro, "Booth 2", "03-04 12:00", "13:00")
    assert proposed(Chat(pro).say("cancel the booth on Thursday")) == [("cancel", "Booth 2", "03-04 12:00", "13:00")]


def test_all_of_them_said_of_a_series_leaves_other_bookings(chat, pro):
    book(pro, "Focus", "03-05 10:00", "11:00")
    chat.say("book Studio every Wednesday 3-4pm for 3 weeks")
    chat.say("yes")
    assert [row[2][:5] for row in proposed(chat.say("cancel all of them except March 10"))] == ["03-03", "03-17"]


@pytest.mark.parametrize("text", ["mejor la primera", "no, the first one"])
def test_another_pick_withdraws_the_first(chat, basic, text):
    book(basic, "Focus", "03-03 10:00", "11:00")
    first = facts(chat.say("book Focus tomorrow 10-11"), "refusal", "alternatives")[0][0]
    chat.say("the second one")
    assert [row["start"] for row in chat.say(text)["proposals"]] == [first["start"]]
    assert Proposal.objects.filter(status="pending").count() == 1


def test_a_series_that_loses_a_date_says_which_and_offers_the_rest(chat, basic):
    chat.say("book Focus every Wednesday 10-11 for 3 weeks")
    book(basic, "Focus", "03-10 10:00", "11:00")
    turn = chat.say("yes")
    assert ("10 March" in turn["answer"], turn["proposals"][0]["dates"]) == (True, ["2027-03-03", "2027-03-17"])
    assert Booking.objects.count() == 1


def test_a_refused_late_move_does_not_spoil_an_extension(chat, pro):
    book(pro, "Focus", "03-02 10:30", "11:30")
    assert facts(chat.say("move my booking to 3pm"), "refusal", "reason") == ["too_late"]
    assert proposed(chat.say("extend it by 30 minutes")) == [("move", "Focus", "03-02 10:30", "12:00")]


def test_no_figure_is_dropped(pro):
    assert proposed(Chat(pro).say("reserva Focus mañana a las 10 por ½ h"))[0][3] == "10:30"
    assert proposed(Chat(pro).say("book Focus tomorrow at 10 for 1½ hours"))[0][3] == "11:30"
    assert facts(Chat(pro).say("book a room tomorrow 10-11 for 10000 people"), "refusal", "reason") == ["capacity"]
    assert facts(Chat(pro).say("my statement for December 2025"), "statement", "month") == ["2025-12"]


def test_each_change_to_a_proposal_keeps_the_ones_before(chat):
    chat.say("Boardroom on the 10th 3-4pm please")
    chat.say("make it two hours")
    assert proposed(chat.say("and the 11th instead")) == [("book", "Boardroom", "03-11 15:00", "17:00")]


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("extend my Thursday booking by two hours, sorry, by 45 minutes", ("move", "03-04T10:00", "11:45")),
        ("move Thursday's to 3pm, I have the dentist at 10 and it takes two hours", ("move", "03-04T15:00", "16:00")),
        ("la del jueves no la toques; cancela solo la del viernes", ("cancel", "03-05T12:00", "13:00")),
        ("no es la del jueves la que quiero anular sino la del viernes", ("cancel", "03-05T12:00", "13:00")),
        ("hold off on cancelling Thursday's Focus", None),
        ("ya no hace falta que me muevas la del jueves a las 5", None),
        ("cancelar la Focus del jueves, ¿cuánto me costaría?", None),
    ],
)
def test_a_change_takes_the_words_that_belong_to_it_and_no_others(chat, pro, text, changed):
    book(pro, "Focus", "03-04 10:00", "11:00")
    book(pro, "Studio", "03-05 12:00", "13:00")
    proposals = chat.say(text)["proposals"]
    assert [(one["action"], one["start"][5:16], one["end"][11:16]) for one in proposals] == [changed] * bool(changed)
