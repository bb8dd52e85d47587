from datetime import timedelta

import pytest

from reservo_site.bookings import proposals, refusals
from reservo_site.bookings.action import action_of
from reservo_site.bookings.actions.wait import propose_wait
from reservo_site.bookings.mail import notices
from reservo_site.bookings.models import Block, Booking, Charge, Plan, Room, Slot, TimeEntry, Wait
from reservo_site.bookings.waitlist.places import leave_waitlist, waits_of
from reservo_site.mail.models import Mail
from reservo_site.review.overview import overview
from tests.support.space import NOW, at, block_room, book, client_for, stay
from tests.support.waiting import SLOT, cancel, open_offers, run_jobs, wait

pytestmark = pytest.mark.both_databases

BODY = {"room": "Focus", "start": at("03-03 10:00").isoformat(), "end": at("03-03 12:00").isoformat()}


def confirm(proposal, now=NOW):
    if not proposal.pk:
        proposal.save()
    return proposals.confirm_proposal(proposal=proposal, now=now)


def test_a_wait_shows_what_booking_would_cost_and_draws_no_included_time(taken, basic):
    Plan.objects.filter(name="basic").update(included_minutes=60)
    done = confirm(propose_wait(member=basic, stay=stay(*SLOT), now=NOW))
    assert (done.action, done.price_cents, done.included_minutes) == ("wait", 2500, 60)
    assert [place.stay for place in waits_of(member=basic, now=NOW)] == [stay(*SLOT)]
    assert not TimeEntry.objects.exists()


def test_waiting_and_leaving_undo_each_other(taken, basic):
    joined = confirm(propose_wait(member=basic, stay=stay(*SLOT), now=NOW))
    left = confirm(*action_of(joined).opposite(NOW))
    assert (left.action, waits_of(member=basic, now=NOW)) == ("leave_wait", [])
    assert action_of(left).opposite(NOW)[0].action == "wait"


def test_a_yes_to_waiting_never_books_a_slot_that_has_freed_up(taken, basic):
    asked = propose_wait(member=basic, stay=stay(*SLOT), now=NOW)
    cancel(taken)
    with pytest.raises(refusals.TermsChanged):
        confirm(asked)
    assert (proposals.propose_again(asked, now=NOW).action, basic.bookings.count()) == ("book", 0)


def test_what_refuses_a_wait(pro, basic):
    book(pro, "Focus", "03-03 08:00", "20:00")
    for hour in range(8, 18):
        wait(basic, "Focus", f"03-03 {hour:02}:00", f"{hour:02}:30")
    for member, start, end, reason in [
        (basic, "18:00", "19:00", "too_many_waits"),
        (basic, "08:00", "08:30", "unchanged"),
        (basic, "19:00", "21:00", "closed"),
        (pro, "10:00", "11:00", "unchanged"),
    ]:
        with pytest.raises(refusals.Refusal) as raised:
            propose_wait(member=member, stay=stay("Focus", f"03-03 {start}", end), now=NOW)
        assert raised.value.reason == reason


def test_the_longest_waiter_gets_one_offer_that_holds_the_slot(taken, basic, third):
    wait(basic), wait(third)
    cancel(taken)
    run_jobs()
    (offer,) = open_offers()
    assert (offer.member, offer.expires_at, basic.charges.count()) == (basic, NOW + timedelta(minutes=30), 0)
    assert f"/proposals/{offer.pk}/" in Mail.objects.get(subject__startswith="Held for you").body
    with pytest.raises(refusals.RoomTaken):
        book(third, "Focus", "03-03 11:00", "11:30")
    assert client_for(basic).get(f"/proposals/{offer.pk}/").status_code == 200
    assert not basic.bookings.exists()
    assert confirm(offer).results.get().price_cents == 5000
    run_jobs()
    assert list(Wait.objects.order_by("id").values_list("status", flat=True)) == ["booked", "waiting"]
    assert overview(NOW.date(), at("03-03 10:00").date())["won_back"][2].text == "2 hours"


@pytest.mark.parametrize("ending", ["declined", "expired", "left"])
def test_an_offer_that_is_not_taken_goes_to_the_next(taken, basic, third, clock, ending):
    first, _second = wait(basic), wait(third)
    cancel(taken)
    if ending == "declined":
        proposals.close_proposals(open_offers())
    elif ending == "left":
        leave_waitlist(wait=first, now=NOW)
    else:
        clock.shift(timedelta(minutes=31))
    run_jobs()
    assert [offer.member for offer in open_offers()] == [third]
    assert waits_of(member=basic, now=NOW) == []


def test_only_a_whole_stay_is_offered_and_never_past_its_start(taken, pro, basic, third, clock):
    book(pro, "Focus", "03-03 12:00", "13:00")
    wait(basic, "Focus", "03-03 11:00", "12:30"), wait(third)
    clock.move_to(at("03-03 09:50").timestamp())
    cancel(taken)
    assert [(offer.member, offer.expires_at) for offer in open_offers()] == [(third, at("03-03 10:00"))]
    clock.move_to(at("03-03 11:00").timestamp())
    run_jobs()
    assert not Slot.objects.exclude(offer=None).exists()
    assert basic.waits.get().status == "ended"


def test_a_held_slot_is_in_everybodys_way_but_its_members(taken, pro, basic):
    wait(basic)
    cancel(taken)
    other = book(pro, "Focus", "03-03 14:00", "16:00")
    with pytest.raises(refusals.RoomTaken) as raised:
        proposals.propose_move(booking=other, stay=stay(*SLOT), now=NOW)
    assert raised.value.alternatives[0] == stay("Focus", "03-03 08:00", "10:00")
    book(basic, *SLOT)
    assert (open_offers(), basic.waits.get().status) == ([], "booked")


def test_a_job_that_dies_half_way_leaves_nothing_to_repeat(taken, basic, monkeypatch):
    wait(basic)
    with monkeypatch.context() as patch:
        patch.setattr(notices, "tell_offered", lambda offer: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            cancel(taken)
    assert open_offers() == []
    run_jobs()
    assert (len(open_offers()), Mail.objects.filter(subject__startswith="Held").count()) == (1, 1)


def test_a_block_takes_an_offer_back_and_its_member_keeps_their_place(taken, basic, staff):
    wait(basic)
    cancel(taken)
    block = Block(room=taken.room, starts_at=taken.starts_at, ends_at=taken.ends_at, reason="Paint")
    block_room(block=block, by=staff, now=NOW)
    run_jobs()
    assert open_offers() == []
    block.delete()
    run_jobs()
    assert [offer.member for offer in open_offers()] == [basic]


def test_retiring_a_room_offers_another_at_no_more_than_the_old_price(taken, pro, office):
    room = taken.room
    address = f"/admin/bookings/room/{room.pk}/change/"
    values = {"name": "Focus", "seats": 4, "rate_cents": "25", "cleaning_minutes": 0}
    values["equipment"] = [item.pk for item in room.equipment.all()]
    assert "Save again" in office.post(address, values).text
    assert Room.objects.get(pk=room.pk).is_active
    assert office.post(address, {**values, "shown": taken.pk}).status_code == 302
    (offer,) = open_offers()
    assert (offer.room.name, offer.price_cents, offer.expires_at) == ("Studio", 4000, NOW + timedelta(days=1))
    booking = confirm(offer).results.get()
    assert (booking.title, booking.price_cents, sum(line.amount_cents for line in booking.lines)) == (
        "Zanzibar",
        4000,
        4000,
    )
    assert sum(Charge.objects.values_list("amount_cents", flat=True)) == 4000


def test_no_room_is_offered_that_lacks_the_equipment(pro, staff):
    lost = book(pro, "Studio", "03-03 10:00", "12:00")
    block = Block(room=lost.room, starts_at=lost.starts_at, ends_at=lost.ends_at, reason="Paint")
    block_room(block=block, by=staff, now=NOW)
    assert (open_offers(), Booking.objects.get().status) == ([], "cancelled")


def test_the_api_from_a_refusal_to_an_offer(taken, basic, third):
    api = client_for(basic)
    assert api.post("/api/v1/bookings/", BODY, "application/json").status_code == 409
    assert api.post("/api/v1/waits/", {**BODY, "room": "Studio"}, "application/json").json()["reason"] == "free"
    place = api.post("/api/v1/waits/", BODY, "application/json").json()
    assert api.get("/api/v1/waits/").json()["results"] == [place]
    assert place == {"id": place["id"], **BODY, "title": "", "guests": [], "extras": {}}
    assert [bar.text for bar in overview(NOW.date(), NOW.date())["taken_hours"]] == ["2"]
    cancel(taken)
    assert [(p["action"], p["is_offer"]) for p in api.get("/api/v1/proposals/").json()["results"]] == [("book", True)]
    assert client_for(third).delete(f"/api/v1/waits/{place['id']}/").status_code == 404
    assert api.delete(f"/api/v1/waits/{place['id']}/").status_code == 204
    assert api.get("/api/v1/waits/").json()["results"] == api.get("/api/v1/proposals/").json()["results"] == []


def test_staff_see_the_waitlist_and_take_members_off(taken, basic, office):
    place = wait(basic)
    assert "Focus" in office.get(f"/admin/bookings/wait/{place.pk}/change/").text
    office.post("/admin/bookings/wait/", {"action": "take_off", "_selected_action": place.pk})
    assert "Left the waitlist" in office.get("/admin/bookings/wait/").text
    assert Wait.objects.get().status == "left"
