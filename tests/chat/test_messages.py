"""Reception takes a message: the offer, the yes, Today, the reply and the policy made of it."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.utils import timezone

from reservo_site.accounts.models import User
from reservo_site.bookings.models import Booking, Policy
from reservo_site.chat.models import Enquiry, Message, StaffReply
from reservo_site.mail.models import Mail
from reservo_site.privacy.erasure import erase_member
from tests.support.space import Chat, client_for, facts, proposed

LOCKER, LEAK = "I would like to rent a locker", "The tap in the <b>kitchen</b> is leaking"


@pytest.fixture
def desk(space):
    clerk = User.objects.create_user("desk", "desk@example.com", is_staff=True)
    clerk.groups.add(Group.objects.get(name="Front desk"))
    return client_for(clerk)


def left():
    return list(Message.objects.values_list("topic", "text"))


@pytest.mark.parametrize("wish", [LOCKER, "You charged me twice", "Is there a prayer room?", "He perdido mi tarjeta"])
def test_a_wish_is_offered_to_reception_and_a_yes_passes_it_on(chat, wish):
    assert (facts(chat.say(wish), "unanswered", "offer"), left()) == ([True], [])
    assert facts(chat.say("yes please"), "person", "topic") == ["request"]
    assert left() == [("request", wish)]
    assert facts(chat.say("How much is Focus for an hour?"), "quote", "price_cents") == [2000]


@pytest.mark.parametrize("reply", ["no thanks", "let me think about it", "How much is Focus for an hour?"])
def test_nothing_but_a_yes_passes_it_on(chat, reply):
    chat.say(LOCKER)
    chat.say(reply)
    chat.say("ok")
    assert left() == []


def test_a_yes_with_another_request_does_both(chat):
    chat.say(LOCKER)
    turn = chat.say("Yes please. And book Focus on Friday from 10 to 11")
    assert (left(), len(proposed(turn))) == ([("request", LOCKER)], 1)


def test_off_topic_talk_gets_no_offer(chat):
    assert facts(chat.say("Who won the match last night?"), "unanswered", "offer") == [False]
    assert facts(chat.say("Tell me a joke"), "unanswered", "offer") == [False]


@pytest.mark.parametrize("together", [True, False])
def test_beside_a_proposal_the_yes_is_the_proposals_and_the_offer_keeps_its_button(chat, together):
    booking = "Book Focus on Friday from 10 to 11."
    turn = [chat.say(text) for text in ([f"{booking} {LOCKER}"] if together else [booking, LOCKER])][-1]
    assert (len(proposed(turn)), turn["answer"].count("?")) == (1, 1)
    chat.say("yes")
    assert (Booking.objects.count(), left()) == (1, [])
    for _ in range(2):
        chat.client.post(f"/chat/turns/{turn['id']}/reception/")
    assert left() == [("request", turn["text"])]


def test_the_same_miss_gets_an_offer_the_second_time(chat):
    request = "Book Focus on Friday from 10 to 11, but only if it rains"
    assert [facts(chat.say(request), "unanswered", "offer") for _ in range(2)] == [[False], [True]]
    chat.say("yes")
    assert left() == [("request", request)]


def test_of_a_long_mail_staff_get_the_words_that_are_for_them(chat):
    story = "We had a lovely year and all our clients were delighted with the place. " * 5
    chat.say(f"{story}The projector in Boardroom is broken.")
    assert left() == [("fault", "The projector in Boardroom is broken.")]


def test_the_desk_is_mailed_the_words_and_erasure_takes_that_mail(chat, pro, desk):
    chat.say(LEAK)
    assert f"> {LEAK}" in Mail.objects.get(recipient="desk@example.com").body
    erase_member(member=pro, by=None, now=timezone.now())
    assert (Mail.objects.filter(body__contains="kitchen").count(), left()) == (0, [])


def test_the_front_desk_reads_answers_and_closes_a_message_from_today(chat, pro, basic, desk, clock):
    chat.say(LEAK)
    Chat(pro).say("Tell reception that my parcel comes on Friday")
    clock.shift(timedelta(minutes=25))
    today = desk.get("/admin/").text
    assert "The tap in the &lt;b&gt;kitchen&lt;/b&gt; is leaking" in today
    assert today.count("Waiting for 25\xa0minutes") == 2

    desk.post(f"/admin/chat/enquiry/{chat.id}/reply/", {"text": "A plumber comes at noon."})
    turn = chat.say("Any news on that?")
    assert (facts(turn, "messages", "count"), "A plumber comes at noon." in turn["answer"]) == ([2], True)
    assert facts(Chat(basic).say("Any news on my message?"), "messages", "count") == [0]

    close = f"/admin/chat/enquiry/{chat.id}/close/{Message.objects.get(topic='fault').pk}/"
    assert chat.client.post(close).url.startswith("/admin/login/")
    assert desk.post(close, {"from_today": ""}).url == "/admin/"
    assert (facts(chat.say("Any news?"), "messages", "count"), Enquiry.objects.count()) == ([1], 1)


def test_handing_a_conversation_back_leaves_its_fault_open(chat, desk):
    chat.say(LEAK)
    turn = chat.say("I'd like to talk to a person")
    desk.post(f"/admin/chat/enquiry/{chat.id}/hand-back/", {"read_up_to": turn["id"]})
    assert left() == [("fault", LEAK)]
    assert facts(chat.say("How much is Focus for an hour?"), "quote")


def test_a_reply_becomes_the_policy_that_answers_next_time(chat, basic, desk):
    chat.say("Is there a prayer room?")
    chat.say("yes")
    desk.post(f"/admin/chat/enquiry/{chat.id}/reply/", {"text": "Yes, on the second floor."})
    filled = desk.get(f"/admin/chat/enquiry/{chat.id}/").context["policy_form"].initial
    address = f"/admin/chat/enquiry/replies/{StaffReply.objects.get().pk}/policy/"
    assert "is not a known placeholder" in desk.post(address, filled | {"text_en": "Ask {name}."}).text
    desk.post(address, filled)
    assert Policy.objects.get(slug="is-there-a-prayer-room").examples == "Is there a prayer room?"
    assert Chat(basic).say("is there a prayer room")["answer"] == "Yes, on the second floor."


def test_a_policy_starts_from_what_was_asked_of_the_person(chat, desk):
    chat.say("I'd like to talk to a person")
    chat.say("Is there a prayer room?")
    desk.post(f"/admin/chat/enquiry/{chat.id}/reply/", {"text": "Yes, on the second floor."})
    filled = desk.get(f"/admin/chat/enquiry/{chat.id}/").context["policy_form"].initial
    assert filled["question"] == filled["title_en"] == "Is there a prayer room?"


def test_an_offer_brings_no_earlier_proposal_in_beside_a_new_one(chat):
    chat.say("Book Focus on Friday from 10 to 11")
    assert len(proposed(chat.say(f"Book Studio on Monday from 10 to 11. {LOCKER}"))) == 1


def test_a_reply_to_a_fault_is_not_offered_as_a_policy(chat, desk):
    chat.say(LEAK)
    desk.post(f"/admin/chat/enquiry/{chat.id}/reply/", {"text": "On our way."})
    assert "Make this reply a policy" not in desk.get(f"/admin/chat/enquiry/{chat.id}/").text


def test_closing_a_fault_leaves_what_the_member_wrote_to_staff_on_the_list(chat, desk):
    chat.say(LEAK)
    chat.client.post(f"/chat/{chat.id}/staff/")
    chat.say("Can somebody ring me?")
    chat.client.post(f"/chat/{chat.id}/assistant/")
    desk.post(f"/admin/chat/enquiry/{chat.id}/close/{Message.objects.get().pk}/")
    assert "1 member is waiting" in desk.get("/admin/").text
