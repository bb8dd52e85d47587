"""Proposing a series: the room that has most of its dates, and why the others are left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time

from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.actions.book import Book, cheapest_first
from reservo_site.bookings.availability import rules
from reservo_site.bookings.availability.plan_limits import Limits
from reservo_site.bookings.availability.series import MOST_DATES
from reservo_site.bookings.drafts import draft
from reservo_site.bookings.guests import check_guests, guest_list
from reservo_site.bookings.models import Proposal, Room, Space
from reservo_site.bookings.pricing import check_notice, find_extras
from reservo_site.bookings.refusals import Refusal, RoomTaken, TooLong, TooShort
from reservo_site.bookings.rooms import with_seats_for
from reservo_site.bookings.stays import Stay, instant
from reservo_site.common import formats


@dataclass(frozen=True)
class Skipped:
    """A date of a series that cannot be had."""

    day: date
    refusal: Refusal


def propose_series(
    *,
    member: User,
    rooms: Sequence[Room],
    days: list[date],
    start: time,
    minutes: int,
    now: datetime,
    title: str = "",
    guests: Sequence[str] = (),
    extras: Mapping[str, int] = {},
) -> tuple[Proposal, list[Skipped]]:
    """The same wall-clock time on each day, in the cheapest of `rooms` that has the most of those dates."""
    if not days:
        raise TooShort(_("The last date of a series cannot be before its first."))
    guests, attempts = guest_list(guests), []
    extras = {extra.slug: quantity for extra, quantity in find_extras(extras).items()}
    rooms = Limits(member, now=now).check_rooms(with_seats_for(len(guests) + 1, rooms))
    for room in cheapest_first(rooms, member, minutes, [instant(day, start) for day in days]):
        attempts.append(_series_stays(member, room, days, start, minutes, extras, now))
        if not any(isinstance(entry.refusal, RoomTaken) for entry in attempts[-1][1]):
            break  # No other room could do better.
    stays, skipped = max(attempts, key=lambda attempt: len(attempt[0]))
    if not stays:
        raise skipped[0].refusal
    check_guests(member=member, room=stays[0].room, guests=guests, now=now)
    return draft(Book.name, member, stays, now=now, title=title, guests=guests, extras=extras), skipped


def _series_stays(
    member: User, room: Room, days: list[date], start: time, minutes: int, extras: Mapping[str, int], now: datetime
) -> tuple[list[Stay], list[Skipped]]:
    space, limits, stays, skipped = Space.load(), Limits(member, now=now), [], []
    for number, day in enumerate(days):
        try:
            rules.check_day(day, space=space, now=now)
            if number >= MOST_DATES:
                message = _("A series has at most %(count)d dates. Book those from %(day)s on as another.")
                raise TooLong(message % {"count": MOST_DATES, "day": formats.day(days[MOST_DATES])})
            stay = rules.stay_at(room=room, day=day, start=start, minutes=minutes)
            rules.check_times(stay, now=now)
            limits.check(stay)
            rules.check_free(stay, now=now, member=member)
            check_notice(extras, starts_at=stay.starts_at, now=now)
            limits.take(stay)
            stays.append(stay)
        except Refusal as refusal:
            skipped.append(Skipped(day, refusal))
    return stays, skipped
