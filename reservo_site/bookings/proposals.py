"""Proposing a change, and carrying it out on the member's yes. What each kind of change does is in `actions`.

The `propose_` functions only read: they return an unsaved proposal, which the caller may store.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from datetime import datetime
from typing import TypeVar

from django.db import transaction
from django.db.models import Max, Model
from django.utils import timezone
from django.utils.translation import gettext as _

from reservo_site.bookings.action import action_of, turn_of
from reservo_site.bookings.actions.book import propose_booking as propose_booking, propose_cheapest as propose_cheapest
from reservo_site.bookings.actions.book_series import propose_series as propose_series
from reservo_site.bookings.actions.cancel import propose_cancellation as propose_cancellation
from reservo_site.bookings.actions.edit import propose_edit as propose_edit
from reservo_site.bookings.actions.move import propose_move as propose_move
from reservo_site.bookings.drafts import price_together
from reservo_site.bookings.models import Booking, Proposal, Room
from reservo_site.bookings.pricing import Payer, find_extras, lock_payers
from reservo_site.bookings.refusals import ProposalClosed, Refusal, RoomTaken, TermsChanged, WeekIsFull
from reservo_site.bookings.signals import time_freed
from reservo_site.common.reading import reading_once

Status = Proposal.Status
Row = TypeVar("Row", bound=Model)


def propose_again(proposal: Proposal, *, now: datetime) -> Proposal:
    """The same request, at the price and terms that hold now."""
    again = action_of(proposal).renew(now)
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
        proposal.room = rooms.get(proposal.room_id or 0)
    members = {proposal.member for proposal in proposals}
    lock_payers(*map(Payer.of, members), *map(Payer.of_booking, bookings), members=[member.pk for member in members])
    return stored


def _check_open(proposal: Proposal, now: datetime) -> None:
    status = proposal.status_at(now)
    if status == Status.EXPIRED:
        raise ProposalClosed(_("That proposal has expired. Ask again and I'll check what holds now."))
    if status != Status.PENDING:
        raise ProposalClosed(_("That proposal is no longer open. Ask again and I'll check what holds now."))
    if proposal.booking_id and action_of(proposal).booking.sequence != proposal.booking_sequence:
        propose_again(proposal, now=now)  # If it cannot be done at all, that says more.
        raise TermsChanged(_("That booking has changed in the meantime, so I have done nothing."))
    find_extras(proposal.extras, already=proposal.booking.extras if proposal.booking else {})


def _carry_out(proposal: Proposal, priced: Proposal, now: datetime) -> None:
    """`priced` is a copy of the proposal at the price that holds now."""
    action, current = action_of(proposal), propose_again(proposal, now=now)
    if priced.prices:
        current.set_price(priced.price)
    action.check_terms(current)
    proposal.results.add(*action_of(priced).carry_out(now))
    proposal.status = Status.CONFIRMED
    proposal.ends_at = current.ends_at  # A release ends after the yes, which may come a quarter hour later.
    proposal.save(update_fields=["status", "ends_at", "yes_number"])
