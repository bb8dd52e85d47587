from datetime import timedelta

import pytest

from reservo_site.bookings.models import Booking, Proposal, Room
from tests.support.space import book, facts, proposed

ASK, ASKED = "Book Focus tomorrow from 10 to 11", [("book", "Focus", "03-03 10:00", "11:00")]


@pytest.mark.parametrize(
    "text", ["dale", "👍", "sounds good, thanks", "Sí, resérvala", "no problem, go ahead", "siii", "yes, Focus at ten"]
)
def test_a_plain_yes_confirms_with_no_model_call(chat, text):
    chat.say(ASK)
    turn = chat.say(text)
    assert (Booking.objects.count(), turn["trace"]["model_calls"], turn["proposals"]) == (1, 0, [])


@pytest.mark.parametrize(
    "text",
    ["yes, is there wifi?", "sí, si mi jefe lo aprueba", "yes if it has a window", "ok?", "yes and frobnicate it"],
)
def test_a_yes_with_anything_more_shows_the_proposal_again(chat, text):
    chat.say(ASK)
    assert (proposed(chat.say(text)), Booking.objects.count()) == (ASKED, 0)
    chat.say("yes")
    assert Booking.objects.count() == 1


@pytest.mark.parametrize(
    "text",
    ["thanks", "I'm not sure", "ok let me check", "te confirmo luego", "is that right", "can you confirm", "hello"],
)
def test_what_only_resembles_a_yes_writes_nothing(chat, text):
    chat.say(ASK)
    chat.say(text)
    assert not Booking.objects.exists()


@pytest.mark.parametrize(
    "text", ["no", "mejor no, gracias", "I'm good", "cancel that", "don't book it", "yes but not now"]
)
def test_a_plain_no_declines_for_good(chat, text):
    chat.say(ASK)
    assert chat.say(text)["proposals"] == chat.say("yes")["proposals"] == []
    assert (Proposal.objects.get().status, Booking.objects.count()) == ("declined", 0)


def test_a_yes_with_a_change_replaces_the_proposal(chat):
    old = chat.say(ASK)["proposals"][0]["id"]
    assert proposed(chat.say("yes, but at five")) == [("book", "Focus", "03-03 17:00", "18:00")]
    assert (chat.post(f"proposals/{old}/confirm/").status_code, Booking.objects.count()) == (409, 0)


def test_after_other_talk_a_yes_confirms_nothing_but_the_button_still_works(chat):
    proposal = chat.say(ASK)["proposals"][0]["id"]
    chat.say("is there wifi?")
    assert (proposed(chat.say("yes")), Booking.objects.count()) == (ASKED, 0)
    assert chat.post(f"proposals/{proposal}/confirm/").status_code == 200


@pytest.mark.parametrize(
    ("text", "status"), [("sí, anúlala", "cancelled"), ("ok keep it", "confirmed"), ("no la canceles", "confirmed")]
)
def test_the_words_for_yes_depend_on_what_is_proposed(chat, pro, text, status):
    book(pro, "Focus", "03-04 10:00", "11:00")
    chat.say("cancel my booking")
    chat.say(text)
    assert Booking.objects.get().status == status


def test_a_late_yes_or_a_new_price_gets_what_holds_now(chat, clock):
    chat.say(ASK)
    clock.shift(timedelta(minutes=16))
    assert proposed(chat.say("yes")) == ASKED
    Room.objects.update(rate_cents=5000)
    assert [p["price_cents"] for p in chat.say("yes")["proposals"]] == [4000]
    assert not Booking.objects.exists()


def test_a_yes_for_a_slot_that_has_gone_gets_alternatives_to_pick_from(chat, basic):
    chat.say(ASK)
    book(basic, "Focus", "03-03 10:00", "11:00")
    assert facts(chat.say("yes"), "refusal", "reason") == ["taken"]
    assert proposed(chat.say("the third one")) == [("book", "Focus", "03-03 11:00", "12:00")]


@pytest.mark.parametrize("text", ["mañana confirmo", "confirm tomorrow", "is it ok", "y si", "book two"])
def test_putting_it_off_or_asking_with_no_question_mark_is_no_yes(chat, text):
    chat.say(ASK)
    chat.say(text)
    assert not Booking.objects.exists()


@pytest.mark.parametrize("text", ["yes, just tomorrow", "yes, just the one", "sí, solo esa"])
def test_a_yes_to_part_of_a_series_books_none_of_it(chat, text):
    assert chat.say("Book Focus every Wednesday 10 to 11 for four weeks")["proposals"][0]["count"] == 4
    chat.say(text)
    assert not Booking.objects.exists()


def test_narrowing_several_proposals_leaves_only_what_was_named(chat, pro):
    for day in (3, 4, 5):
        book(pro, "Studio", f"03-0{day} 10:00", "11:00")
    assert len(chat.say("cancela todas mis reservas")["proposals"]) == 3
    assert proposed(chat.say("no, solo la del jueves")) == [("cancel", "Studio", "03-04 10:00", "11:00")]
    chat.say("Book Focus Monday 9-10 and Boardroom Friday 3-4pm")
    assert proposed(chat.say("only the second")) == [("book", "Focus", "03-08 09:00", "10:00")]


def test_a_yes_to_a_question_gets_the_question_again(chat):
    assert chat.say("book Focus tomorrow")["answer"] == chat.say("ok")["answer"]


def test_a_stale_button_does_not_say_that_a_cancelled_booking_is_booked(chat):
    turn = chat.say(ASK)
    for text in ("yes", "cancel my booking", "yes"):
        chat.say(text)
    page = chat.client.post(
        f"/chat/turns/{turn['id']}/confirm/{turn['proposals'][0]['id']}/", headers={"HX-Request": "true"}
    )
    assert "had already been confirmed" in page.text
    assert Booking.objects.get().status == "cancelled"


def test_a_late_yes_says_why_the_proposal_can_no_longer_be_had(chat, basic, clock):
    chat.say("Book Focus tomorrow from 10 to 11")
    book(basic, "Focus", "03-03 10:00", "11:00")
    clock.shift(timedelta(minutes=20))
    assert facts(chat.say("yes"), "refusal", "reason") == ["not_pending", "taken"]
