import pytest

from reservo_site.bookings import proposals
from reservo_site.bookings.models import Booking, Proposal
from tests.support.space import NOW, book


def test_every_action_has_a_handler():
    assert set(proposals.HANDLERS) == set(Proposal.Action.values)


def test_an_unknown_action_is_never_carried_out_as_another(pro):
    proposal = proposals.propose_cancellation(booking=book(pro, "Focus", "03-04 10:00", "11:00"), now=NOW)
    proposal.action = "lend"
    proposal.save()
    with pytest.raises(KeyError, match="lend"):
        proposals.confirm_proposal(proposal=proposal, now=NOW)
    assert Booking.objects.get().status == "confirmed"
