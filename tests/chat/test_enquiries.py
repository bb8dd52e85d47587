"""Staff and member writing to each other."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.test import Client
from django.utils import timezone

from reservo_site.accounts.models import User
from reservo_site.bookings.models import Block, Booking, Room
from reservo_site.chat.enquiry_mail import mail_reception, mail_unseen_replies
from reservo_site.chat.models import Enquiry, StaffReply, Turn
from reservo_site.chat.running import store_answer
from reservo_site.concierge.answer import Answer
from reservo_site.concierge.capabilities.person import PersonFact
from reservo_site.mail.models import Mail
from tests.support.space import Chat, client_for, facts, offer

HTMX = {"HX-Request": "true"}
LIST = "/admin/chat/enquiry/"


def call_staff(member, conversation_id, *, proposals=0, **subject):
    turn = offer(member, conversation_id, proposals)
    store_answer(turn, Answer.of([PersonFact(**subject)]))
    return turn


def hand_back(desk, chat):
    return desk.post(f"{LIST}{chat.id}/hand-back/", {"read_up_to": Turn.objects.latest("id").pk})


def mail_to(address):
    return list(Mail.objects.filter(recipient=address).order_by("id"))


@pytest.fixture
def desk(space):
    clerk = User.objects.create_user("desk", "desk@example.com", is_staff=True)
    clerk.groups.add(Group.objects.get(name="Front desk"))
    return client_for(clerk)


def test_a_yes_goes_to_staff_and_the_confirm_button_still_books(chat, pro, desk):
    asking = call_staff(pro, chat.id, proposals=1)
    turn = chat.say("yes")
    assert (len(facts(turn, "person")), turn["trace"]["pattern"], turn["proposals"]) == (1, "direct", [])
    chat.client.post("/chat/send/", {"conversation": chat.id, "text": "sí, <b>please</b>"})
    assert not Booking.objects.exists()
    assert "sí, &lt;b&gt;please&lt;/b&gt;" in desk.get(f"{LIST}{chat.id}/").text
    chat.client.post(f"/chat/turns/{asking.pk}/confirm/{asking.proposals.get().pk}/")
    assert Booking.objects.count() == 1
    assert facts(chat.say("hello"), "person")


def test_a_message_to_staff_is_stored_once_and_finished_even_if_asynchronous(chat, pro):
    call_staff(pro, chat.id)
    sent = [chat.send("Hello?", **{"Idempotency-Key": "a", "Prefer": "respond-async"}).json() for _ in range(2)]
    assert [(turn["id"], turn["status"]) for turn in sent] == [(Turn.objects.get(to_staff=True).pk, "done")] * 2


@pytest.mark.parametrize("way", ["staff", "page", "api"])
def test_back_with_the_assistant_a_yes_that_may_be_for_staff_is_asked_again(chat, pro, desk, way):
    call_staff(pro, chat.id, proposals=1)
    {
        "staff": lambda: hand_back(desk, chat),
        "page": lambda: chat.client.post(f"/chat/{chat.id}/assistant/"),
        "api": lambda: chat.post(f"conversations/{chat.id}/assistant/"),
    }[way]()
    assert (chat.say("yes")["answer"][:16], Booking.objects.count()) == ("Just to be sure:", 0)
    chat.say("yes")
    assert Booking.objects.count() == 1


def test_a_yes_after_a_reply_that_nobody_asked_for_books_nothing(chat, pro, office):
    office.post(f"/admin/chat/turn/{offer(pro, chat.id, 1).pk}/reply/", {"text": "Is that for a client?"})
    assert (chat.say("yes")["answer"][:16], Booking.objects.count()) == ("Just to be sure:", 0)


def test_staff_see_who_has_waited_longest_and_about_what(chat, pro, basic, desk, clock):
    other = Chat(basic)
    call_staff(basic, other.id, topic="fault", room="Studio")
    call_staff(basic, other.id)
    other.client.post(f"/chat/{other.id}/assistant/")
    clock.shift(timedelta(minutes=7))
    call_staff(pro, chat.id)
    clock.shift(timedelta(minutes=5))
    chat.say("Anyone?")
    page = desk.get(LIST).text
    assert re.findall(r"Waiting for (\d+)", page) == ["12", "5"]
    assert page.index("Reported a fault (Studio)") < page.index("Went back") < page.rindex("Asked for a person")
    desk.post(f"{LIST}{other.id}/reply/", {"text": "On our way."})
    assert re.findall(r"Waiting for (\d+)", desk.get(LIST).text) == ["5"]
    assert "1 member is waiting" in desk.get("/admin/").text


@pytest.mark.parametrize("page", ["", "{}/"])
def test_staffs_poll_is_empty_until_something_changes(chat, pro, desk, clock, page):
    call_staff(pro, chat.id)
    poll = re.search(r'hx-get="(.+?)"', desk.get(LIST + page.format(chat.id)).text)[1]
    assert desk.get(poll, headers=HTMX).status_code == 204
    clock.shift(timedelta(minutes=1))
    assert "Waiting for 1" in desk.get(poll, headers=HTMX).text
    assert Client().get(poll, headers=HTMX).headers["HX-Refresh"] == "true"


def test_a_conversation_is_not_handed_back_over_an_unread_message(chat, pro, desk):
    asking = call_staff(pro, chat.id)
    chat.say("One more thing")
    assert "has just written" in desk.post(f"{LIST}{chat.id}/hand-back/", {"read_up_to": asking.pk}, follow=True).text
    hand_back(desk, chat)
    assert (Enquiry.objects.count(), Turn.objects.filter(needs_review=True).count()) == (0, 0)
    page = desk.get(f"{LIST}{chat.id}/", follow=True).text
    assert "already been closed or handed back" in page
    assert "One more thing" not in page


def test_only_those_with_the_right_answer_members(chat, pro):
    call_staff(pro, chat.id)
    cleaner = client_for(User.objects.create_user("cleaner", is_staff=True))
    posts = [cleaner.post(f"{LIST}{chat.id}/{verb}/", {"text": "Hi"}) for verb in ("reply", "hand-back")]
    assert {response.status_code for response in (cleaner.get(LIST), cleaner.get(f"{LIST}{chat.id}/"), *posts)} == {403}


@pytest.mark.parametrize(
    "where",
    ["/chat/{chat}/", "/chat/{chat}/news/", "/api/v1/conversations/{chat}/turns/", "/api/v1/turns/{turn}/"],
)
def test_a_reply_that_was_seen_is_not_mailed(chat, pro, desk, where):
    turn = call_staff(pro, chat.id)
    desk.post(f"{LIST}{chat.id}/reply/", {"text": "Here I am."})
    assert "Here I am." in chat.client.get(where.format(chat=chat.id, turn=turn.pk), headers=HTMX).text
    mail_unseen_replies(now=timezone.now() + timedelta(hours=1))
    assert mail_to(pro.email) == []


def test_unseen_replies_are_mailed_together_and_once(chat, pro, desk):
    call_staff(pro, chat.id)
    for text in ("Tom & Ana are coming.", "<Soon>"):
        desk.post(f"{LIST}{chat.id}/reply/", {"text": text})
    for minutes, count in ((1, 0), (2, 1), (60, 1)):
        mail_unseen_replies(now=timezone.now() + timedelta(minutes=minutes))
        assert len(mail_to(pro.email)) == count
    assert re.search(rf"Tom & Ana are coming\.\s+<Soon>.+/chat/{chat.id}/", mail_to(pro.email)[0].body, re.DOTALL)


def test_the_desk_is_mailed_once_in_a_while_on_each_topic_and_misses_nothing(pro, basic, desk):
    call_staff(pro, Chat(pro).id)
    for member, room in ((pro, "Studio"), (basic, "Focus"), (basic, "Boardroom")):
        call_staff(member, (last := Chat(member)).id, topic="fault", room=room)
    desk.post(f"{LIST}{last.id}/reply/", {"text": "We know."})
    for minutes, count in ((14, 2), (15, 3), (60, 3)):
        mail_reception(now=timezone.now() + timedelta(minutes=minutes))
        assert Mail.objects.count() == count
    assert [(mail.subject, re.findall(r"fault \((\w+)", mail.body)) for mail in mail_to("desk@example.com")] == [
        ("A member asks for a person", []),
        ("A member reports a fault", ["Studio"]),
        ("A member reports a fault", ["Focus"]),
    ]


def test_with_nobody_at_the_desk_the_owners_are_mailed(chat, pro, staff):
    call_staff(pro, chat.id)
    assert [mail.recipient for mail in Mail.objects.all()] == [staff.email]


def test_the_front_desk_blocks_a_room(desk):
    times = {"starts_at_0": "2027-03-04", "starts_at_1": "10:00", "ends_at_0": "2027-03-04", "ends_at_1": "12:00"}
    desk.post("/admin/bookings/block/add/", {"room": Room.objects.get(name="Focus").pk, "reason": "Leak", **times})
    assert Block.objects.get().reason == "Leak"


def test_handing_back_sends_what_was_typed(chat, pro, desk):
    asking = call_staff(pro, chat.id)
    desk.post(f"{LIST}{chat.id}/hand-back/", {"read_up_to": asking.pk, "text": "Fixed. Bye!"})
    assert ([reply.text for reply in asking.replies.all()], Enquiry.objects.count()) == (["Fixed. Bye!"], 0)


def test_what_was_typed_stays_in_the_box_when_it_is_refused(chat, pro, desk, office):
    asking = call_staff(pro, chat.id)
    chat.say("One more thing")
    page = desk.post(f"{LIST}{chat.id}/hand-back/", {"read_up_to": asking.pk, "text": "<Bye>"}, follow=True).text
    assert "&lt;Bye&gt;</textarea>" in page
    for address in (f"{LIST}{chat.id}/reply/", f"{LIST}{chat.id}/hand-back/", f"/admin/chat/turn/{asking.pk}/reply/"):
        page = office.post(address, {"read_up_to": asking.pk, "text": "a" * 4001}, follow=True).text
        assert ("at most 4000 characters" in page, f">{'a' * 4001}</textarea>" in page) == (True, True)
    assert not StaffReply.objects.exists()


def test_a_reply_that_comes_after_a_colleague_handed_back_is_shown_as_not_sent(chat, pro, desk):
    call_staff(pro, chat.id)
    hand_back(desk, chat)
    page = desk.post(f"{LIST}{chat.id}/reply/", {"text": "<Coming>"}, follow=True).text
    assert "Your reply was not sent: “&lt;Coming&gt;”" in page


def test_a_reply_on_a_turn_answers_that_turn_and_no_other(chat, pro, office, clock):
    before = chat.say("hello")["id"]
    fault = call_staff(pro, chat.id, topic="fault", room="Studio")
    clock.shift(timedelta(minutes=1))
    help_ = call_staff(pro, chat.id)
    for turn, waiting in ((before, [fault, help_]), (fault.pk, [help_]), (help_.pk, [])):
        office.post(f"/admin/chat/turn/{turn}/reply/", {"text": "Noted."})
        assert list(Turn.objects.filter(needs_review=True).order_by("id")) == waiting[-1:]
        assert Enquiry.objects.get().waiting_since == (waiting[0].created_at if waiting else None)


def test_a_reply_on_an_answer_also_answers_the_person_asked_for_under_it(chat, office):
    turn = chat.say("Do you have showers?")["id"]
    chat.client.post(f"/chat/turns/{turn}/person/")
    office.post(f"/admin/chat/turn/{turn}/reply/", {"text": "We do."})
    assert (Enquiry.objects.get().waiting_since, Turn.objects.filter(needs_review=True).count()) == (None, 0)


def test_a_message_that_crosses_a_reply_still_waits(chat, pro, desk, clock):
    asking = call_staff(pro, chat.id)
    clock.shift(timedelta(minutes=1))
    chat.say("And the door is stuck")
    desk.post(f"{LIST}{chat.id}/reply/", {"read_up_to": asking.pk, "text": "Hello?"})
    assert Enquiry.objects.get().waiting_since == timezone.now()


def test_a_yes_after_a_reply_on_an_older_turn_books_nothing(chat, pro, office, clock):
    older = chat.say("hello")["id"]
    offer(pro, chat.id, 1)
    clock.shift(timedelta(minutes=1))
    office.post(f"/admin/chat/turn/{older}/reply/", {"text": "Did that help?"})
    assert (chat.say("yes")["answer"][:16], Booking.objects.count()) == ("Just to be sure:", 0)
    chat.say("yes")
    assert Booking.objects.count() == 1


def test_the_desk_sees_the_answer_that_a_person_was_asked_about_however_old(chat, pro, desk):
    turn = chat.say("How much is Focus for 3 hours?")["id"]
    chat.post(f"turns/{turn}/feedback/", {"feedback": "down", "comment": "Too <dear>"})
    for _ in range(50):
        offer(pro, chat.id, 0)
    chat.client.post(f"/chat/turns/{turn}/person/")
    page = desk.get(f"{LIST}{chat.id}/").text
    assert re.search(r"(?s)talk to a person.+How much is Focus.+\$60\.00.+Thumbs down: “Too &lt;dear&gt;”", page)


def test_a_comment_reaches_the_desks_open_page(chat, pro, desk):
    turn = chat.say("hello")["id"]
    call_staff(pro, chat.id)
    poll = re.search(r'hx-get="(.+?)"', desk.get(f"{LIST}{chat.id}/").text)[1]
    chat.post(f"turns/{turn}/feedback/", {"feedback": "down", "comment": "Curt"})
    assert "“Curt”" in desk.get(poll, headers=HTMX).text


def test_the_members_poll_is_empty_until_staff_reply_though_nobody_was_asked_for(chat, office):
    opened = chat.client.post("/chat/send/", {"text": "hello"}, headers=HTMX).text
    turn, poll = Turn.objects.get(), re.search(r'hx-get="(.+?/news/.*?)"', opened)[1]
    assert poll in chat.client.get(turn.conversation.get_absolute_url()).text
    assert chat.client.get(poll, headers=HTMX).status_code == 204
    office.post(f"/admin/chat/turn/{turn.pk}/reply/", {"text": "Sorry about that."})
    assert "Sorry about that." in chat.client.get(poll, headers=HTMX).text
