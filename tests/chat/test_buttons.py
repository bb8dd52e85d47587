from datetime import timedelta

import pytest

from reservo_site.bookings.models import Booking, Proposal
from reservo_site.chat.models import Turn
from tests.support.space import book, offer


@pytest.fixture
def press(chat):
    def press(turn_id, button):
        return chat.client.post(f"/chat/turns/{turn_id}/{button}/", headers={"HX-Request": "true"})

    return press


def test_confirm_all_books_once_what_is_not_declined_and_takes_every_button_away(chat, pro, press):
    turn = offer(pro, chat.id, 14)
    assert chat.client.get(f"/chat/{chat.id}/").text.count("Confirm all") == 1
    press(turn.pk, f"decline/{turn.proposals.earliest('id').pk}")
    answers = [press(turn.pk, "confirm") for _ in range(2)]
    assert (Booking.objects.count(), Turn.objects.count()) == (13, 3)
    assert answers[0].text.count("innerHTML:.settle-") == 14
    assert "confirm-all" not in chat.client.get(f"/chat/{chat.id}/").text


def test_one_proposal_has_no_confirm_all_and_loses_its_buttons_once_expired(chat, pro, press, clock):
    turn = offer(pro, chat.id, 1)
    assert "Confirm all" not in chat.client.get(f"/chat/{chat.id}/").text
    clock.shift(timedelta(minutes=16))
    assert f'.settle-{Proposal.objects.get().pk}"><span class="badge expired"' in press(turn.pk, "person").text


def test_asking_for_a_person_again_counts_once_staff_have_answered(chat, press, office):
    turn = chat.say("hello")["id"]
    for _ in range(2):
        press(turn, "person")
    office.post(f"/admin/chat/turn/{Turn.objects.get(wants_person=True).pk}/reply/", {"text": "Here I am."})
    press(turn, "person")
    assert list(Turn.objects.filter(wants_person=True).order_by("id").values_list("needs_review", flat=True)) == [0, 1]


def test_staff_see_the_message_under_which_a_person_was_asked_for(chat, press, office):
    turn = chat.say("Do you have showers?")["id"]
    chat.say("hello")
    press(turn, "person")
    assert "“Do you have showers?”" in office.get(f"/admin/chat/turn/{Turn.objects.latest('id').pk}/change/").text


def test_an_alternative_that_was_declined_can_be_picked_again(chat, basic, press):
    book(basic, "Studio", "03-03 10:00", "11:00")
    turn = chat.say("Book Studio tomorrow from 10 to 11")["id"]
    press(turn, "pick/0")
    chat.say("no")
    for _ in range(2):
        press(turn, "pick/0")
    assert list(Proposal.objects.order_by("id").values_list("status", flat=True)) == ["declined", "pending"]
