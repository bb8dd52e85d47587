from datetime import date, time
from functools import partial

import pytest
from django.utils import timezone

from reservo_site.bookings import actions, proposals, refusals
from reservo_site.bookings.actions.wait import join_waitlist, propose_wait
from reservo_site.bookings.availability.search import Window, free_stays, nearest_outside
from reservo_site.bookings.models import Block, Booking, Plan, Proposal, Room
from reservo_site.bookings.waitlist.next_in_line import move_along
from reservo_site.transfer.space_file.dumping import dump_space
from reservo_site.transfer.space_file.loading import load_space
from tests.support.racing import race
from tests.support.space import NOW, at, block_room, book, client_for, stay

pytestmark = pytest.mark.both_databases


def limit(rooms=(), **figures):
    Plan.objects.filter(name="pro").update(**figures)
    Plan.objects.get(name="pro").rooms.set(Room.objects.filter(name__in=rooms))


def move(booking, *where):
    return actions.move_booking(booking=booking, stay=stay(*where), by=booking.member, now=timezone.now())


@pytest.mark.parametrize(
    ("limits", "words"),
    [
        ({"longest_minutes": 60}, "lasts at most 1 hour"),
        ({"weekly_minutes": 150}, "Left for the week of Monday 8 March: 1 hour and 30 minutes"),
        ({"days_ahead": 7}, "up to 7 days ahead, so until Tuesday 9 March"),
        ({"rooms": ["Focus"]}, "cannot book Studio. You can choose Focus"),
    ],
)
def test_every_route_names_the_limit(pro, limits, words):
    limit(**limits)
    book(pro, "Focus", "03-08 10:00", "11:00")
    early, wanted = book(pro, "Focus", "03-03 10:00", "11:00"), stay("Studio", "03-10 10:00", "12:00")
    shared = {"member": pro, "now": NOW}
    for route in (
        partial(actions.book_room, stay=wanted, by=pro, **shared),
        partial(proposals.propose_booking, stays=[wanted], **shared),
        partial(proposals.propose_cheapest, stay=wanted, rooms=[wanted.room], **shared),
        partial(
            proposals.propose_series, rooms=[wanted.room], days=[wanted.day], start=time(10), minutes=120, **shared
        ),
        partial(proposals.propose_move, booking=early, stay=wanted, now=NOW),
        partial(propose_wait, stay=wanted, **shared),
        partial(join_waitlist, stay=wanted, **shared),
        partial(free_stays, rooms=[wanted.room], window=Window([wanted.day]), minutes=120, **shared),
    ):
        with pytest.raises(refusals.OverLimit, match=words):
            route()


def test_a_series_counts_its_own_dates_and_names_those_over_the_week(pro):
    limit(weekly_minutes=120)
    days, rooms = [date(2027, 3, day) for day in (8, 9, 10, 15)], Room.objects.filter(name="Focus")
    proposal, skipped = proposals.propose_series(member=pro, rooms=rooms, days=days, start=time(9), minutes=60, now=NOW)
    assert [day.day for day in proposal.dates] == [8, 9, 15]
    assert [(one.day.day, one.refusal.reason) for one in skipped] == [(10, "plan_week")]


def test_a_booking_from_before_a_limit_can_shrink_and_shift_but_not_grow(pro):
    booking = book(pro, "Studio", "03-20 10:00", "14:00")
    limit(longest_minutes=60, weekly_minutes=60, days_ahead=2, rooms=["Focus"])
    assert move(booking, "Studio", "03-19 11:00", "14:00").stay.minutes == 180
    with pytest.raises(refusals.LongerThanPlan):
        move(booking, "Studio", "03-19 11:00", "15:00")


def test_search_and_alternatives_offer_only_what_the_member_may_book(pro, basic):
    book(basic, "Studio", "03-05 08:00", "20:00")
    book(pro, "Studio", "03-09 10:00", "11:00")
    limit(weekly_minutes=60, days_ahead=14, rooms=["Studio"])
    asked = {"rooms": list(Room.objects.all()), "minutes": 60, "now": NOW, "member": pro}
    found = free_stays(window=Window.between(now=NOW, first=date(2027, 3, 8)), **asked)
    near = nearest_outside(window=Window([date(2027, 3, 7)]), **asked)
    with pytest.raises(refusals.RoomTaken) as taken:
        book(pro, "Studio", "03-05 10:00", "11:00")
    for stays, days in ((found, {15}), (near, {6}), (taken.value.alternatives, {6, 7})):
        assert {(one.room.name, one.day.day) for one in stays} == {("Studio", day) for day in days}


def test_an_offer_passes_over_a_waiter_whose_week_has_filled(pro, basic, staff):
    limit(weekly_minutes=60)
    held = book(staff, "Focus", "03-04 10:00", "11:00")
    for member in (pro, basic):
        join_waitlist(member=member, stay=held.stay, now=NOW)
    book(pro, "Studio", "03-05 10:00", "11:00")
    actions.cancel_booking(booking=held, by=staff, now=NOW)
    move_along(now=NOW)
    assert Proposal.objects.get(is_offer=True).member == basic


def test_a_blocked_room_is_not_replaced_by_one_outside_the_plan(pro, staff):
    limit(rooms=["Focus"])
    room = book(pro, "Focus", "03-04 10:00", "11:00").room
    block = Block(room=room, starts_at=at("03-04 08:00"), ends_at=at("03-04 20:00"), reason="Paint")
    assert len(block_room(block=block, by=staff, now=NOW)) == 1
    assert not Proposal.objects.exists()


def test_the_api_gives_the_reason(pro):
    limit(longest_minutes=60)
    response = client_for(pro).get("/api/v1/search/", {"minutes": 120})
    assert (response.status_code, response.json()["reason"]) == (400, "plan_length")


def test_limits_go_through_the_space_file(space):
    content = b"""name = "X"
    [[rooms]]
    name = "Focus"
    seats = 4
    rate_cents = 1
    needs_approval = true
    [[plans]]
    name = "pro"
    longest_minutes = 120
    weekly_minutes = 600
    days_ahead = 30
    rooms = ["Focus"]"""
    load_space(content)
    plan = Plan.objects.get(name="pro")
    assert (plan.longest_minutes, plan.weekly_minutes, plan.days_ahead) == (120, 600, 30)
    assert plan.rooms.get().needs_approval
    assert not load_space(dump_space().encode()).has_work


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("moving", [False, True])
def test_racers_in_different_rooms_never_pass_the_week(pro, moving):
    racers = []
    for number in range(8):
        name = Room.objects.create(name=f"Room {number}", seats=2, rate_cents=1000).name
        wanted = stay(name, "03-10 10:00", "11:00")
        if moving:
            racers.append(partial(move, book(pro, name, "03-04 10:00", "11:00"), name, "03-10 10:00", "11:00"))
        elif number % 2:
            racers.append(partial(actions.book_room, member=pro, stay=wanted, by=pro, now=NOW))
        else:
            (draft := proposals.propose_booking(member=pro, stays=[wanted], now=NOW)).save()
            racers.append(partial(proposals.confirm_proposal, proposal=draft, now=NOW))
    limit(weekly_minutes=180)
    race(racers, losing=refusals.WeekIsFull)
    assert Booking.objects.filter(starts_at=at("03-10 10:00")).count() == 3
