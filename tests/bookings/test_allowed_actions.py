import pytest

from reservo_site.bookings import actions
from reservo_site.bookings.allowed_actions import allowed
from reservo_site.bookings.models import Space
from tests.support.space import at, book


def may(booking, when):
    given = {"space": Space.load(), "now": at(when)}
    return allowed(booking, **given), allowed(booking, **given, by_staff=True)


@pytest.mark.parametrize(
    ("when", "member", "staff"),
    [
        ("03-03 07:00", "move cancel", "move cancel"),
        ("03-03 09:45", "move cancel check_in", "move cancel check_in"),
        ("03-03 10:30", "move release", "move cancel release no_show check_in"),
        ("03-03 11:50", "move", "move cancel no_show check_in"),
        ("03-03 12:05", "", "cancel no_show"),
    ],
)
def test_what_may_be_done_follows_the_clock(checking, taken, when, member, staff):
    assert may(taken, when) == (set(member.split()), set(staff.split()))


def test_a_no_show_can_only_be_undone_or_waived_and_only_by_staff(pro, staff):
    booking = book(pro, "Focus", "03-03 10:00", "12:00")
    missed = actions.mark_no_show(booking=booking, by=staff, now=at("03-03 10:20"))
    assert may(missed, "03-03 10:30") == (set(), {"undo_no_show", "waive"})
