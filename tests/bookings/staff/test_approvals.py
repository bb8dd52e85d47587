from datetime import timedelta

import pytest
from django.contrib.auth.models import Group

from reservo_site.accounts.models import User
from reservo_site.bookings import actions, proposals, refusals
from reservo_site.bookings.models import Booking, Room
from reservo_site.bookings.staff import rule_exceptions
from reservo_site.bookings.staff.approvals import approve_booking, chase_approvals, decline_booking
from reservo_site.concierge.changes import ProposalFact, change_called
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
    assert "approval" in change_called(fact.action).proposed(fact)


def test_the_desk_is_mailed_once_in_a_while_and_misses_none(asked, pro, desk):
    chase_approvals(now=NOW)
    book(pro, "Boardroom", "03-05 10:00", "11:00")
    for moment in ("09:35", "09:50", "10:15"):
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


def test_neither_the_member_nor_a_guest_reads_that_it_is_booked_before_it_is(asked, pro, staff, office):
    later = book(pro, "Boardroom", "03-05 10:00", "11:00", guests=["guest@example.com"])
    assert "You have booked" not in Mail.objects.filter(recipient=pro.email).last().body
    invitation = Mail.objects.get(recipient="guest@example.com")
    assert (invitation.subject[:11], "not confirmed yet" in invitation.body) == ("Provisional", True)
    assert '"field-standing">Waiting for approval' in office.get("/admin/bookings/booking/").text
    approve_booking(booking=later, by=staff, now=NOW)
    assert "is now confirmed" in Mail.objects.filter(recipient="guest@example.com").last().body


def test_a_move_by_staff_decides_nothing_and_an_exception_says_that_it_approves(asked, pro, staff):
    later, latest = stay("Boardroom", "03-05 10:00", "11:00"), stay("Boardroom", "03-05 20:00", "21:00")
    assert actions.move_booking(booking=asked, stay=later, by=staff, now=NOW, by_staff=True).awaits_approval
    assert not rule_exceptions.change_by_exception(
        booking=asked, stay=latest, reason="-", by=staff, now=NOW
    ).awaits_approval
    assert (Mail.objects.last().subject[:8], asked.events.filter(kind="approved").count()) == ("Approved", 1)


def test_the_desk_is_reminded_each_day_and_before_it_lapses(pro, desk):
    Room.objects.filter(name="Boardroom").update(needs_approval=True)
    book(pro, "Boardroom", "03-04 19:00", "20:00")
    mailed = []
    for hours in range(58):
        before, now = Mail.objects.count(), NOW + timedelta(hours=hours)
        chase_approvals(now=now)
        mailed += [f"{now:%d %H:%M}"] * (Mail.objects.count() - before)
    assert mailed == ["02 09:30", "03 09:30", "04 09:30", "04 16:30"]


def test_the_card_of_a_booking_that_staff_declined_does_not_say_confirmed(asked, pro, staff):
    proposal = proposals.propose_booking(member=pro, stays=[stay("Boardroom", "03-05 10:00", "11:00")], now=NOW)
    proposal.save()
    booking = proposals.confirm_proposal(proposal=proposal, now=NOW).results.get()
    decline_booking(booking=booking, reason="No", by=staff, now=NOW)
    page = client_for(pro).get(f"/proposals/{proposal.pk}/").text
    assert (">Cancelled<" in page, ">Confirmed<" in page) == (True, False)
