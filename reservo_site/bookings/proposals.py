"""Proposing a change, and carrying it out on the member's yes.

The `propose_` functions only read: they return an unsaved proposal, which the caller may store.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Max, Model
from django.utils import timezone
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings import actions, releasing, waiting
from reservo_site.bookings.availability import rules
from reservo_site.bookings.availability.free import find_alternatives, is_free
from reservo_site.bookings.availability.plan_limits import Limits
from reservo_site.bookings.availability.series import MOST_DATES
from reservo_site.bookings.drafts import draft, price_together
from reservo_site.bookings.guests import check_guests, guest_list
from reservo_site.bookings.models import Booking, Proposal, Room, Space, Wait
from reservo_site.bookings.pricing import Pricer, cancellation_fee_cents, load_week, minutes_lost
from reservo_site.bookings.pricing.extras import check_notice, checked_order, find_extras
from reservo_site.bookings.pricing.payers import Payer, lock_payers
from reservo_site.bookings.refusals import (
    NothingToChange,
    ProposalClosed,
    Refusal,
    RoomTaken,
    TermsChanged,
    TooLong,
    TooShort,
    WeekIsFull,
)
from reservo_site.bookings.rooms import with_seats_for
from reservo_site.bookings.signals import time_freed
from reservo_site.bookings.stays import LONGEST_MINUTES, Stay, instant
from reservo_site.bookings.waitlist.places import leave_waitlist
from reservo_site.common import formats
from reservo_site.common.reading import reading_once

Action, Status = Proposal.Action, Proposal.Status
Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Skipped:
    """A date of a series that cannot be had."""

    day: date
    refusal: Refusal


def propose_booking(
    *,
    member: User,
    stays: Sequence[Stay],
    now: datetime,
    title: str = "",
    guests: Sequence[str] = (),
    extras: Mapping[str, int] = {},
) -> Proposal:
    guests = guest_list(guests)
    check_guests(member=member, room=stays[0].room, guests=guests, now=now)
    limits = Limits(member, now=now)
    for stay in stays:
        rules.check_times(stay, now=now)
        limits.take(stay)
        rules.check_free(stay, now=now, guests=guests, member=member)
    extras = checked_order(extras, starts_at=min(stay.starts_at for stay in stays), now=now)
    return draft(Action.BOOK, member, stays, now=now, title=title, guests=guests, extras=extras)


def propose_cheapest(
    *,
    member: User,
    stay: Stay,
    rooms: Sequence[Room],
    now: datetime,
    title: str = "",
    guests: Sequence[str] = (),
    extras: Mapping[str, int] = {},
) -> Proposal:
    """The times of `stay` in whichever of `rooms` is free, seats the guests and costs the member least."""
    rules.check_times(stay, now=now)
    limits = Limits(member, now=now)
    rooms = limits.check_rooms(with_seats_for(len(guest_list(guests)) + 1, rooms))
    limits.check_length(stay.minutes)
    limits.check_day(stay.day, minutes=stay.minutes)
    for room in _cheapest_first(rooms, member, stay.minutes, [stay.starts_at]):
        if is_free(option := Stay(room, stay.starts_at, stay.ends_at), member=member):
            return propose_booking(member=member, stays=[option], now=now, title=title, guests=guests, extras=extras)
    if rooms and stay.room not in rooms:
        stay = replace(stay, room=rooms[0])
    raise RoomTaken(
        _("No room that fits is free on %(when)s.") % {"when": formats.span(stay.starts_at, stay.ends_at)},
        alternatives=find_alternatives(stay, now=now, rooms=rooms, member=member),
    )


def _cheapest_first(rooms: Sequence[Room], member: User, minutes: int, starts: Sequence[datetime]) -> list[Room]:
    """By what stays at these starts would cost the member. Rooms that cost the same keep their order."""
    if len(rooms) < 2 or not 0 < minutes <= LONGEST_MINUTES:
        return list(rooms)
    payer, week = Payer.of(member), load_week()
    plan, length = payer.plan(), timedelta(minutes=minutes)

    def total(room: Room) -> int:
        pricer = Pricer(plan, payer, week)
        return sum(pricer.draw(Stay(room, start, start + length)).price_cents for start in starts)

    return sorted(rooms, key=total)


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
    for room in _cheapest_first(rooms, member, minutes, [instant(day, start) for day in days]):
        attempts.append(_series_stays(member, room, days, start, minutes, extras, now))
        if not any(isinstance(entry.refusal, RoomTaken) for entry in attempts[-1][1]):
            break  # No other room could do better.
    stays, skipped = max(attempts, key=lambda attempt: len(attempt[0]))
    if not stays:
        raise skipped[0].refusal
    check_guests(member=member, room=stays[0].room, guests=guests, now=now)
    return draft(Action.BOOK, member, stays, now=now, title=title, guests=guests, extras=extras), skipped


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


def propose_move(*, booking: Booking, stay: Stay, now: datetime) -> Proposal:
    rules.check_move(booking, stay, now=now)
    return draft(Action.MOVE, booking.member, [stay], now=now, booking=booking)


def propose_cancellation(*, booking: Booking, now: datetime) -> Proposal:
    rules.check_cancellation(booking, now=now)
    proposal = draft(Action.CANCEL, booking.member, [booking.stay], now=now, booking=booking)
    proposal.fee_cents = cancellation_fee_cents(booking=booking, now=now)
    if not booking.is_free_to_cancel(now):
        proposal.lost_minutes = minutes_lost(included_minutes=booking.included_minutes, fee_percent=booking.fee_percent)
    return proposal


def propose_edit(
    *,
    booking: Booking,
    now: datetime,
    title: str | None = None,
    guests: Sequence[str] | None = None,
    extras: Mapping[str, int] | None = None,
) -> Proposal:
    """`guests` and `extras` are whole, as they would become. None keeps what is there."""
    rules.check_changeable(booking, now=now)
    guests = booking.guests if guests is None else guest_list(guests)
    check_guests(member=booking.member, room=booking.room, guests=guests, now=now, already=booking.guests)
    if extras is not None:
        extras = checked_order(extras, starts_at=booking.starts_at, now=now, already=booking.extras)
    proposal = draft(
        Action.EDIT, booking.member, [booking.stay], now=now, booking=booking, title=title, guests=guests, extras=extras
    )
    if (proposal.title, set(proposal.guests), proposal.extras) == (booking.title, set(booking.guests), booking.extras):
        if extras:
            raise NothingToChange(_("The booking already has those extras."))
        raise NothingToChange(_("The booking already has that title and those guests."))
    proposal.before = {"title": booking.title, "guests": booking.guests, "extras": booking.extras}
    return proposal


@dataclass(frozen=True)
class Handler:
    """What one action does: `renew` proposes it at today's terms, and `carry_out` writes it."""

    renew: Callable[[Proposal, datetime], Proposal]
    carry_out: Callable[[Proposal, datetime], list[Booking]]


def _booking_of(proposal: Proposal) -> Booking:
    return Booking.objects.get(pk=proposal.booking_id or 0)


def _wait_of(proposal: Proposal) -> Wait:
    return Wait.objects.get(pk=proposal.wait_id or 0)


def _meeting_of(proposal: Proposal) -> dict[str, Any]:
    return {"title": proposal.title, "guests": proposal.guests, "extras": proposal.extras}


def _join(proposal: Proposal, now: datetime) -> list[Booking]:
    waiting.join_waitlist(member=proposal.member, stay=proposal.stays[0], now=now, **_meeting_of(proposal))
    return []


def _leave(proposal: Proposal, now: datetime) -> list[Booking]:
    leave_waitlist(wait=_wait_of(proposal), now=now)
    return []


def _release(proposal: Proposal, now: datetime) -> list[Booking]:
    return [actions.release_booking(booking=_booking_of(proposal), by=proposal.member, now=now)]


HANDLERS: dict[str, Handler] = {
    Action.BOOK: Handler(
        lambda p, now: propose_booking(member=p.member, stays=p.stays, now=now, **_meeting_of(p)),
        lambda p, now: actions.book_stays(
            member=p.member, stays=p.stays, by=p.member, now=now, prices=p.prices, **_meeting_of(p)
        ),
    ),
    Action.MOVE: Handler(
        lambda p, now: propose_move(booking=_booking_of(p), stay=p.stays[0], now=now),
        lambda p, now: [
            actions.move_booking(booking=_booking_of(p), stay=p.stays[0], by=p.member, now=now, price=p.prices[0])
        ],
    ),
    Action.CANCEL: Handler(
        lambda p, now: propose_cancellation(booking=_booking_of(p), now=now),
        lambda p, now: [actions.cancel_booking(booking=_booking_of(p), by=p.member, now=now)],
    ),
    Action.EDIT: Handler(
        lambda p, now: propose_edit(booking=_booking_of(p), now=now, **_meeting_of(p)),
        lambda p, now: [actions.edit_booking(booking=_booking_of(p), by=p.member, now=now, **_meeting_of(p))],
    ),
    Action.WAIT: Handler(
        lambda p, now: waiting.propose_wait(member=p.member, stay=p.stays[0], now=now, **_meeting_of(p)), _join
    ),
    Action.LEAVE_WAIT: Handler(lambda p, now: waiting.propose_leaving(wait=_wait_of(p), now=now), _leave),
    Action.RELEASE: Handler(lambda p, now: releasing.propose_ending(booking=_booking_of(p), now=now), _release),
}
# What frees a room goes before what may need it.
TURNS: dict[str, int] = {Action.CANCEL: 0, Action.RELEASE: 0, Action.LEAVE_WAIT: 0, Action.MOVE: 1}


def turn_of(action: str) -> int:
    return TURNS.get(action, len(TURNS))


def propose_again(proposal: Proposal, *, now: datetime) -> Proposal:
    """The same request, at the price and terms that hold now."""
    again = HANDLERS[proposal.action].renew(proposal, now)
    if proposal.most_cents is not None and now <= proposal.expires_at:
        again.most_cents = proposal.most_cents
        again.set_price(again.price.at_most(again.most_cents))
    return again


def confirm_proposal(*, proposal: Proposal, now: datetime) -> Proposal:
    """Check everything again and carry the proposal out, once however often it is confirmed. A refusal closes it."""
    with transaction.atomic():
        _lock([proposal])  # Outside the savepoint, so that the locks outlast a refusal.
        try:
            return confirm_together(proposals=[proposal], now=now)[0]
        except ProposalClosed:
            raise
        except Refusal as error:
            close_proposals([proposal], status=Status.FAILED)
            refusal = error
    raise refusal  # After the commit, so that the proposal stays closed.


@transaction.atomic
def confirm_together(*, proposals: Sequence[Proposal], now: datetime) -> list[Proposal]:
    """Carry out all or none. A refusal leaves them all as they were, and its `proposal` is the one that failed."""
    stored = _lock(proposals)
    waiting = [proposal for proposal in stored.values() if proposal.status != Status.CONFIRMED]
    waiting.sort(key=lambda proposal: turn_of(proposal.action))

    @contextmanager
    def blaming(proposal: Proposal) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            refusal.proposal = next(given for given in proposals if given.pk == proposal.pk)
            raise

    with reading_once():
        # All are checked and priced before any is carried out, since two of them may change one booking.
        for proposal in waiting:
            with blaming(proposal):
                _check_open(proposal, now)
        yeses = Proposal.objects.filter(member__in={proposal.member_id for proposal in waiting}, yes_number__gt=0)
        number = yeses.aggregate(last=Max("yes_number", default=0))["last"] + 1
        for proposal in waiting:
            proposal.yes_number = number
        repriced = [copy(proposal) for proposal in waiting]
        price_together(repriced, now=now)
        queue, put_off = deque(zip(waiting, repriced, strict=True)), list[Refusal]()
        while queue:
            proposal, priced = queue.popleft()
            try:
                with blaming(proposal):
                    _carry_out(proposal, priced, now)
                put_off.clear()
            except (RoomTaken, WeekIsFull) as refusal:  # One of the others may yet free the room or the hours.
                queue.append((proposal, priced))
                put_off.append(refusal)
                if len(put_off) == len(queue):
                    raise put_off[0] from None
    return [stored[proposal.pk] for proposal in proposals]


def close_proposals(proposals: Iterable[Proposal], *, status: Proposal.Status = Status.DECLINED) -> None:
    """Decline or replace those that are still pending; one that has been confirmed stays so."""
    if proposals := list(proposals):
        Proposal.objects.filter(pk__in=[one.pk for one in proposals], status=Status.PENDING).update(status=status)
    for room_id in {proposal.room_id for proposal in proposals if proposal.is_offer}:
        time_freed.send(Proposal, room_id=room_id, now=timezone.now())


def _lock(proposals: Sequence[Proposal]) -> dict[int, Proposal]:
    """The proposals as they are now. Rooms, proposals and bookings are each locked by id, so racers cannot deadlock."""

    def locked(model: type[Row], ids: Iterable[int | None]) -> dict[int, Row]:
        rows = model._default_manager.select_for_update(no_key=True).filter(pk__in=set(ids)).order_by("pk")
        return {row.pk: row for row in rows}

    rooms = locked(Room, (proposal.room_id for proposal in proposals))
    stored = locked(Proposal, (proposal.pk for proposal in proposals))
    bookings = locked(Booking, (proposal.booking_id for proposal in proposals)).values()
    for proposal in stored.values():
        proposal.room = rooms[proposal.room_id]
    members = {proposal.member for proposal in proposals}
    lock_payers(*map(Payer.of, members), *map(Payer.of_booking, bookings), members=[member.pk for member in members])
    return stored


def _check_open(proposal: Proposal, now: datetime) -> None:
    status = proposal.status_at(now)
    if status == Status.EXPIRED:
        raise ProposalClosed(_("That proposal has expired. Ask again and I'll check what holds now."))
    if status != Status.PENDING:
        raise ProposalClosed(_("That proposal is no longer open. Ask again and I'll check what holds now."))
    if proposal.booking_id and _booking_of(proposal).sequence != proposal.booking_sequence:
        propose_again(proposal, now=now)  # If it cannot be done at all, that says more.
        raise TermsChanged(_("That booking has changed in the meantime, so I have done nothing."))
    find_extras(proposal.extras, already=proposal.booking.extras if proposal.booking else {})


def _carry_out(proposal: Proposal, priced: Proposal, now: datetime) -> None:
    """`priced` is a copy of the proposal at the price that holds now."""
    current = propose_again(proposal, now=now)
    if current.action != proposal.action:
        raise TermsChanged(_("The room is free now, so you can book it instead of waiting."))
    if proposal.action in (Action.BOOK, Action.MOVE, Action.CANCEL):
        current.set_price(priced.price)
        _check_terms(proposal, current)
    # An edit agrees to nothing but the price of the extras that it changes: it may follow a move that changes the rest.
    elif proposal.changes_extras and current.price.extra_lines != proposal.price.extra_lines:
        raise _price_changed(current)
    proposal.results.add(*HANDLERS[proposal.action].carry_out(priced, now))
    proposal.status = Status.CONFIRMED
    proposal.ends_at = current.ends_at  # A release ends after the yes, which may come a quarter hour later.
    proposal.save(update_fields=["status", "ends_at", "yes_number"])


def _check_terms(shown: Proposal, current: Proposal) -> None:
    if current.fee_cents != shown.fee_cents:
        fee = formats.money(current.fee_cents)
        raise TermsChanged(_("The fee is now %(fee)s, so I have done nothing.") % {"fee": fee})
    if current.price_cents != shown.price_cents:
        raise _price_changed(current)
    if (current.included_minutes, current.lost_minutes) != (shown.included_minutes, shown.lost_minutes):
        raise TermsChanged(_("The included time that this would cost has changed, so I have done nothing."))
    if (current.free_until, current.fee_percent) != (shown.free_until, shown.fee_percent):
        raise TermsChanged(_("The cancellation terms have changed, so I have done nothing."))


def _price_changed(current: Proposal) -> TermsChanged:
    price = formats.money(current.price_cents)
    return TermsChanged(_("The price is now %(price)s, so I have done nothing.") % {"price": price})
