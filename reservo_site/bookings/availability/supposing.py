"""Lets the rules judge a change as if others, which the same yes would carry out, had been made. Nothing is written."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from reservo_site.bookings.models import Booking, Proposal
from reservo_site.bookings.stays import Stay

Action = Proposal.Action
GIVING_UP = (Action.CANCEL, Action.MOVE, Action.RELEASE)
TAKING = (Action.BOOK, Action.MOVE, Action.RELEASE)

_supposed: ContextVar[tuple[Proposal, ...]] = ContextVar("supposed", default=())


@contextmanager
def supposing(proposals: Iterable[Proposal]) -> Iterator[None]:
    """They are one member's. Never carry anything out inside the block, since its checks would count on them."""
    token = _supposed.set((*_supposed.get(), *proposals))
    try:
        yield
    finally:
        _supposed.reset(token)


def bookings_given_up(moving: Booking | None) -> list[int]:
    """The ids of those whose present time does not count."""
    ids = [one.booking_id for one in _supposed.get() if one.booking_id and one.action in GIVING_UP]
    return [*ids, moving.pk] if moving else ids


def stays_taken(moving: Booking | None) -> list[Stay]:
    """What counts although no booking has it yet."""
    taking = {one.booking_id or -id(one): one for one in _supposed.get() if one.action in TAKING}  # The last move wins.
    return [stay for one in taking.values() if not (moving and one.booking_id == moving.pk) for stay in one.stays]
