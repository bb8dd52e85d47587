import pytest
from playwright.sync_api import expect

from reservo_site.bookings.billing.ledger import post_adjustment
from reservo_site.bookings.models import Company
from tests.browser.conftest import PHONE, serious_findings
from tests.support.harbour import load_harbour
from tests.support.space import NOW, at, book

pytestmark = pytest.mark.browser


@pytest.fixture
def space(db, clock):
    return load_harbour()


def test_staff_close_a_month_and_the_manager_reads_its_statement(visit, space, clock):
    book(space.marta, "Deck", "03-04 09:00", "13:00")
    book(space.colin, "Deck", "03-09 09:30", "13:30", extras={"coffee": 6, "technician": 1})
    post_adjustment(payer=Company.objects.get(), amount_cents=-1500, reason="Noise", by=space.owner, now=NOW)
    clock.move_to(at("04-01 09:00").timestamp())
    office = visit(space.owner)
    office.goto("/admin/")
    office.get_by_role("link", name="Close a month").click()
    expect(office.get_by_role("row", name="Example Marine")).to_contain_text("$128.00")
    office.get_by_role("button", name="Close March 2027").click()
    expect(office.get_by_text("Statements issued: 1.")).to_be_visible()

    for options in ({}, PHONE):
        page = visit(space.marta, **options)
        page.goto("/statement/?month=2027-03")
        page.get_by_text("How this adds up").last.click()
        expect(page.get_by_text("Capped at the half-day price")).to_be_visible()
        expect(page.get_by_text("No. 1")).to_be_visible()
        assert serious_findings(page) == []
    page.emulate_media(media="print")
    expect(page.get_by_role("link", name="April 2027")).to_be_hidden()
