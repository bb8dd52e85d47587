"""Proposing a change, and carrying it out on the member's yes.

The `propose_` functions only read: they return an unsaved proposal, which the caller may store.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import TypeVar

from django.db import transaction
from django.db.models import Model
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings import actions, rules
from reservo_site.bookings.availability import find_alternatives, is_free
from reservo_site.bookings.guests import check_guests, guest_list
from reservo_site.bookings.models import Booking, Proposal, Room, Space
from reservo_site.bookings.pricing import cancellation_fee_cents, plan_of, quote_room
from reservo_site.bookings.refusals import NothingToChange, ProposalClosed, Refusal, RoomTaken, TermsChanged, TooShort
from reservo_site.bookings.rooms import with_seats_for
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats
from reservo_site.common.text import one_line

Action, Status = Proposal.Action, Proposal.Status
Row = TypeVar("Row", bound=Model)
LONGEST_TITLE = 200


@dataclass(frozen=True)
class Skipped:
    """A date of a series that cannot be had."""

    day: date
    refusal: Refusal


def propose_booking(
    *, member: User, stays: Sequence[Stay], now: datetime, title: str = "", guests: Sequence[str] = ()
) -> Proposal:
    guests = guest_list(guests)
    check_guests(member=member, room=stays[0].room, guests=guests, now=now)
    for stay in stays:
        rules.check_booking(stay, now=now, guests=guests)
    return _draft(Action.BOOK, member, stays, now=now, title=title, guests=guests)


def propose_cheapest(
    *, member: User, stay: Stay, rooms: Sequence[Room], now: datetime, title: str = "", guests: Sequence[str] = ()
) -> Proposal:
    """The times of `stay` in the first of `rooms` that is free and seats the guests."""
    rules.check_times(stay, now=now)
    rooms = with_seats_for(len(guest_list(guests)) + 1, rooms)
    for room in rooms:
        if is_free(option := Stay(room, stay.starts_at, stay.ends_at)):
            return propose_booking(member=member, stays=[option], now=now, title=title, guests=guests)
    if rooms and stay.room not in rooms:
        stay = replace(stay, room=rooms[0])
    raise RoomTaken(
        _("No room that fits is free on %(when)s.") % {"when": formats.span(stay.starts_at, stay.ends_at)},
        alternatives=find_alternatives(stay, now=now, rooms=rooms),
    )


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
) -> tuple[Proposal, list[Skipped]]:
    """The same wall-clock time on each day, in the first of `rooms` that has the most of those dates."""
    if not days:
        raise TooShort(_("The last date of a series cannot be before its first."))
    guests, attempts = guest_list(guests), []
    for room in with_seats_for(len(guests) + 1, rooms):
        attempts.append(_series_stays(room, days, start, minutes, now))
        if not any(isinstance(entry.refusal, RoomTaken) for entry in attempts[-1][1]):
            break  # No other room could do better.
    stays, skipped = max(attempts, key=lambda attempt: len(attempt[0]))
    if not stays:
        raise skipped[0].refusal
    check_guests(member=member, room=stays[0].room, guests=guests, now=now)
    return _draft(Action.BOOK, member, stays, now=now, title=title, guests=guests), skipped


def _series_stays(
    room: Room, days: list[date], start: time, minutes: int, now: datetime
) -> tuple[list[Stay], list[Skipped]]:
    space, stays, skipped = Space.load(), [], []
    for day in days:
        try:
            rules.check_day(day, space=space, now=now)
            stay = rules.stay_at(room=room, day=day, start=start, minutes=minutes)
            rules.check_booking(stay, now=now)
            stays.append(stay)
        except Refusal as refusal:
            skipped.append(Skipped(day, refusal))
    return stays, skipped


def propose_move(*, booking: Booking, stay: Stay, now: datetime) -> Proposal:
    rules.check_move(booking, stay, now=now)
    return _draft(Action.MOVE, booking.member, [stay], now=now, booking=booking)


def propose_cancellation(*, booking: Booking, now: datetime) -> Proposal:
    rules.check_cancellation(booking, now=now)
    proposal = _draft(Action.CANCEL, booking.member, [booking.stay], now=now, booking=booking)
    proposal.price_cents = booking.price_cents
    proposal.fee_cents = cancellation_fee_cents(booking=booking, now=now)
    return proposal


def propose_edit(
    *, booking: Booking, now: datetime, title: str | None = None, guests: Sequence[str] | None = None
) -> Proposal:
    """`guests` is the whole list as it would become. None keeps what is there."""
    rules.check_changeable(booking, now=now)
    guests = booking.guests if guests is None else guest_list(guests)
    check_guests(member=booking.member, room=booking.room, guests=guests, now=now, already=booking.guests)
    proposal = _draft(Action.EDIT, booking.member, [booking.stay], now=now, booking=booking, title=title, guests=guests)
    if (proposal.title, set(proposal.guests)) == (booking.title, set(booking.guests)):
        raise NothingToChange(_("The booking already has that title and those guests."))
    proposal.price_cents, proposal.before = booking.price_cents, {"title": booking.title, "guests": booking.guests}
    return proposal


@dataclass(frozen=True)
class Handler:
    """What one action does: `renew` proposes it at today's terms, and `carry_out` writes it."""

    renew: Callable[[Proposal, datetime], Proposal]
    carry_out: Callable[[Proposal, datetime], list[Booking]]


def _booking_of(proposal: Proposal) -> Booking:
    return Booking.objects.get(pk=proposal.booking_id or 0)


HANDLERS: dict[str, Handler] = {
    Action.BOOK: Handler(
        lambda p, now: propose_booking(member=p.member, stays=p.stays, now=now, title=p.title, guests=p.guests),
        lambda p, now: actions.book_stays(
            member=p.member, stays=p.stays, by=p.member, now=now, title=p.title, guests=p.guests
        ),
    ),
    Action.MOVE: Handler(
        lambda p, now: propose_move(booking=_booking_of(p), stay=p.stays[0], now=now),
        lambda p, now: [actions.move_booking(booking=_booking_of(p), stay=p.stays[0], by=p.member, now=now)],
    ),
    Action.CANCEL: Handler(
        lambda p, now: propose_cancellation(booking=_booking_of(p), now=now),
        lambda p, now: [actions.cancel_booking(booking=_booking_of(p), by=p.member, now=now)],
    ),
    Action.EDIT: Handler(
        lambda p, now: propose_edit(booking=_booking_of(p), now=now, title=p.title, guests=p.guests),
        lambda p, now: [
            actions.edit_booking(booking=_booking_of(p), title=p.title, guests=p.guests, by=p.member, now=now)
        ],
    ),
}
# What frees a room goes before what may need it.
TURNS: dict[str, int] = {Action.CANCEL: 0, Action.MOVE: 1}


def propose_again(proposal: Proposal, *, now: datetime) -> Proposal:
    """The same request, at the price and terms that hold now."""
    return HANDLERS[proposal.action].renew(proposal, now)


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
    waiting.sort(key=lambda proposal: TURNS.get(proposal.action, len(TURNS)))
    # All are checked before any is carried out, since two of them may change one booking.
    for step in (_check_open, _carry_out):
        for proposal in waiting:
            try:
                step(proposal, now)
            except Refusal as refusal:
                refusal.proposal = next(given for given in proposals if given.pk == proposal.pk)
                raise
    return [stored[proposal.pk] for proposal in proposals]


def close_proposals(proposals: Iterable[Proposal], *, status: Proposal.Status = Status.DECLINED) -> None:
    """Decline or replace those that are still pending; one that has been confirmed stays so."""
    if ids := [proposal.pk for proposal in proposals]:
        Proposal.objects.filter(pk__in=ids, status=Status.PENDING).update(status=status)


def _lock(proposals: Sequence[Proposal]) -> dict[int, Proposal]:
    """The proposals as they are now. Rooms, proposals and bookings are each locked by id, so racers cannot deadlock."""

    def locked(model: type[Row], ids: Iterable[int | None]) -> dict[int, Row]:
        rows = model._default_manager.select_for_update(no_key=True).filter(pk__in=set(ids)).order_by("pk")
        return {row.pk: row for row in rows}

    locked(Room, (proposal.room_id for proposal in proposals))
    stored = locked(Proposal, (proposal.pk for proposal in proposals))
    locked(Booking, (proposal.booking_id for proposal in proposals))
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


def _carry_out(proposal: Proposal, now: datetime) -> None:
    current = propose_again(proposal, now=now)
    if proposal.action != Action.EDIT:  # It agrees to no terms, and may follow a move that changes them.
        _check_terms(proposal, current)
    proposal.results.add(*HANDLERS[proposal.action].carry_out(proposal, now))
    proposal.status = Status.CONFIRMED
    proposal.save(update_fields=["status"])


def _check_terms(shown: Proposal, current: Proposal) -> None:
    if current.fee_cents != shown.fee_cents:
        fee = formats.money(current.fee_cents)
        raise TermsChanged(_("The fee is now %(fee)s, so I have done nothing.") % {"fee": fee})
    if current.price_cents != shown.price_cents:
        price = formats.money(current.price_cents)
        raise TermsChanged(_("The price is now %(price)s, so I have done nothing.") % {"price": price})
    if (current.free_until, current.fee_percent) != (shown.free_until, shown.fee_percent):
        raise TermsChanged(_("The cancellation terms have changed, so I have done nothing."))


def _draft(
    action: Proposal.Action,
    member: User,
    stays: Sequence[Stay],
    *,
    now: datetime,
    booking: Booking | None = None,
    title: str | None = None,
    guests: Sequence[str] | None = None,
) -> Proposal:
    """A title or guests that are not given are the booking's."""
    space, plan = Space.load(), plan_of(member)
    terms, kept = booking or space, booking or Booking()
    return Proposal(
        member=member,
        action=action,
        room=stays[0].room,
        starts_at=stays[0].starts_at,
        ends_at=stays[0].ends_at,
        repeats=[[stay.starts_at.isoformat(), stay.ends_at.isoformat()] for stay in stays[1:]],
        title=kept.title if title is None else one_line(title)[:LONGEST_TITLE].rstrip(),
        guests=list(kept.guests if guests is None else guests),
        price_cents=sum(quote_room(room=stay.room, plan=plan, minutes=stay.minutes).price_cents for stay in stays),
        free_cancellation_minutes=terms.free_cancellation_minutes,
        fee_percent=terms.fee_percent,
        booking=booking,
        booking_sequence=booking.sequence if booking else 0,
        expires_at=now + timedelta(minutes=space.proposal_minutes),
    )
