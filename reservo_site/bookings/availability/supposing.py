"""Lets the rules judge a change as if others, which the same yes would carry out, had been made. Nothing is written."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from reservo_site.bookings.action import Action, action_of
from reservo_site.bookings.models import Booking, Proposal
from reservo_site.bookings.stays import Stay

_supposed: ContextVar[tuple[Action, ...]] = ContextVar("supposed", default=())


@contextmanager
def supposing(proposals: Iterable[Proposal]) -> Iterator[None]:
    """They are one member's. Never carry anything out inside the block, since its checks would count on them."""
    token = _supposed.set((*_supposed.get(), *map(action_of, proposals)))
    try:
        yield
    finally:
        _supposed.reset(token)


def bookings_given_up(moving: Booking | None) -> list[int]:
    """The ids of those whose present time does not count."""
    ids = [pk for one in _supposed.get() if one.frees_time and (pk := one.proposal.booking_id)]
    return [*ids, moving.pk] if moving else ids


def stays_taken(moving: Booking | None) -> list[Stay]:
    """What counts although no booking has it yet."""
    proposals = [one.proposal for one in _supposed.get() if one.takes_time]
    taking = {one.booking_id or -id(one): one for one in proposals}  # The last move wins.
    return [stay for one in taking.values() if not (moving and one.booking_id == moving.pk) for stay in one.stays]
