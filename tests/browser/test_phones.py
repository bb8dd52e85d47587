"""The members' pages on the narrowest screen that they are made for."""

import pytest
from playwright.sync_api import expect

from reservo_site.bookings.models import Room
from reservo_site.bookings.proposals import propose_booking
from tests.support.space import NOW, Chat, book, stay

pytestmark = pytest.mark.browser

NARROW = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
LONG_WORD = "Donaudampfschifffahrtsgesellschaftskapitänsbesprechung"
# Whatever reaches out of the element that holds it, and so lies off the screen or under its neighbour.
SPILLING = """[...document.querySelectorAll("main :is(.card, .grows, .list li, .entry, .notice, .options)")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1 || box.getBoundingClientRect().right > innerWidth)
    .map((box) => box.innerText)"""


def test_long_words_and_large_prices_stay_in_their_boxes(visit, pro):
    pro.language = "es"
    pro.save()
    Room.objects.filter(name="Focus").update(rate_cents=120_000)
    Room.objects.filter(name="Studio").update(rate_cents=150_000)
    book(pro, "Focus", "03-04 10:00", "11:00", title=LONG_WORD)
    proposal = propose_booking(member=pro, stays=[stay("Focus", "03-03 10:00", "11:00")], title=LONG_WORD, now=NOW)
    proposal.save()
    chat = Chat(pro)
    for text in ("Compara Focus y Studio 3 horas", "¿Qué salas hay?", "Cancela mi reserva del jueves"):
        chat.say(text)
    page, spilling = visit(pro, **NARROW), []
    for address in (f"/proposals/{proposal.pk}/", "/bookings/", "/statement/", f"/chat/{chat.id}/"):
        page.goto(address)
        spilling += page.evaluate(SPILLING)
    expect(page.locator(".quotes .badge")).to_be_visible()
    expect(page.locator(".proposal")).to_contain_text(LONG_WORD)
    assert spilling == []


@pytest.mark.parametrize("view", ["day", "week"])
def test_the_calendar_keeps_its_headings_down_to_the_last_hour(visit, pro, view):
    page = visit(pro, **NARROW)
    page.goto(f"/rooms/?date=2027-03-03&view={view}")
    page.locator('.free[data-start="19:30"]').first.tap()
    page.locator("main").evaluate("main => main.scrollTo(0, main.scrollHeight)")
    expect(page.locator(".calendar thead th").nth(1)).to_be_in_viewport(ratio=0.9, timeout=2000)
