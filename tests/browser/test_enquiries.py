import pytest
from django.contrib.auth.models import Group
from playwright.sync_api import expect

from reservo_site.accounts.models import User
from reservo_site.chat.models import StaffReply, Turn
from tests.browser.conftest import PHONE, say, serious_findings
from tests.support.space import Chat

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("screen", [pytest.param({}, marks=pytest.mark.slow), PHONE], ids=["wide", "phone"])
def test_member_and_desk_write_to_each_other_without_a_reload(visit, pro, screen):
    clerk = User.objects.create_user("desk", name="Dana Desk", is_staff=True)
    clerk.groups.add(Group.objects.get(name="Front desk"))
    member, desk = visit(pro, **screen), visit(clerk, **screen)
    desk.goto("/admin/chat/enquiry/")
    expect(desk.get_by_text("Nobody is waiting.")).to_be_visible()

    say(member, "I'd like to talk to a person")
    expect(desk.get_by_text("Asked for a person")).to_be_visible()
    assert serious_findings(desk) == []
    desk.get_by_role("link", name="Pro Demo").click()
    desk.get_by_role("textbox").fill("On my way.")
    expect(say(member, "It is <cold> in here")).to_contain_text("Sent to our staff.")
    expect(desk.get_by_text("It is <cold> in here")).to_be_in_viewport()
    desk.get_by_role("button", name="Send the reply").click()
    expect(member.get_by_text("On my way.")).to_be_in_viewport()
    assert StaffReply.objects.get().is_delivered
    assert serious_findings(member) + serious_findings(desk) == []

    member.get_by_role("button", name="Back to the assistant").click()
    expect(desk.get_by_text("Went back to the assistant")).to_be_visible()
    member.get_by_role("button", name="Write to our staff").click()
    expect(member.get_by_text("The assistant keeps quiet.")).to_be_visible()
    desk.get_by_role("button", name="Hand back to the assistant").click()
    expect(member.locator("#listener")).to_be_empty()
    expect(say(member, "How much is Focus for 3 hours?")).to_contain_text("$60.00")


def test_staff_keep_their_place_in_the_thread_and_their_words_when_the_member_writes(visit, pro, staff):
    chat = Chat(pro)
    for text in ("I want to talk to a person", *(f"Line {number}" for number in range(12))):
        chat.say(text)
    desk = visit(staff)
    desk.goto(f"/admin/chat/enquiry/{chat.id}/")
    desk.get_by_role("textbox").fill("Bye.")
    line = desk.get_by_text("Line 2", exact=True)
    line.scroll_into_view_if_needed()
    place = line.bounding_box()["y"]
    chat.say("One more thing")
    expect(desk.get_by_text("One more thing")).to_be_attached()
    assert line.bounding_box()["y"] == pytest.approx(place, abs=1)

    desk.get_by_role("button", name="Hand back to the assistant").click()
    expect(desk.get_by_text("The member has just written.")).to_be_visible()
    expect(desk.get_by_role("textbox")).to_have_value("Bye.")
    desk.get_by_role("button", name="Hand back to the assistant").click()
    expect(desk.get_by_text("Nobody is waiting.")).to_be_visible()
    assert StaffReply.objects.get().text == "Bye."


def test_a_reply_to_a_thumbs_down_arrives_without_a_reload(visit, pro, office):
    member = visit(pro)
    say(member, "hello").get_by_role("button", name="Not helpful").click()
    expect(member.get_by_role("button", name="Ask a person")).to_be_visible()
    office.post(f"/admin/chat/turn/{Turn.objects.get().pk}/reply/", {"text": "Sorry about that."})
    expect(member.get_by_text("Sorry about that.")).to_be_in_viewport(timeout=15_000)


@pytest.mark.parametrize("screen", [pytest.param({}, marks=pytest.mark.slow), PHONE], ids=["wide", "phone"])
def test_a_question_goes_to_the_desk_and_its_reply_becomes_a_policy(visit, pro, screen):
    clerk = User.objects.create_user("desk", name="Dana Desk", is_staff=True)
    clerk.groups.add(Group.objects.get(name="Front desk"))
    member, desk = visit(pro, **screen), visit(clerk, **screen)
    say(member, "Is there a prayer room?").get_by_role("button", name="Pass it to reception").click()
    expect(member.get_by_text("I have passed that to reception.")).to_be_visible()

    desk.goto("/admin/")
    assert serious_findings(desk) == []
    desk.locator("#left").get_by_role("link", name="Pro Demo").click()
    desk.get_by_role("textbox").fill("Yes, on the second floor.")
    desk.get_by_role("button", name="Send the reply").click()
    expect(member.get_by_text("Yes, on the second floor.")).to_be_visible()
    desk.get_by_text("Make this reply a policy").click()
    assert serious_findings(desk) == []
    desk.get_by_role("button", name="Save as a policy").click()
    desk.goto("/admin/")
    desk.get_by_role("button", name="Close: Is there a prayer room?").click()
    expect(desk.get_by_text("No message is open.")).to_be_visible()
    expect(say(member, "Is there a prayer room?")).to_contain_text("Yes, on the second floor.")
