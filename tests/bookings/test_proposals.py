import pytest
from django.core.exceptions import ImproperlyConfigured
from django.template.loader import get_template

from reservo_site.bookings import action, proposals
from reservo_site.bookings.models import Booking, Charge, Proposal
from reservo_site.bookings.refusals import ProposalClosed, RoomTaken
from reservo_site.concierge import capability
from reservo_site.mail.models import Mail
from tests.support.space import NOW, book, stay


@pytest.mark.parametrize("name", action.registry())
def test_every_action_has_a_card_and_a_capability_of_its_name(name):
    assert get_template(f"actions/{name}.html")
    assert capability.registry()[name].proposes


def test_no_action_takes_the_place_of_another():
    with pytest.raises(ImproperlyConfigured, match="book"):

        class Special(action.registry()["book"]):
            pass


def test_an_unknown_action_is_never_carried_out_as_another(pro):
    proposal = proposals.propose_cancellation(booking=book(pro, "Focus", "03-04 10:00", "11:00"), now=NOW)
    proposal.action = "lend"
    proposal.save()
    with pytest.raises(KeyError, match="lend"):
        proposals.confirm_proposal(proposal=proposal, now=NOW)
    assert Booking.objects.get().status == "confirmed"


def saved(*drafts):
    return Proposal.objects.bulk_create(drafts)


def written():
    return [list(model.objects.order_by("pk").values()) for model in (Booking, Charge, Mail, Proposal)]


def test_a_swap_whose_booking_half_has_gone_cancels_nothing(pro, basic):
    swap = saved(
        proposals.propose_booking(member=pro, stays=[stay("Studio", "03-05 10:00", "11:00")], now=NOW),
        proposals.propose_cancellation(booking=book(pro, "Focus", "03-04 10:00", "11:00"), now=NOW),
    )
    book(basic, "Studio", "03-05 10:00", "11:00")
    before = written()
    with pytest.raises(RoomTaken) as refused:
        proposals.confirm_together(proposals=swap, now=NOW)
    assert (refused.value.proposal, written()) == (swap[0], before)


def test_a_cancellation_frees_its_room_first_and_confirming_again_changes_nothing(pro):
    longer = proposals.propose_booking(member=pro, stays=[stay("Focus", "03-04 10:00", "12:00")], now=NOW)
    swap = saved(longer, proposals.propose_cancellation(booking=book(pro, "Focus", "03-04 10:00", "11:00"), now=NOW))
    done = proposals.confirm_together(proposals=swap, now=NOW)
    assert [(p.action, p.status, p.results.get().status) for p in done] == [
        ("book", "confirmed", "confirmed"),
        ("cancel", "confirmed", "cancelled"),
    ]
    before = written()
    assert (proposals.confirm_together(proposals=swap, now=NOW), written()) == (done, before)


def test_one_yes_can_both_move_and_rename_a_booking(pro):
    booking, wanted = book(pro, "Focus", "03-04 10:00", "11:00"), stay("Studio", "03-05 10:00", "12:00")
    both = saved(
        proposals.propose_edit(booking=booking, title="Pitch", now=NOW),
        proposals.propose_move(booking=booking, stay=wanted, now=NOW),
    )
    proposals.confirm_together(proposals=both, now=NOW)
    booking.refresh_from_db()
    assert (booking.stay, booking.title) == (wanted, "Pitch")


def test_one_declined_proposal_holds_back_the_others(pro):
    stays = [stay("Focus", "03-04 10:00", "11:00"), stay("Studio", "03-05 10:00", "11:00")]
    both = saved(*(proposals.propose_booking(member=pro, stays=[one], now=NOW) for one in stays))
    proposals.close_proposals(both[1:])
    with pytest.raises(ProposalClosed) as refused:
        proposals.confirm_together(proposals=both, now=NOW)
    assert (refused.value.proposal, Booking.objects.count()) == (both[1], 0)
