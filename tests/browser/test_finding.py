import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE, serious_findings

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("screen", [pytest.param({}, marks=pytest.mark.slow), PHONE], ids=["wide", "phone"])
def test_a_member_finds_a_time_books_it_and_invites_a_guest(visit, pro, screen):
    page = visit(pro, **screen)
    page.goto("/rooms/")
    page.locator("summary", has_text="Find a free time").click()
    page.get_by_label("For how long").select_option(label="2 hours")
    page.get_by_label("People").fill("6")
    findings = serious_findings(page)
    page.get_by_role("button", name="Find a free time").click()
    expect(page.locator(".found li").first).to_contain_text("Studio · $64.00")
    findings += serious_findings(page)
    page.get_by_role("link", name="Book", exact=True).last.click()
    page.get_by_label("Guests").fill("ana@example.org")
    page.get_by_role("button", name="See the price").click()
    page.get_by_role("button", name="Confirm").click()
    page.get_by_role("link", name="Title and guests").click()
    page.get_by_label("Title").fill("Acme pitch")
    page.get_by_label("Guests").fill("bo@example.org, cy@")
    page.get_by_role("button", name="Check and confirm").click()
    expect(page.locator(".errorlist")).to_contain_text("“cy@”")
    findings += serious_findings(page)
    page.get_by_label("Guests").fill("bo@example.org, cy@example.org")
    page.get_by_role("button", name="Check and confirm").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".upcoming")).to_contain_text("Guests: bo@example.org, cy@example.org")
    assert findings == []
