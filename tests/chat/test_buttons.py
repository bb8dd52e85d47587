import re
from datetime import timedelta

import pytest

from reservo_site.bookings.models import Booking, Proposal, Room
from reservo_site.bookings.proposals import confirm_proposal
from reservo_site.chat.models import Turn
from tests.support.space import NOW, book, offer, stay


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
    assert re.search(rf'(?s):.settle-{Proposal.objects.get().pk}">.+badge expired', press(turn.pk, "person").text)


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


def test_an_expired_proposal_is_checked_again_once_and_books_nothing(chat, pro, press, clock):
    turn = offer(pro, chat.id, 1)
    button = f"again/{Proposal.objects.get().pk}"
    assert press(turn.pk, button).status_code == 404
    clock.shift(timedelta(minutes=16))
    for page in (f"/chat/{chat.id}/", f"/chat/turns/{turn.pk}/"):
        assert f"/chat/turns/{turn.pk}/{button}/" in chat.client.get(page, headers={"HX-Request": "true"}).text
    for _ in range(2):
        press(turn.pk, button)
    assert list(Proposal.objects.order_by("id").values_list("status", flat=True)) == ["replaced", "pending"]
    assert not Booking.objects.exists()
    chat.say("yes")
    assert Booking.objects.get().stay == stay("Focus", "04-01 10:00", "11:00")


def test_checking_again_offers_alternatives_to_a_room_that_was_taken_meanwhile(chat, pro, basic, press, clock):
    turn = offer(pro, chat.id, 1)
    clock.shift(timedelta(minutes=16))
    book(basic, "Focus", "04-01 10:00", "11:00")
    assert "I can offer these instead" in press(turn.pk, f"again/{Proposal.objects.get().pk}").text


def test_checking_a_series_again_keeps_the_dates_that_are_still_free(chat, basic, press, clock):
    turn = chat.say("Book Focus every Wednesday from 10 to 11 for 3 weeks")["id"]
    clock.shift(timedelta(minutes=16))
    book(basic, "Focus", "03-10 10:00", "11:00")
    press(turn, f"again/{Proposal.objects.get().pk}")
    assert ([day.day for day in Proposal.objects.latest("id").dates], Booking.objects.count()) == ([3, 17], 1)


@pytest.mark.parametrize("way", ["button", "words"])
def test_declining_what_was_confirmed_elsewhere_says_that_it_stands(chat, pro, press, way):
    turn = offer(pro, chat.id, 1)
    proposal = confirm_proposal(proposal=Proposal.objects.get(), now=NOW)
    press(turn.pk, f"decline/{proposal.pk}") if way == "button" else chat.say("no")
    assert "already" in Turn.objects.latest("id").answer
    assert Booking.objects.get().status == "confirmed"


def test_a_booking_is_not_called_confirmed_until_it_is_approved(chat, pro, press, office):
    Room.objects.filter(name="Focus").update(needs_approval=True)
    turn = offer(pro, chat.id, 1)

    def badges():
        pages = [chat.client.get(f"/chat/{chat.id}/"), press(turn.pk, f"confirm/{Proposal.objects.get().pk}")]
        pages += [office.get(f"/admin/chat/{page}/change/") for page in (f"turn/{turn.pk}", f"conversation/{chat.id}")]
        return [re.search(r'(?s)settle-\d+">.+?badge.+?>(.+?)<', page.text)[1] for page in pages]

    chat.say("yes")
    assert badges() == ["Waiting for approval"] * 4
    Booking.objects.update(awaits_approval=False)
    assert badges() == ["Confirmed"] * 4


def test_the_proposals_of_one_answer_are_checked_again_together(chat, pro, press, clock):
    turn = offer(pro, chat.id, 2)
    clock.shift(timedelta(minutes=16))
    press(turn.pk, f"again/{Proposal.objects.latest('id').pk}")
    assert (Turn.objects.latest("id").proposals.filter(status="pending").count(), Booking.objects.count()) == (2, 0)
