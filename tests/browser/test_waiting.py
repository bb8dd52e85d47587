import pytest
from playwright.sync_api import expect

from reservo_site.bookings.models import Door, Space
from tests.browser.conftest import PHONE, serious_findings
from tests.support.space import at, book

pytestmark = pytest.mark.browser


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_two_members_go_from_a_taken_slot_to_a_check_in(visit, pro, basic, clock):
    Space.objects.update(check_in_minutes=10)
    room = book(pro, "Focus", "03-02 14:00", "16:00").room
    holder, waiter = visit(pro), visit(basic, **PHONE)
    waiter.goto(f"/rooms/book/?room={room.pk}&date=2027-03-02&start=14:00&end=15:00")
    press(waiter, "See the price")
    press(waiter, "Join the waitlist")
    press(waiter, "Confirm")
    expect(waiter.locator(".waits")).to_contain_text("Focus")
    assert serious_findings(waiter) == []
    waiter.goto("/")

    holder.goto("/bookings/")
    press(holder, "Cancel booking")
    press(holder, "Confirm")
    expect(waiter.locator("article.turn")).to_contain_text("The room that you were waiting for is free.")
    press(waiter, "Confirm")
    expect(waiter.locator(".badge.confirmed")).to_be_visible()

    clock.move_to(at("03-02 13:50").timestamp())
    waiter.goto(f"/rooms/{room.pk}/")
    press(waiter, "Check in")
    expect(waiter.locator(".upcoming")).to_contain_text("Checked in")
    assert basic.bookings.get().checked_in


def test_the_door_refreshes_itself_and_says_when_it_cannot(visit, pro, staff, clock):
    room = book(pro, "Focus", "03-02 10:00", "11:00").room
    tablet = visit(staff, viewport={"width": 1024, "height": 768})
    tablet.clock.install()
    tablet.goto(Door.objects.create(room=room).get_absolute_url())
    expect(tablet.locator(".state")).to_have_text("Free now")
    assert serious_findings(tablet) == []
    clock.move_to(at("03-02 10:05").timestamp())
    tablet.clock.fast_forward(20_000)
    expect(tablet.locator(".state")).to_have_text("In use")
    tablet.context.set_offline(True)
    tablet.clock.fast_forward(20_000)
    expect(tablet.get_by_role("alert")).to_contain_text("Out of date")
