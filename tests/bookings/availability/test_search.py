from contextlib import suppress
from datetime import date, time, timedelta
from itertools import combinations

import pytest
from django.db import transaction
from hypothesis import given, settings, strategies as st

from reservo_site.bookings import actions
from reservo_site.bookings.availability import rules
from reservo_site.bookings.availability.candidates import Vacancies, bookable_days
from reservo_site.bookings.availability.free import is_free
from reservo_site.bookings.availability.search import Window, free_stays, nearest_outside
from reservo_site.bookings.models import Block, Holiday, OpeningHours, Room, Space
from reservo_site.bookings.refusals import Refusal
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.bookings.stays import DAY, QUARTER, Stay, instant, quarters
from tests.support.environment import SOAK
from tests.support.space import NOW, at, book, stay

THURSDAY = date(2027, 3, 4)
AFTERNOON = Window([THURSDAY], time(12), time(18))
MINUTE = timedelta(minutes=1)


def named(*names):
    return list(Room.objects.filter(name__in=names))


def is_bookable(one, now):
    with suppress(Refusal):
        if is_free(one):
            rules.check_times(one, now=now)
            return True
    return False


def is_inside(one, window):
    def hours(day):
        return instant(day, window.not_before or time.min), (
            instant(day, window.not_after) if window.not_after else instant(day + DAY)
        )

    bounds = [hours(day) for day in window.days]
    return all(any(a <= q and q + QUARTER <= b for a, b in bounds) for q in quarters(one.starts_at, one.ends_at))


def test_the_search_agrees_with_brute_force(pro):
    @settings(max_examples=300 if SOAK else 8)
    @given(
        eve=st.sampled_from([date(2027, 3, 27), date(2027, 10, 30)]),  # The clocks change that night.
        hours=st.sampled_from([(time(0), time(0)), (time(8), time(20)), (time(18), time(4))]),
        rooms=st.lists(st.tuples(st.sampled_from([1000, 2000]), st.sampled_from([0, 15, 45])), min_size=2, max_size=2),
        bookings=st.lists(
            st.tuples(st.integers(0, 1), st.integers(0, 280), st.integers(2, 16)), min_size=8, max_size=30
        ),
        blocks=st.lists(st.tuples(st.integers(0, 1), st.integers(0, 4000), st.integers(1, 600)), max_size=3),
        holiday=st.sampled_from([None, None, 0, 1, 2]),
        days=st.sets(st.integers(0, 2), min_size=1),
        not_before=st.sampled_from([None, None, time(2, 30), time(9, 10)]),
        not_after=st.sampled_from([None, None, time(3), time(19, 20)]),
        minutes=st.sampled_from([30, 45, 120, 300]),
        elapsed=st.integers(0, 1200),
        days_ahead=st.sampled_from([180, 1]),
    )
    @transaction.atomic
    def agrees(eve, hours, rooms, bookings, blocks, holiday, days, not_before, not_after, minutes, elapsed, days_ahead):
        midnight = instant(eve)
        OpeningHours.objects.update(opens=hours[0], closes=hours[1])
        rooms = [
            Room.objects.create(name=f"Room {number}", seats=4, rate_cents=rate, cleaning_minutes=cleaning)
            for number, (rate, cleaning) in enumerate(rooms)
        ]
        for room, start, length in bookings:
            wanted = Stay(rooms[room], midnight + start * QUARTER, midnight + (start + length) * QUARTER)
            if is_bookable(wanted, midnight):
                actions.book_stays(member=pro, stays=[wanted], by=None, now=midnight)
        for room, start, length in blocks:
            starts_at = midnight + start * MINUTE
            Block.objects.create(room=rooms[room], starts_at=starts_at, ends_at=starts_at + length * MINUTE)
        if holiday is not None:
            Holiday.objects.create(date=eve + holiday * DAY)
        Space.objects.update(days_ahead=days_ahead)
        window = Window([eve + day * DAY for day in days], not_before, not_after)
        asked = {"rooms": rooms, "minutes": minutes, "now": midnight + elapsed * MINUTE}

        every = [Stay(room, q, q + minutes * MINUTE) for q in quarters(midnight, midnight + 4 * DAY) for room in rooms]
        free = [one for one in every if is_inside(one, window) and is_bookable(one, asked["now"])]
        free.sort(key=lambda one: (one.starts_at, one.room.rate_cents))
        assert list(Vacancies(within=window.spans, **asked)) == free
        for cheapest_first in (False, True):
            found = free_stays(window=window, cheapest_first=cheapest_first, **asked)
            ranked = sorted(free, key=lambda one: one.room.rate_cents) if cheapest_first else free
            assert found[:1] == ranked[:1]
            assert found == [one for one in ranked if one in found]
            assert all(
                a.room != b.room or abs(a.starts_at - b.starts_at) >= minutes * MINUTE
                for a, b in combinations(found, 2)
            )
        for one in nearest_outside(window=window, **asked):
            assert (is_bookable(one, asked["now"]), is_inside(one, window)) == (True, False)
        transaction.set_rollback(True)

    agrees()


def test_the_others_are_at_other_times_and_failing_that_in_other_rooms(space):
    assert free_stays(rooms=bookable_rooms(), window=AFTERNOON, minutes=120, now=NOW) == [
        stay("Focus", "03-04 12:00", "14:00"),
        stay("Studio", "03-04 12:00", "14:00"),
        stay("Boardroom", "03-04 12:00", "14:00"),
        stay("Focus", "03-04 15:00", "17:00"),
    ]
    found = free_stays(rooms=bookable_rooms(), window=Window(bookable_days(NOW)), minutes=120, now=NOW)
    assert [one.starts_at for one in found] == [
        at(t) for t in ("03-02 09:45", "03-02 12:45", "03-02 15:45", "03-03 08:00")
    ]


def test_when_nothing_fits_the_nearest_are_on_either_side(basic):
    book(basic, "Studio", "03-04 12:00", "18:00")
    asked = {"rooms": named("Studio"), "window": AFTERNOON, "minutes": 120, "now": NOW}
    assert free_stays(**asked) == []
    assert nearest_outside(**asked) == [
        stay("Studio", "03-04 10:00", "12:00"),
        stay("Studio", "03-04 18:00", "20:00"),
        stay("Studio", "03-05 08:00", "10:00"),
    ]


def test_the_nearest_to_a_window_beyond_the_horizon_is_the_last_that_can_be_booked(space):
    found = nearest_outside(rooms=named("Focus"), window=Window([date(2028, 1, 1)]), minutes=60, now=NOW)
    assert found[0] == stay("Focus", "08-29 19:00", "20:00")


@pytest.mark.parametrize(("minutes", "reason"), [(15, "too_short"), (50, "off_grid"), (20_000, "too_long")])
def test_a_length_that_can_never_be_booked_is_refused(space, minutes, reason):
    with pytest.raises(Refusal) as refused:
        free_stays(rooms=bookable_rooms(), window=AFTERNOON, minutes=minutes, now=NOW)
    assert refused.value.reason == reason


@pytest.mark.parametrize("cheapest_first", [False, True])
def test_searching_to_the_horizon_takes_few_queries_however_many_rooms(
    space, django_assert_num_queries, cheapest_first
):
    rooms = Room.objects.bulk_create(Room(name=f"Room {n}", seats=4, rate_cents=1000 + n) for n in range(20))
    Block.objects.bulk_create(Block(room=room, starts_at=NOW, ends_at=at("08-29 18:00")) for room in rooms)
    window = Window(bookable_days(NOW))
    with django_assert_num_queries(15 if cheapest_first else 14):
        found = free_stays(rooms=rooms, window=window, minutes=120, now=NOW, cheapest_first=cheapest_first)
    assert found[0] == stay("Room 0", "08-29 18:00", "20:00")
