import pytest

from reservo_site.bookings import actions, proposals, refusals
from reservo_site.bookings.actions.release import propose_release
from reservo_site.bookings.attendance.checking_in import booking_to_check_in
from reservo_site.bookings.attendance.doors import sign_of
from reservo_site.bookings.models import Booking, Charge, Door, Holiday, Plan, Space
from reservo_site.bookings.pricing.included_time import left_minutes
from reservo_site.bookings.staff import rule_exceptions
from reservo_site.mail.models import Mail
from tests.support.space import NOW, at, book, client_for, stay
from tests.support.waiting import SLOT, open_offers, run_jobs, wait


def owed():
    return sum(Charge.objects.values_list("amount_cents", flat=True))


@pytest.mark.parametrize(
    ("now", "reason"),
    [
        ("03-02 09:50", "no_booking"),
        ("03-03 09:44", "too_early"),
        ("03-03 10:11", "too_late"),
        ("03-03 13:00", "too_late"),
    ],
)
def test_outside_the_window(checking, taken, pro, clock, now, reason):
    with pytest.raises(refusals.Refusal) as raised:
        booking_to_check_in(member=pro, now=at(now))
    assert raised.value.reason == reason
    clock.move_to(at(now).timestamp())
    assert client_for(pro).post(f"/api/v1/bookings/{taken.pk}/check-in/").status_code == 409


@pytest.mark.parametrize("now", ["03-03 09:45", "03-03 10:10"])
def test_checking_in_is_repeatable_and_carries_on_to_what_follows(checking, taken, pro, clock, now):
    follower, later = book(pro, "Focus", "03-03 12:00", "13:00"), book(pro, "Focus", "03-03 15:00", "16:00")
    clock.move_to(at(now).timestamp())
    answers = [client_for(pro).post(f"/api/v1/bookings/{taken.pk}/check-in/").json() for _ in range(2)]
    assert (answers[0], answers[0]["checked_in"]) == (answers[1], True)
    assert booking_to_check_in(member=pro, now=at("03-03 11:00")) == taken
    assert [Booking.objects.get(pk=one.pk).checked_in for one in (follower, later)] == [True, False]
    assert book(pro, "Focus", "03-03 13:00", "14:00").checked_in


def test_a_booking_made_at_the_last_minute_is_checked_in_until_it_moves(checking, pro, staff):
    booking = book(pro, "Focus", "03-02 09:45", "11:00")
    assert booking.checked_in
    assert not actions.move_booking(booking=booking, stay=stay(*SLOT), by=staff, now=NOW, by_staff=True).checked_in


def test_a_no_show_is_charged_once_frees_the_rest_and_can_be_undone(checking, pro, basic, office, run_through):
    Plan.objects.filter(name="pro").update(included_minutes=60)
    booking = book(pro, *SLOT)
    wait(basic, "Focus", "03-03 11:00", "12:00")
    run_through("03-03 09:45", "03-03 10:10")
    assert Booking.objects.get().status == "confirmed"
    run_through("03-03 10:15", "03-03 10:20")
    assert (Booking.objects.get().status, owed(), len(open_offers())) == ("no_show", 1000, 1)
    assert "Nobody checked in" in Mail.objects.get(subject__startswith="Missed").body
    office.post(f"/admin/bookings/booking/{booking.pk}/undo-no-show/", {"fee_cents": 0})
    run_jobs()
    assert (Booking.objects.get().status, owed(), open_offers()) == ("confirmed", 2000, [])
    assert (left_minutes(member=pro, month=NOW.date()), basic.waits.get().status) == (0, "waiting")


def test_a_no_show_whose_time_is_rebooked_cannot_be_undone(checking, taken, basic, staff, run_through):
    run_through("03-03 09:45", "03-03 10:15")
    book(basic, "Focus", "03-03 11:00", "12:00")
    with pytest.raises(refusals.RoomTaken, match="waive"):
        actions.undo_no_show(booking=taken, by=staff, now=at("03-03 10:20"))


def test_nobody_is_charged_if_the_jobs_stopped_in_the_window(checking, taken, run_through):
    run_through("03-03 09:30", "03-03 09:50")
    run_through("03-03 10:05", "03-03 10:30")
    assert Booking.objects.get().status == "confirmed"


def test_nobody_is_charged_for_a_booking_from_before_check_in(taken, run_through):
    Space.objects.update(check_in_minutes=10)
    run_through("03-03 09:30", "03-03 10:30")
    assert Booking.objects.get().status == "confirmed"


def test_staff_check_in_for_a_member_from_the_desk(checking, taken, clock, office):
    clock.move_to(at("03-03 10:30").timestamp())
    address = f"/admin/bookings/booking/{taken.pk}/check-in/"
    assert address in office.get("/admin/bookings/booking/desk/").text
    office.post(address, {"fee_cents": 0})
    assert Booking.objects.get().checked_in


def test_leaving_early_frees_the_rest_at_the_same_price(taken, pro, basic, clock):
    wait(basic, "Focus", "03-03 11:00", "12:00")
    with pytest.raises(refusals.NoBooking):
        propose_release(member=pro, now=NOW)
    clock.move_to(at("03-03 10:00").timestamp())
    asked = propose_release(member=pro, now=at("03-03 10:00"))
    asked.save()
    booking = proposals.confirm_proposal(proposal=asked, now=at("03-03 10:01")).results.get()
    run_jobs()
    assert (booking.ends_at, booking.price_cents, owed(), len(open_offers())) == (at("03-03 10:15"), 4000, 4000, 1)
    with pytest.raises(refusals.TooLate):  # It would be priced anew, as half an hour.
        proposals.propose_move(booking=booking, stay=stay("Focus", "03-03 10:00", "10:30"), now=at("03-03 10:05"))


@pytest.mark.parametrize(
    ("now", "state", "until"),
    [("07:00", "closed", "08:00"), ("09:00", "free", "10:00"), ("10:20", "busy", "12:00"), ("12:00", "free", "20:00")],
)
def test_the_sign_at_the_door(taken, now, state, until):
    sign = sign_of(taken.room, now=at(f"03-03 {now}"))
    assert (sign.state, sign.until) == (state, at(f"03-03 {until}"))


def test_the_door_is_secret_names_nobody_and_its_link_checks_nobody_in(checking, taken, pro, office, client, clock):
    clock.move_to(at("03-03 10:00").timestamp())
    office.get("/admin/bookings/room/doors/")
    door = Door.objects.get(room=taken.room)
    page = client.get(door.get_absolute_url()).text
    assert ("In use" in page, "Zanzibar" in page, pro.get_full_name() in page) == (True, False, False)
    assert "Check in" in client_for(pro).get(f"/rooms/{taken.room_id}/").text
    assert not Booking.objects.get().checked_in
    office.post("/admin/bookings/room/doors/", {"reset": door.key})
    assert client.get(door.get_absolute_url()).status_code == 404
    assert office.get("/admin/bookings/room/codes/").text.count("data:image/svg+xml") == 3


def test_whoever_cannot_check_in_is_no_no_show(checking, pro, staff, run_through):
    client = rule_exceptions.add_client("Acme Films")
    rule_exceptions.book_by_exception(
        member=client, stay=stay("Studio", "03-03 10:00", "11:00"), reason="-", by=staff, now=NOW
    )
    book(pro, "Focus", "03-04 10:00", "11:00")
    Holiday.objects.create(date=at("03-04 10:00").date(), name="Closed over a booking that still stands")
    for day in ("03-03", "03-04"):
        run_through(f"{day} 09:30", f"{day} 10:30")
    assert list(Booking.objects.values_list("status", "fee_cents")) == [("confirmed", 0)] * 2
