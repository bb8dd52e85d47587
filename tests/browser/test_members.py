import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from reservo_site.bookings.models import Booking
from reservo_site.chat.models import Turn
from tests.browser.conftest import PHONE, say, serious_findings
from tests.support.provider import FANOUT, RULES
from tests.support.space import Chat, book, offer

pytestmark = pytest.mark.browser


def test_a_member_asks_reads_the_histories_and_books_and_staff_find_the_handoff(visit, pro, staff):
    page = visit(pro)
    turn = say(page, "Quote Focus for 3 hours. What if I don't show up?")
    expect(turn).to_contain_text("$30.00")
    expect(page.get_by_label("Your message")).to_be_focused()
    for summary in turn.locator("summary").all():
        summary.click()
    expect(turn.get_by_text("Handoff: Booking agent → Policy agent")).to_be_visible()
    expect(turn.get_by_text("Looked up the cancellation terms")).to_be_visible()

    proposal = say(page, "book it tomorrow at 10")
    expect(proposal).to_contain_text("Cancelling is free until Wednesday 3 March at 08:00")
    proposal.get_by_role("button", name="Confirm").dblclick()
    expect(proposal.locator(".badge")).to_have_text("Confirmed")
    page.reload()
    expect(page.locator("article.turn")).to_have_count(3)
    expect(page.locator("article.turn").last).to_contain_text("Booked: Focus")
    assert Booking.objects.get().price_cents == 6000

    office = visit(staff)
    office.get_by_role("link", name="Handoffs").click()
    office.get_by_role("link", name="Booking agent → Policy agent").click()
    expect(office.locator(".handoff")).to_contain_text("$60.00")


def test_examples_choices_and_alternatives_can_be_clicked(visit, pro, basic):
    book(basic, "Studio", "03-03 10:00", "11:00")
    page = visit(pro)
    page.get_by_role("button", name="Which rooms are free tomorrow?").click()
    expect(page.locator(".strip")).to_have_count(3)
    say(page, "book a room tomorrow from 10 to 11").get_by_role("button", name="Studio").click()
    page.get_by_role("button", name=re.compile("Studio.*11:00–12:00")).click()
    page.get_by_role("button", name="Decline").click()
    expect(page.locator(".proposal .badge")).to_have_text("Declined")


def test_the_typed_text_outlives_a_refusal_a_lost_connection_and_an_expired_sign_in(visit, pro):
    page = visit(pro)
    box, alert = page.get_by_label("Your message"), page.get_by_role("alert")

    def fails(text, message):
        box.fill(text)
        box.press("Enter")
        expect(alert).to_contain_text(message)
        expect(box).to_have_value(text)

    fails("x" * 2001, "2001 characters")
    page.context.set_offline(True)
    fails("is there wifi?", "could not be reached")
    page.context.set_offline(False)
    Session.objects.all().delete()
    fails("is there parking?", "sign-in has expired")
    pro.set_password("a dummy phrase")
    pro.save()
    alert.get_by_role("link", name="Sign in").click()
    page.get_by_label("Username").fill("pro")
    page.get_by_label("Password").fill("a dummy phrase")
    page.keyboard.press("Enter")
    expect(box).to_have_value("is there parking?")


def test_the_chat_works_with_no_javascript(visit, pro):
    page = visit(pro, java_script_enabled=False)
    page.get_by_label("Your message").fill("Book Focus tomorrow 10 to 11")
    page.get_by_role("button", name="Send").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("article.turn").last).to_contain_text("Booked: Focus")


@pytest.mark.parametrize("llm", ["anthropic"], indirect=True)
def test_progress_shows_survives_a_reload_and_can_be_stopped(visit, pro, llm):
    page, gate = visit(pro), llm.hold(RULES)
    turn = say(page, FANOUT)
    expect(turn).to_contain_text("Booking agent: done")
    page.reload()
    expect(turn).to_contain_text("Policy agent: working")
    gate.set()
    expect(turn).to_contain_text("Focus comes to $60.00")
    llm.hold("hello")
    say(page, "hello").get_by_role("button", name="Stop").click()
    expect(page.locator("article.turn").last).to_contain_text("Stopped. Nothing has changed.")
    expect(page.get_by_label("Your message")).to_be_focused()


@pytest.mark.parametrize("options", [{}, {**PHONE, "color_scheme": "dark", "locale": "es-ES"}], ids=["wide", "phone"])
def test_members_pages_have_no_serious_accessibility_finding(visit, pro, basic, options):
    book(basic, "Studio", "03-03 10:00", "11:00")
    book(pro, "Focus", "03-02 15:00", "16:00")
    page = visit(pro, **options)
    findings = serious_findings(page)
    for text in (
        "Which rooms are free tomorrow?",
        "Book Studio tomorrow 10 to 11",
        "Compare Focus and Studio and book the cheaper on Friday 4 to 5. What if I don't show up?",
    ):
        say(page, text).locator("summary").last.click()
    findings += serious_findings(page)
    for address in ("/rooms/", "/rooms/book/", "/bookings/", "/statement/", "/account/", "/account/sign-in/"):
        page.goto(address)
        findings += serious_findings(page)
    assert findings == []


def test_the_api_reference_runs_under_the_strict_policy(visit, pro):
    page = visit(pro)
    page.goto("/api/v1/docs/")
    expect(page.get_by_text("/api/v1/bookings/").first).to_be_visible()


def test_several_proposals_are_confirmed_at_once_and_open_ones_expire_on_the_page(visit, pro, clock):
    page, chat = visit(pro), Chat(pro)
    offer(pro, chat.id, 3)
    page.clock.install()
    page.goto(f"/chat/{chat.id}/")
    page.get_by_role("button", name="Confirm all").click()
    expect(page.locator(".badge.confirmed")).to_have_count(3)
    expect(page.get_by_role("button", name="Confirm")).to_have_count(0)
    expect(say(page, "Book Studio tomorrow 10 to 11").get_by_role("button", name="Confirm")).to_be_visible()
    page.clock.run_for(1000)
    clock.shift(timedelta(minutes=16))
    page.clock.fast_forward("16:00")
    expect(page.locator(".badge.expired")).to_have_count(1)


def test_on_a_phone_a_long_answer_opens_at_its_start(visit, pro):
    page = visit(pro, viewport={"width": 360, "height": 500}, has_touch=True)
    turn = say(page, "Which rooms are free tomorrow? Book Focus on Friday 4 to 5. What if I don't show up?")
    expect(turn.locator(".feedback")).not_to_be_in_viewport()
    expect(turn.locator(".feedback")).to_be_attached()
    expect(turn.locator(".said")).to_be_in_viewport()
    page.reload()
    expect(turn.locator(".said")).to_be_in_viewport()


def test_the_tab_and_the_draft_belong_to_their_conversation(visit, pro):
    page = visit(pro)
    say(page, "is there wifi?")
    expect(page).to_have_title("is there wifi? · Reservo")
    box, address = page.get_by_label("Your message"), page.url
    box.fill("and parking")
    page.goto("/")
    expect(box).to_have_value("")
    page.goto(address)
    expect(box).to_have_value("and parking")


def test_a_press_clears_old_notices_and_leaves_the_focus_in_the_box(visit, pro, basic):
    book(basic, "Studio", "03-03 10:00", "11:00")
    page = visit(pro)
    box, turn = page.get_by_label("Your message"), say(page, "Book Studio tomorrow 10 to 11")
    expect(turn.locator(".feedback")).to_be_visible()
    page.goto(f"/chat/turns/{Turn.objects.get().pk}/stop/")
    expect(page.locator(".notice:visible")).to_contain_text("Nothing has changed")
    box.fill("x" * 2001)
    box.press("Enter")
    expect(page.locator(".notice:visible")).to_contain_text(["2001 characters"])
    turn.get_by_role("button", name="Not helpful").click()
    expect(page.locator(".notice:visible")).to_have_count(0)
    turn.get_by_label("What went wrong?").fill("I need that room")
    expect(page.locator(".htmx-added")).to_have_count(0)  # Until then, the form would be sent as a plain one.
    page.keyboard.press("Enter")
    expect(box).to_be_focused()
    turn.get_by_role("button", name=re.compile("Studio.*11:00–12:00")).click()
    expect(box).to_be_focused()
