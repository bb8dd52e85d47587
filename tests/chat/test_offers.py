import pytest

from reservo_site.bookings.models import Proposal
from reservo_site.chat.models import Conversation, Turn
from tests.support.space import Chat, offer, proposed
from tests.support.waiting import cancel, wait

OFFERED = [("book", "Focus", "03-03 10:00", "12:00")]


@pytest.fixture
def talk(taken, basic):
    wait(basic)
    chat = Chat(basic)
    Conversation.objects.update(title="Earlier")
    return chat


def poll(chat, after=0):
    return chat.client.get("/chat/offers/", {"conversation": chat.id, "offer": after}, headers={"HX-Request": "true"})


def test_a_plain_yes_confirms_the_offer_that_the_page_has_shown(talk, taken, basic):
    assert poll(talk).status_code == 204
    cancel(taken)
    assert "you were waiting for is free" in poll(talk).text
    assert (poll(talk, after=Proposal.objects.get().pk).status_code, Turn.objects.count()) == (204, 1)
    talk.say("yes")
    assert basic.bookings.get().stay == taken.stay


@pytest.mark.parametrize("word", ["yes", "no"])
def test_an_offer_that_was_never_shown_is_shown_first(talk, taken, basic, word):
    cancel(taken)
    assert (proposed(talk.say(word)), basic.bookings.count()) == (OFFERED, 0)


def test_a_yes_that_may_be_for_an_earlier_proposal_books_nothing(talk, taken, basic):
    offer(basic, talk.id, 1)
    cancel(taken)
    poll(talk)
    assert (proposed(talk.say("yes")), basic.bookings.count()) == (OFFERED, 0)
