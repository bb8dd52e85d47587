import pytest
from django.contrib.auth.models import Group
from playwright.sync_api import expect

from agents.models import AgentRun
from reservo_site.accounts.models import User
from reservo_site.bookings.billing.ledger import statement_for
from tests.browser.conftest import PHONE, say, serious_findings, settle
from tests.support.space import NOW, Chat, at, book

pytestmark = pytest.mark.browser


def test_a_morning_at_the_front_desk(visit, pro, basic, clock):
    clerk = User.objects.create_user("desk", name="Reception", is_staff=True)
    clerk.groups.add(Group.objects.get(name="Front desk"))
    book(basic, "Boardroom", "03-02 10:00", "12:00")
    page = visit(clerk)

    def act(room, action):
        page.goto("/admin/bookings/booking/desk/")
        page.locator("#day-list .card", has_text=room).get_by_role("link", name=action).click()

    expect(page.locator("#rooms .panel", has_text="Boardroom")).to_contain_text("Free until 10:00")
    page.get_by_role("link", name="Front desk").click()
    page.get_by_role("link", name="Book Focus at 11:00").click()
    page.get_by_label("Member", exact=True).select_option(label="Pro Demo (pro)")
    expect(page.locator("#quote")).to_contain_text("20% off with the pro plan")
    page.get_by_role("button", name="Book for $20.00").click()
    expect(page.locator(".stretch.booked", has_text="Pro Demo")).to_contain_text("11:00–12:00")

    page.locator(".stretch.booked", has_text="Pro Demo").click()
    page.get_by_role("link", name="Move to Focus at 15:00").click()
    page.wait_for_url("**/move/?*")
    settle(page)
    page.get_by_label("Until").fill("17:00")
    expect(page.locator(".stretch.picked")).to_have_count(4)
    page.get_by_role("button", name="Move for $40.00").click()
    expect(page.locator(".stretch.booked", has_text="Pro Demo")).to_contain_text("15:00–17:00")

    clock.move_to(at("03-02 10:20").timestamp())
    act("Boardroom", "Mark as a no-show")
    expect(page.get_by_text("The fee is $80.00.")).to_be_visible()
    page.get_by_role("button", name="Mark as a no-show").click()
    act("Boardroom", "Waive the fee")
    page.get_by_label("Reason:").fill("Train strike")
    page.get_by_role("button", name="Waive the fee").click()
    expect(page.locator("#history tbody tr").last.locator("td")).to_contain_text(
        ["Reception (desk)", "Fee waived: Train strike"]
    )

    act("Focus", "Cancel booking")
    page.get_by_role("button", name="Cancel booking").click()
    expect(page.locator("#history tbody tr")).to_have_count(3)
    assert [statement_for(member=member, month=NOW.date()).total_cents for member in (pro, basic)] == [0, 0]


def test_from_an_unanswered_question_to_a_policy_that_answers_the_next_member(visit, pro, basic, staff):
    expect(say(visit(pro), "Do you have showers?")).to_contain_text("I don't know that")

    office = visit(staff)
    office.get_by_role("link", name="1 turn is waiting").click()
    office.get_by_role("link", name="Do you have showers?").click()
    office.get_by_role("button", name="Teach").click()
    expect(office.get_by_label("Example questions:")).to_have_value("Do you have showers?")
    office.get_by_label("Title in English:").press_sequentially("Showers")
    office.get_by_label("Text in English:").fill("There are two showers on the ground floor.")
    office.get_by_label("Title in Spanish:").fill("Duchas")
    office.get_by_label("Text in Spanish:").fill("Hay dos duchas en la planta baja.")
    office.get_by_role("button", name="Save", exact=True).click()
    office.get_by_role("button", name="Replay").click()
    expect(office.locator("#old")).to_contain_text("I don't know that")
    expect(office.locator("#new")).to_contain_text("two showers on the ground floor")
    office.get_by_role("button", name="Mark as reviewed").click()
    expect(office.locator(".paginator")).to_contain_text("0 ")

    expect(say(visit(basic), "¿me puedo duchar después de venir en bici?")).to_contain_text("Hay dos duchas")


def test_our_own_admin_pages_have_no_serious_accessibility_finding(visit, pro, basic, staff):
    booking = book(pro, "Focus", "03-02 15:00", "16:00")
    turn = Chat(pro).say("Quote Focus for 3 hours. What if I don't show up?")
    Chat(basic).say("I want to talk to a person")
    english, spanish = visit(staff), visit(staff, locale="es-ES")
    narrow, wide = {"width": 360, "height": 740}, {"width": 1280, "height": 720}
    home, desk = "", "bookings/booking/desk/"
    clash = f"{desk}book/?member={basic.pk}&room={booking.room_id}&start=15:00&end=16:00"
    move = f"bookings/booking/{booking.pk}/move/?start=15:30&end=17:00"
    review = [f"chat/turn/{turn['id']}/change/", "chat/turn/overview/"]
    findings = []
    for page, size, scheme, addresses in [
        (english, wide, "light", [home, desk, move, *review]),
        (spanish, narrow, "dark", [home, desk, move, *review]),
        (english, narrow, "light", [clash]),
        (spanish, wide, "dark", [clash]),
    ]:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        for address in addresses:
            assert page.goto(f"/admin/{address}").ok
            findings += serious_findings(page)
    assert findings == []


@pytest.mark.parametrize("options", [{}, PHONE], ids=["wide", "phone"])
def test_every_bar_of_the_timeline_opens_its_call_however_short(visit, pro, staff, options):
    turn = Chat(pro).say("Quote Focus for 3 hours. What if I don't show up?")
    last = AgentRun.objects.latest("start_ms")
    last.duration_ms = last.steps[-1]["end_ms"] = 30_000
    last.save()
    page = visit(staff, **options)
    page.goto(f"/admin/chat/turn/{turn['id']}/change/")
    bars = page.locator(".timeline svg a").all()
    assert len(bars) > 4
    for bar in bars:
        bar.locator("rect").click(timeout=5000)
        expect(page.locator(bar.get_attribute("href"))).to_be_visible()
