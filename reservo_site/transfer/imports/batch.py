"""Many new bookings, checked in memory against the space and each other, and stored together."""

from collections import Counter
from datetime import datetime, timedelta
from functools import cache, partial

from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.actions.storing import draft_booking
from reservo_site.bookings.availability import rules
from reservo_site.bookings.availability.free import busy_quarters
from reservo_site.bookings.models import Booking, BookingEvent, Company, Line, Price, Room, Space
from reservo_site.bookings.pricing import Payer, Pricer, load_week
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.staff.rule_exceptions import check_month_open, check_possible
from reservo_site.bookings.stays import LONGEST_MINUTES, Stay, quarters
from reservo_site.common.text import fold
from reservo_site.transfer.imports.particulars import Particulars
from reservo_site.transfer.imports.values import BadValue

Key = tuple[int, datetime, datetime]
CONFIRMED = Booking.Status.CONFIRMED


class Batch:
    """It holds only while the rooms stay locked, which also keeps everyone else from drawing included time.

    `as_recorded` passes over the same rules as an exception.
    """

    def __init__(self, rooms: list[Room], *, now: datetime, as_recorded: bool = False) -> None:
        self.rooms, self.drafts, self.as_recorded = rooms, list[Booking](), as_recorded
        self._now, self._space, self._schedule = now, Space.load(), Schedule.load()
        self._lines: dict[tuple[Room, datetime], int] = {}  # Which line holds each quarter hour.
        self._known, self._stored, self._unmatched = cache(_stays_known), cache(_stored), cache(_stored)
        self._busy, self._check_month = cache(_busy_in_year), cache(check_month_open)
        self._payer_of, self._companies = cache(Payer.of), {fold(str(one)): one for one in Company.objects.all()}
        self._pricer_of = cache(partial(Pricer.of, week=load_week()))

    def is_too_late_to_approve(self, member: User, stay: Stay) -> bool:
        return stay.starts_at <= self._now and (member.pk, stay.starts_at, stay.ends_at) not in self._known(stay.room)

    def add(self, member: User, stay: Stay, given: Particulars, *, line: int) -> Booking | None:
        """Its draft, or None if the member has it already."""
        key, stands = (member.pk, stay.starts_at, stay.ends_at), given.status == CONFIRMED
        if key in self._known(stay.room) if stands else self._has_closed(key, stay, given.status):
            return None
        if self.as_recorded:
            check_possible(stay, now=self._now)
            self._check_month(stay.day.replace(day=1))
        else:
            rules.check_times(stay, now=self._now, space=self._space, schedule=self._schedule)
        slots = self._free_slots(stay) if stands else []
        self.drafts.append(draft := self._draft(member, stay, given))
        self._lines.update(dict.fromkeys(slots, line))
        if stands:
            self._known(stay.room).add(key)
        return draft

    def _has_closed(self, key: Key, stay: Stay, status: str) -> bool:
        """One stay can be cancelled many times, so each that is stored answers for one line."""
        if (unmatched := self._unmatched(stay.room, status))[key]:
            unmatched[key] -= 1
            return True
        if key in self._stored(stay.room, CONFIRMED):
            raise BadValue(_("%(stay)s is booked here. Change it on its own page.") % {"stay": stay})
        return False

    def _free_slots(self, stay: Stay) -> list[tuple[Room, datetime]]:
        slots = [(stay.room, quarter) for quarter in quarters(stay.starts_at, stay.held_until)]
        if earlier := next(filter(None, map(self._lines.get, slots)), None):
            raise BadValue(_("%(stay)s clashes with line %(line)d.") % {"stay": stay, "line": earlier})
        if not self._busy(stay.room, stay.starts_at.year).isdisjoint(quarters(stay.starts_at, stay.ends_at)):
            raise BadValue(rules.not_free(stay))
        return slots

    def _draft(self, member: User, stay: Stay, given: Particulars) -> Booking:
        pricer = self._pricer_of(payer := self._payer(member, given.payer))
        price = _price(pricer, stay, given)
        if given.lost_minutes > price.included_minutes:
            raise BadValue(_("A booking cannot lose more minutes than were included in it."))
        draft = draft_booking(
            member, stay, price, payer=payer, space=self._space, title=given.title, guests=given.guests
        )
        draft.status, draft.fee_cents, draft.awaits_approval = given.status, given.fee_cents, given.awaits_approval
        if given.status == CONFIRMED:
            pricer.settle(stay, price)
        else:
            draft.held_until, draft.lost_minutes = draft.starts_at, given.lost_minutes
            pricer.settle(stay, Price([Line("included", minutes=given.lost_minutes)]))
        return draft

    def _payer(self, member: User, name: str) -> Payer:
        if not name:
            return self._payer_of(member)
        if name == member.username:
            return Payer(member_id=member.pk)
        if fold(name) not in self._companies:
            raise BadValue(_("There is no company “%(value)s”. Add it first, with its plan.") % {"value": name})
        return Payer(company_id=self._companies[fold(name)].pk)


def _price(pricer: Pricer, stay: Stay, given: Particulars) -> Price:
    """The usual price with its arithmetic, unless the line gives another."""
    usual = pricer.price(stay.room, stay.minutes, stay.starts_at, given.extras, already=given.extras)
    if given.price_cents is None:
        return usual
    if given.price_cents == usual.price_cents and given.included_minutes in (None, usual.included_minutes):
        return usual
    return usual.as_agreed(given.price_cents, included_minutes=given.included_minutes or 0)


def _busy_in_year(room: Room, year: int) -> set[datetime]:
    start = datetime.fromisoformat(f"{year}-01-01T00:00Z")
    return busy_quarters(room, start, start + timedelta(days=366, minutes=LONGEST_MINUTES))


def _stored(room: Room, status: str) -> Counter[Key]:
    return Counter(room.bookings.filter(status=status).values_list("member", "starts_at", "ends_at"))


def _stays_known(room: Room) -> set[Key]:
    """Counting those that were imported and then moved or cancelled, which must not come back."""
    imported = BookingEvent.objects.filter(room=room, kind=BookingEvent.Kind.IMPORTED)
    return {*_stored(room, CONFIRMED), *imported.values_list("booking__member", "starts_at", "ends_at")}
