"""Picking in the chat and on the calendar, in a space that has a look of its own."""

import pytest
from playwright.sync_api import expect

from reservo_site.bookings.models import Booking
from tests.browser.conftest import findings, say
from tests.support.pictures import dress_up
from tests.support.space import Chat, book

pytestmark = pytest.mark.browser

NARROW = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
HANDOFF = {"en": "Quote Focus for 3 hours. What if I don't show up?", "es": "Cotiza Focus 3 horas. ¿Y si no llego?"}
BYTES_OF_CODE = """performance.getEntriesByType("resource")
    .filter(({ name }) => /\\.(css|js)$/.test(name)).reduce((sum, file) => sum + file.decodedBodySize, 0)"""


def cell(page, room, start):
    return page.get_by_role("link", name=f"{room}, Wednesday 3 March, {start}")


def test_a_drag_two_taps_and_the_keyboard_each_make_a_proposal(visit, pro, basic):
    book(basic, "Focus", "03-03 11:00", "12:00")
    page = visit(pro, has_touch=True, viewport={"width": 1280, "height": 1400})  # So that no drag scrolls.
    proposal = page.locator(".proposal")

    page.goto("/rooms/?date=2027-03-03")
    cell(page, "Focus", "09:30").drag_to(cell(page, "Focus", "12:00"))
    expect(proposal).to_contain_text("09:30–11:00")  # It stops at what is busy.

    page.goto("/rooms/?view=week")
    for start in ("09:00", "14:30", "13:00"):  # The second cannot be reached from the first, so it starts again.
        cell(page, "Focus", start).tap()
    expect(proposal).to_contain_text("Wednesday 3 March, 13:00–15:00")

    page.goto("/rooms/?date=2027-03-03")
    cell(page, "Focus", "08:00").focus()
    for key in ("Enter", "Escape", "ArrowRight", "Enter", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(proposal).to_contain_text("Studio")
    page.get_by_role("link", name="Add a title").click()
    expect(page.get_by_label("Until")).to_have_value("09:30")
    assert Booking.objects.count() == 1


def test_an_hour_of_the_strip_is_picked_with_the_keyboard(visit, pro):
    page = visit(pro)
    say(page, "When is Focus free tomorrow?").locator(".strip button").first.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator(".proposal")).to_contain_text("09:00–10:00")


@pytest.mark.parametrize(
    ("language", "screen", "scheme"), [("en", {}, "light"), ("es", NARROW, "dark")], ids=["wide", "narrow"]
)
def test_the_cards_and_the_week_are_accessible_and_light(visit, pro, language, screen, scheme):
    dress_up()
    book(pro, "Studio", "03-04 10:00", "11:00")
    pro.language = language
    pro.save()
    chat = Chat(pro)
    for text in {
        "en": ("Which rooms are there? When is Focus free tomorrow?", "My bookings", "Book Focus"),
        "es": ("¿Qué salas hay? ¿Cuándo está libre Focus mañana?", "Mis reservas", "Reserva Focus"),
    }[language]:
        chat.say(text)
    chat.say(HANDOFF[language])
    page = visit(pro, color_scheme=scheme, **screen)
    for address in (f"/chat/{chat.id}/", "/rooms/?view=week"):
        page.goto(address)
        for agent in page.locator(".lane:has(.handed) summary").all():
            agent.click()
        assert 10_000 < page.evaluate(BYTES_OF_CODE) < 100_000
        assert findings(page) == []
        page.emulate_media(color_scheme="light" if scheme == "dark" else "dark")
        assert findings(page, only="color-contrast") == []
        page.emulate_media(color_scheme=scheme)
