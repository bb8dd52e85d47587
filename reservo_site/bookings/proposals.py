"""Proposing a change, and carrying it out on the member's yes.

The `propose_` functions only read: they return an unsaved proposal, which the caller may store.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db import transaction
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings import actions, rules
from reservo_site.bookings.availability import find_alternatives, is_free
from reservo_site.bookings.models import Booking, Proposal, Room, Space
from reservo_site.bookings.pricing import cancellation_fee_cents, plan_of, quote_room
from reservo_site.bookings.refusals import ProposalClosed, Refusal, RoomTaken, TermsChanged, TooShort
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats

Action, Status = Proposal.Action, Proposal.Status


@dataclass(frozen=True)
class Skipped:
    """A date of a series that cannot be had."""

    day: date
    refusal: Refusal


def propose_booking(*, member: User, stays: Sequence[Stay], now: datetime, title: str = "") -> Proposal:
    for stay in stays:
        rules.check_booking(stay, now=now)
    proposal = _draft(Action.BOOK, member, stays, now=now)
    proposal.title = title
    return proposal


def propose_cheapest(*, member: User, stay: Stay, rooms: Sequence[Room], now: datetime) -> Proposal:
    """The times of `stay` in the first of `rooms` that is free."""
    rules.check_times(stay, now=now)
    for room in rooms:
        if is_free(option := Stay(room, stay.starts_at, stay.ends_at)):
            return _draft(Action.BOOK, member, [option], now=now)
    raise RoomTaken(
        _("No room that fits is free on %(when)s.") % {"when": formats.span(stay.starts_at, stay.ends_at)},
        alternatives=find_alternatives(stay, now=now, rooms=rooms),
    )


def propose_series(
    *, member: User, rooms: Sequence[Room], days: list[date], start: time, minutes: int, now: datetime
) -> tuple[Proposal, list[Skipped]]:
    """The same wall-clock time each week, in the first of `rooms` that has the most of those dates."""
    if not days:
        raise TooShort(_("The last date of a series cannot be before its first."))
    attempts = []
    for room in rooms:
        attempts.append(_weekly_stays(room, days, start, minutes, now))
        if not any(isinstance(entry.refusal, RoomTaken) for entry in attempts[-1][1]):
            break  # No other room could do better.
    stays, skipped = max(attempts, key=lambda attempt: len(attempt[0]))
    if not stays:
        raise skipped[0].refusal
    return _draft(Action.BOOK, member, stays, now=now), skipped


def _weekly_stays(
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


@dataclass(frozen=True)
class Handler:
    """What one action does: `renew` proposes it at today's terms, and `carry_out` writes it."""

    renew: Callable[[Proposal, datetime], Proposal]
    carry_out: Callable[[Proposal, datetime], list[Booking]]


def _booking_of(proposal: Proposal) -> Booking:
    return Booking.objects.get(pk=proposal.booking_id or 0)


HANDLERS: dict[str, Handler] = {
    Action.BOOK: Handler(
        lambda p, now: propose_booking(member=p.member, stays=p.stays, now=now, title=p.title),
        lambda p, now: actions.book_stays(member=p.member, stays=p.stays, by=p.member, now=now, title=p.title),
    ),
    Action.MOVE: Handler(
        lambda p, now: propose_move(booking=_booking_of(p), stay=p.stays[0], now=now),
        lambda p, now: [actions.move_booking(booking=_booking_of(p), stay=p.stays[0], by=p.member, now=now)],
    ),
    Action.CANCEL: Handler(
        lambda p, now: propose_cancellation(booking=_booking_of(p), now=now),
        lambda p, now: [actions.cancel_booking(booking=_booking_of(p), by=p.member, now=now)],
    ),
}


def propose_again(proposal: Proposal, *, now: datetime) -> Proposal:
    """The same request, at the price and terms that hold now."""
    return HANDLERS[proposal.action].renew(proposal, now)


def confirm_proposal(*, proposal: Proposal, now: datetime) -> Proposal:
    """Check everything again and carry the proposal out, once however often it is confirmed."""
    with transaction.atomic():
        actions.lock_room(proposal.room)
        proposal = Proposal.objects.select_for_update(no_key=True).get(pk=proposal.pk)
        status = proposal.status_at(now)
        if status == Status.CONFIRMED:
            return proposal
        if status == Status.EXPIRED:
            raise ProposalClosed(_("That proposal has expired. Ask again and I'll check what holds now."))
        if status != Status.PENDING:
            raise ProposalClosed(_("That proposal is no longer open. Ask again and I'll check what holds now."))
        try:
            proposal.results.add(*_carry_out(proposal, now))
            proposal.status, refusal = Status.CONFIRMED, None
        except Refusal as error:
            proposal.status, refusal = Status.FAILED, error
        proposal.save(update_fields=["status"])
    if refusal:
        raise refusal  # After the commit, so that the proposal stays closed.
    return proposal


def close_proposals(proposals: Iterable[Proposal], *, status: Proposal.Status = Status.DECLINED) -> None:
    """Decline or replace those that are still pending; one that has been confirmed stays so."""
    if ids := [proposal.pk for proposal in proposals]:
        Proposal.objects.filter(pk__in=ids, status=Status.PENDING).update(status=status)


@transaction.atomic
def _carry_out(proposal: Proposal, now: datetime) -> list[Booking]:
    proposal.room = actions.lock_room(proposal.room)
    if proposal.booking:
        actions.lock_booking(proposal.booking)
    _check_unchanged(proposal, propose_again(proposal, now=now))
    return HANDLERS[proposal.action].carry_out(proposal, now)


def _check_unchanged(shown: Proposal, current: Proposal) -> None:
    if current.booking_sequence != shown.booking_sequence:
        raise TermsChanged(_("That booking has changed in the meantime, so I have done nothing."))
    if current.fee_cents != shown.fee_cents:
        fee = formats.money(current.fee_cents)
        raise TermsChanged(_("The fee is now %(fee)s, so I have done nothing.") % {"fee": fee})
    if current.price_cents != shown.price_cents:
        price = formats.money(current.price_cents)
        raise TermsChanged(_("The price is now %(price)s, so I have done nothing.") % {"price": price})
    if (current.free_until, current.fee_percent) != (shown.free_until, shown.fee_percent):
        raise TermsChanged(_("The cancellation terms have changed, so I have done nothing."))


def _draft(
    action: Proposal.Action, member: User, stays: Sequence[Stay], *, now: datetime, booking: Booking | None = None
) -> Proposal:
    space, plan = Space.load(), plan_of(member)
    terms = booking or space
    return Proposal(
        member=member,
        action=action,
        room=stays[0].room,
        starts_at=stays[0].starts_at,
        ends_at=stays[0].ends_at,
        repeats=[[stay.starts_at.isoformat(), stay.ends_at.isoformat()] for stay in stays[1:]],
        price_cents=sum(quote_room(room=stay.room, plan=plan, minutes=stay.minutes).price_cents for stay in stays),
        free_cancellation_minutes=terms.free_cancellation_minutes,
        fee_percent=terms.fee_percent,
        booking=booking,
        booking_sequence=booking.sequence if booking else 0,
        expires_at=now + timedelta(minutes=space.proposal_minutes),
    )
