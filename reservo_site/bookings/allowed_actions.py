"""What may be done to a booking now. Pages show a button by the same check that carrying it out makes."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from reservo_site.bookings.attendance import checking_in
from reservo_site.bookings.availability import rules
from reservo_site.bookings.models import Booking, Space
from reservo_site.bookings.refusals import Refusal


def allowed(booking: Booking, *, space: Space, now: datetime, by_staff: bool = False) -> set[str]:
    """Whether staff have the right to it is the page's to check."""
    checks: dict[str, Callable[[], None]] = {
        "move": lambda: rules.check_movable(booking, now=now, by_staff=by_staff),
        "cancel": lambda: rules.check_cancellation(booking, now=now, by_staff=by_staff),
        "release": lambda: rules.check_release(booking, now=now),
    }
    if by_staff:
        checks["no_show"] = lambda: rules.check_no_show(booking, now=now)
        checks["undo_no_show"] = lambda: rules.check_was_missed(booking)
        checks["waive"] = lambda: rules.check_has_a_fee(booking)
    verbs = {"check_in"} if checking_in.is_open(booking, space=space, now=now, by_staff=by_staff) else set()
    for verb, check in checks.items():
        with suppress(Refusal):
            check()
            verbs.add(verb)
    return verbs
