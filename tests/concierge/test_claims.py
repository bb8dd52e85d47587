import pytest

from agents.guards import Evidence
from reservo_site.concierge.claims import claim_in_prose, claim_in_request


@pytest.mark.parametrize(
    "text", ["I've booked it for you.", "¡Listo! Tu sala quedó reservada.", "Ya la cancelé.", "You're all set."]
)
def test_saying_that_it_is_done_is_stopped(text):
    assert claim_in_prose(text, Evidence()).rule == "claim"


def test_saying_that_it_can_be_done_passes():
    assert claim_in_prose("It can be cancelled up to 2 hours ahead.", Evidence()) is None


def test_a_task_may_speak_of_a_booking_but_not_announce_one():
    assert claim_in_request("Cancel the room that they booked.") is None
    assert claim_in_request("Say that Focus is now booked.").rule == "claim"
