"""Taking rooms away: a block, a retired room, a holiday or shorter hours.

Each cancels the bookings that it hits free of charge, withdraws the offers, and tells the members.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.availability.free import find_alternatives
from reservo_site.bookings.ending import cancel_free
from reservo_site.bookings.locks import lock_booking
from reservo_site.bookings.mail import notices
from reservo_site.bookings.models import Block, Booking, Proposal, Room
from reservo_site.bookings.queries import bookings_during
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.stays import Stay, shared
from reservo_site.bookings.waitlist import holds
from reservo_site.bookings.waitlist.offers import offer_another_room
from reservo_site.common import formats

NEVER = datetime(9000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Closure:
    starts_at: datetime
    ends_at: datetime
    room: Room | None  # None for all of them.
    reason: Callable[[Stay], str]  # Called in the member's language.
    spares: Callable[[Stay], bool] = lambda stay: False

    @classmethod
    def of_block(cls, block: Block, *, now: datetime) -> Self:
        return cls(max(block.starts_at, now), block.ends_at, block.room, lambda stay: block.reason)

    @classmethod
    def of_room(cls, room: Room, *, now: datetime) -> Self:
        """A booking that is under way is left to finish."""
        return cls(now, NEVER, room, lambda stay: _("The room can no longer be booked"), lambda s: s.starts_at <= now)

    @classmethod
    def of_hours(cls, before: Schedule, after: Schedule, *, now: datetime) -> Self:
        """Only time that was open counts, so an evening that staff agreed to outlasts a change to the mornings."""

        def spares(stay: Stay) -> bool:
            days = stay.day, formats.local(stay.ends_at).date()
            was_open = shared(before.open_spans(*days), [(max(stay.starts_at, now), stay.ends_at)])
            return shared(was_open, after.open_spans(*days)) == was_open

        def reason(stay: Stay) -> str:
            return after.holidays.get(stay.day) or _("The opening hours have changed")

        return cls(now, now if before == after else NEVER, None, reason, spares)

    def takes(self, stay: Stay) -> bool:
        overlaps = max(stay.starts_at, self.starts_at) < min(stay.ends_at, self.ends_at)
        return overlaps and self.room in (None, stay.room) and not self.spares(stay)

    def bookings(self) -> list[Booking]:
        during = bookings_during(self.starts_at, self.ends_at).filter(status=Booking.Status.CONFIRMED)
        return [one for one in (during.filter(room=self.room) if self.room else during) if self.takes(one.stay)]


@transaction.atomic
def displace(closure: Closure, *, by: User | None, now: datetime) -> list[Booking]:
    """The caller locked all rooms and then stored the closure's cause, so that no offer made here falls within it."""
    for offer in holds.holding().select_related("room", "member"):
        if closure.takes(offer.stay):
            holds.let_go(offer, status=Proposal.Status.FAILED)
    locked = [lock_booking(booking) for booking in closure.bookings()]
    hit = [one for one in locked if one.status == Booking.Status.CONFIRMED and closure.takes(one.stay)]
    reasons = {}
    for booking in hit:
        with translation.override(booking.member.mail_language):
            reasons[booking] = closure.reason(booking.stay)
        cancel_free(booking, reason=reasons[booking], by=by, now=now)
    for booking, reason in reasons.items():
        alternatives = find_alternatives(booking.stay, now=now, member=booking.member)
        offer_another_room(booking, now=now)
        notices.tell_cancelled(booking, now=now, reason=reason, alternatives=alternatives)
    return hit
