"""What was typed into a form outlasts the other controls of its page."""

import pytest
from django.contrib.auth.models import Group
from playwright.sync_api import expect

from reservo_site.bookings.models import Booking, Extra
from tests.browser.conftest import settle
from tests.support.space import book, stay

pytestmark = pytest.mark.browser


def typed(page, names):
    return {name: page.locator(f"#id_{name}").input_value() for name in names}


def switch_to_spanish(page):
    page.locator("button.language").click()
    expect(page.locator("html")).to_have_attribute("lang", "es")
    page.wait_for_load_state()


def test_picking_a_time_or_a_day_at_the_desk_keeps_the_rest_of_the_form(visit, staff, pro):
    page = visit(staff)
    page.goto("/admin/bookings/booking/desk/book/")
    page.locator("#id_title").fill("Pitch")
    page.locator("#id_guests").fill("ana@example.org")
    page.locator("#id_member").select_option(str(pro.pk))
    page.get_by_role("link", name="Book Studio at 11:00").click()
    expect(page.locator("#id_start")).to_have_value("11:00")
    settle(page)
    page.get_by_role("link", name="The day after").click()
    expect(page.locator("#id_date")).to_have_value("2027-03-03")
    page.get_by_role("button", name="Book for $32.00").click()
    expect(page.locator(".stretch.booked")).to_be_visible()
    made = Booking.objects.get()
    assert (made.member, made.title, made.guests) == (pro, "Pitch", ["ana@example.org"])
    assert made.stay == stay("Studio", "03-03 11:00", "12:00")


def test_switching_language_keeps_a_refused_form(visit, pro, basic):
    room = book(basic, "Studio", "03-03 10:00", "11:00").room
    Extra.objects.create(slug="screen", name_en="Screen", name_es="Pantalla", price_cents=200, per="booking")
    values = {"date": "2027-03-03", "start": "10:00", "end": "11:00", "title": "<b>Pitch", "guests": "ana@example.org"}
    page = visit(pro)
    page.goto("/rooms/book/")
    page.locator("#id_room").select_option(str(room.pk))
    page.locator("#id_extra-screen").check()
    for name, value in values.items():
        page.locator(f"#id_{name}").fill(value)
    page.get_by_role("button", name="See the price").click()
    expect(page.get_by_role("alert")).to_contain_text("Studio is not free")
    switch_to_spanish(page)
    assert typed(page, ["room", *values]) == {"room": str(room.pk), **values}
    assert page.locator("#id_extra-screen").is_checked()
    page.goto("/rooms/book/")
    assert typed(page, ["title"]) == {"title": ""}


def test_switching_language_keeps_a_staff_form_with_its_chosen_rights(visit, staff):
    group = Group.objects.get(name="Front desk")
    rights, page = set(group.permissions.all()), visit(staff)
    page.goto(f"/admin/auth/group/{group.pk}/change/")
    page.locator("#id_name").fill("Reception")
    page.locator(f"#id_permissions_to [value='{rights.pop().pk}']").dblclick()
    switch_to_spanish(page)
    page.locator("[name=_save]").click()
    expect(page.locator(".messagelist")).to_be_visible()
    assert set(Group.objects.get(name="Reception").permissions.all()) == rights


def test_switching_language_keeps_a_username_and_never_a_password(live_server, space, browser):
    page = browser.new_page()
    page.goto(f"{live_server.url}/bookings/")
    page.locator("#id_username").fill("pro")
    page.locator("#id_password").fill("secret")
    switch_to_spanish(page)
    assert typed(page, ["username", "password"]) == {"username": "pro", "password": ""}
