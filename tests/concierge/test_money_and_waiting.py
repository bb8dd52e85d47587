"""Included time, extras, the waitlist and arriving, as members ask for them."""

from datetime import timedelta

import pytest

from reservo_site.bookings.models import Booking, Extra, Plan, Rate, Space
from tests.support.space import Chat, book, facts, proposed


@pytest.fixture
def priced(space):
    Plan.objects.filter(name="pro").update(included_minutes=60)
    Rate.objects.create(name="Peak", days=["thursday"], starts="10:00", ends="13:00", percent=150)
    Extra.objects.create(slug="coffee", name_en="coffee", name_es="café", price_cents=300)
    Extra.objects.create(slug="lunch", name_en="lunch", name_es="comida", price_cents=1000, notice_minutes=2880)


def test_a_quote_with_a_start_uses_the_rate_and_the_included_time(chat, priced):
    turn = chat.say("how much is Studio on Thursday from 10 to 12?")
    assert facts(turn, "quote", "price_cents", "included_minutes") == [(4800, 60)]
    assert facts(chat.say("is it cheaper in the afternoon?"), "options", "price_cents") == [3200]
    assert facts(chat.say("how many hours do I have left?"), "plan", "left_minutes") == [60]


def test_an_extra_for_each_person_needs_a_head_count(chat, priced):
    assert facts(chat.say("book Studio on Friday 3-4pm with coffee"), "question", "missing") == [["people"]]
    assert chat.say("for 5")["proposals"][0]["extras"] == {"coffee": 5}


def test_extras_are_added_and_taken_off_and_the_booking_stays(chat, pro, priced):
    book(pro, "Studio", "03-05 15:00", "16:00")
    assert chat.say("añade comida para 4 a mi reserva del viernes")["proposals"][0]["extras"] == {"lunch": 4}
    chat.say("sí")
    (proposal,) = chat.say("quita la comida")["proposals"]
    assert (proposal["action"], proposal["extras"]) == ("edit", {})


def test_too_little_notice_offers_the_room_without_the_extra(chat, priced):
    turn = chat.say("book Studio tomorrow 3-4pm with lunch for 4 and coffee for 4")
    assert (facts(turn, "refusal", "reason"), turn["proposals"]) == (["short_notice"], [])
    assert chat.say("ok")["proposals"][0]["extras"] == {"coffee": 4}


def test_from_a_taken_slot_onto_the_waitlist_and_off_it(chat, pro, basic):
    book(basic, "Focus", "03-03 10:00", "11:00")
    book(pro, "Studio", "03-05 10:00", "11:00")
    chat.say("book Focus tomorrow 10-11")
    assert proposed(chat.say("let me know if it frees up")) == [("wait", "Focus", "03-03 10:00", "11:00")]
    chat.say("yes")
    assert proposed(chat.say("cancel it")) == [("leave_wait", "Focus", "03-03 10:00", "11:00")]
    leaving = Chat(pro).say("Sácame de la lista de espera de Focus, miércoles 3 de marzo, 10:00–11:00")
    assert proposed(leaving) == [("leave_wait", "Focus", "03-03 10:00", "11:00")]


def test_arriving_needs_no_yes_and_leaving_early_does(chat, pro, clock):
    Space.objects.update(check_in_minutes=10)
    book(pro, "Focus", "03-02 11:00", "13:00")
    assert facts(chat.say("I'm here"), "refusal", "reason") == ["too_early"]
    clock.shift(timedelta(minutes=95))
    assert facts(chat.say("I'm running late"), "outcome") == []
    assert facts(chat.say("I'm here"), "outcome", "action") == ["check_in"]
    assert Booking.objects.get().checked_in
    assert proposed(chat.say("we're done, free the room")) == [("release", "Focus", "03-02 11:00", "11:15")]


def test_an_extra_that_was_refused_does_not_stand_in_the_way_of_the_next(chat, priced, pro):
    book(pro, "Studio", "03-03 10:00", "11:00")
    assert facts(chat.say("add lunch for 4 to tomorrow's booking"), "refusal", "reason") == ["short_notice"]
    assert chat.say("then just coffee for 4")["proposals"][0]["extras"] == {"coffee": 4}


def test_a_number_by_itself_corrects_how_many_of_an_extra(chat, priced, pro):
    book(pro, "Studio", "03-03 10:00", "11:00")
    chat.say("add coffee for 4 to tomorrow's booking")
    assert [(one["action"], one["extras"]) for one in chat.say("sorry, five")["proposals"]] == [("edit", {"coffee": 5})]
