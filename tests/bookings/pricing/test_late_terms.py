"""Wherever the cost of cancelling late is told, so is the included time that it loses."""

import pytest

from reservo_site.bookings import proposals
from reservo_site.concierge.capabilities.booking import BookingFact
from reservo_site.concierge.capabilities.terms.fees import FeeFact
from reservo_site.mail.models import Mail
from tests.support.space import NOW, book, client_for, stay

COST = "$6.30 and 30 minutes of included time"


@pytest.fixture
def soon(people):
    return book(people.rene, "Cabin", "03-02 13:00", "15:00")


def test_the_mail_the_members_page_and_the_chat_tell_it(soon):
    assert COST in Mail.objects.get().body
    assert COST in client_for(soon.member).get("/bookings/").text
    assert COST in FeeFact.of(BookingFact.at(NOW, soon), NOW).sentence()


@pytest.mark.parametrize("page", ["cancel", "no-show"])
def test_staff_see_it_before_they_act(soon, people, page):
    assert COST in client_for(people.owner).get(f"/admin/bookings/booking/{soon.pk}/{page}/").text


def test_a_proposal_that_is_free_of_charge_still_tells_it(people):
    proposal = proposals.propose_booking(member=people.rene, stays=[stay("Cabin", "03-02 13:00", "14:00")], now=NOW)
    proposal.save()
    page = client_for(people.rene).get(f"/proposals/{proposal.pk}/").text
    assert "cancelling costs 50% of the price and of the included time" in page
