import pytest
from django.contrib.auth.models import Group

from reservo_site.accounts.models import User
from reservo_site.bookings import actions, proposals, refusals
from reservo_site.bookings.approvals import approve_booking, chase_approvals
from reservo_site.bookings.models import Booking, Room
from reservo_site.concierge.changes import ProposalFact
from reservo_site.mail.models import Mail
from tests.support.space import NOW, at, book, client_for, stay

PAGE = "/admin/bookings/booking/approvals/"


@pytest.fixture
def asked(pro):
    Room.objects.filter(name="Boardroom").update(needs_approval=True)
    return book(pro, "Boardroom", "03-02 11:00", "13:00")


@pytest.fixture
def desk(space):
    clerk = User.objects.create_user("desk", "desk@example.com", is_staff=True)
    clerk.groups.add(Group.objects.get(name="Front desk"))
    return client_for(clerk)


def owed(booking):
    return sum(charge.amount_cents for charge in booking.charges.all())


def test_it_holds_the_room_and_says_so(asked, pro, basic):
    with pytest.raises(refusals.RoomTaken):
        book(basic, "Boardroom", "03-02 12:00", "13:00")
    assert Mail.objects.get().subject.startswith("Waiting for approval")
    assert "Waiting for approval" in client_for(pro).get("/bookings/").text
    proposal = proposals.propose_booking(member=pro, stays=[stay("Boardroom", "03-05 10:00", "11:00")], now=NOW)
    fact = ProposalFact.of_proposal(proposal)
    assert "approval" in fact.change.proposed(fact)


def test_the_desk_is_mailed_once_in_a_while_and_misses_none(asked, pro, desk):
    chase_approvals(now=NOW)
    book(pro, "Boardroom", "03-05 10:00", "11:00")
    for moment in ("09:35", "09:50", "10:30"):
        chase_approvals(now=at(f"03-02 {moment}"))
    bodies = Mail.objects.filter(recipient="desk@example.com").order_by("id").values_list("body", flat=True)
    assert [("2 March" in body, "5 March" in body) for body in bodies] == [(True, False), (False, True)]


def test_the_front_desk_approves_only_the_version_that_it_saw(asked, pro, desk):
    actions.move_booking(booking=asked, stay=stay("Boardroom", "03-03 10:00", "18:00"), by=pro, now=NOW)
    for shown, waits in ((0, True), (1, False)):
        desk.post(PAGE, {"booking": asked.pk, "shown": shown, "approve": "true"})
        assert Booking.objects.get().awaits_approval == waits
    assert Mail.objects.last().subject.startswith("Approved")


def test_declining_needs_a_reason_and_costs_nothing(asked, desk):
    assert "give its member a reason" in desk.post(PAGE, {"booking": asked.pk, "shown": 0}, follow=True).text
    desk.post(PAGE, {"booking": asked.pk, "shown": 0, "reason": "Board meeting"})
    assert (Booking.objects.get().status, owed(asked), asked.slots.count()) == ("cancelled", 0, 0)
    assert "Board meeting" in Mail.objects.last().body


def test_undecided_it_is_free_to_cancel_and_lapses_at_its_start(asked, pro):
    other = book(pro, "Boardroom", "03-02 10:00", "11:00")
    actions.cancel_booking(booking=other, by=pro, now=NOW)
    chase_approvals(now=asked.starts_at)
    assert [(one.status, owed(one)) for one in Booking.objects.all()] == [("cancelled", 0)] * 2


def test_moving_is_no_way_round_approval_or_the_fee(asked, pro, staff):
    approve_booking(booking=asked, by=staff, now=NOW)
    with pytest.raises(refusals.TooLate, match="ask reception"):
        proposals.propose_move(booking=Booking.objects.get(), stay=stay("Boardroom", "03-02 11:00", "14:00"), now=NOW)
    other = book(pro, "Focus", "03-05 10:00", "12:00")
    other = actions.move_booking(booking=other, stay=stay("Boardroom", "03-05 10:00", "12:00"), by=pro, now=NOW)
    approve_booking(booking=other, by=staff, now=NOW)
    shorter = actions.move_booking(booking=other, stay=stay("Boardroom", "03-05 10:00", "11:00"), by=pro, now=NOW)
    assert (other.awaits_approval, shorter.awaits_approval) == (True, False)
