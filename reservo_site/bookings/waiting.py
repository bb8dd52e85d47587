"""Joining and leaving the waitlist."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings import holds, rules
from reservo_site.bookings.actions import lock_room
from reservo_site.bookings.availability import is_free
from reservo_site.bookings.drafts import draft
from reservo_site.bookings.extras import checked_order
from reservo_site.bookings.guests import check_guests, guest_list
from reservo_site.bookings.limits import Limits
from reservo_site.bookings.models import Proposal, Wait
from reservo_site.bookings.payers import lock_payers
from reservo_site.bookings.queries import upcoming_bookings
from reservo_site.bookings.refusals import NothingToChange, RoomFree, TooManyWaits
from reservo_site.bookings.signals import time_freed, turned_away
from reservo_site.bookings.stays import Stay

MOST_WAITS = 10


def waits_of(*, member: User, now: datetime) -> list[Wait]:
    """Soonest first, counting those that are on offer to them."""
    return list(Wait.objects.open(now).filter(member=member).select_related("room").order_by("starts_at", "id"))


def propose_wait(
    *,
    member: User,
    stay: Stay,
    now: datetime,
    title: str = "",
    guests: Sequence[str] = (),
    extras: Mapping[str, int] = {},
) -> Proposal:
    """Proposes the booking itself if the stay is free."""
    rules.check_times(stay, now=now)
    Limits(member, now=now).check(stay)
    guests = guest_list(guests)
    check_guests(member=member, room=stay.room, guests=guests, now=now)
    extras = checked_order(extras, starts_at=stay.starts_at, now=now)
    action = Proposal.Action.BOOK if is_free(stay, member=member) else Proposal.Action.WAIT
    if action == Proposal.Action.WAIT:
        _check_may_wait(member, stay, now)
    return draft(action, member, [stay], now=now, title=title, guests=guests, extras=extras)


def propose_leaving(*, wait: Wait, now: datetime) -> Proposal:
    if not Wait.objects.open(now).filter(pk=wait.pk).exists():
        raise NothingToChange(_("You are no longer on the waitlist for that."))
    proposal = draft(Proposal.Action.LEAVE_WAIT, wait.member, [wait.stay], now=now)
    proposal.wait = wait
    return proposal


@transaction.atomic
def join_waitlist(
    *,
    member: User,
    stay: Stay,
    now: datetime,
    title: str = "",
    guests: Sequence[str] = (),
    extras: Mapping[str, int] = {},
) -> Wait:
    stay = Stay(lock_room(stay.room), stay.starts_at, stay.ends_at)
    lock_payers(members=[member.pk])  # Waits for two rooms share the limit.
    checked = propose_wait(member=member, stay=stay, now=now, title=title, guests=guests, extras=extras)
    if checked.action != Proposal.Action.WAIT:
        raise RoomFree(_("The room is free now, so you can book it instead of waiting."))
    turned_away.send(Wait, stay=stay, now=now)
    return member.waits.create(
        room=stay.room,
        starts_at=stay.starts_at,
        ends_at=stay.ends_at,
        title=checked.title,
        guests=checked.guests,
        extras=checked.extras,
        created_at=now,
    )


@transaction.atomic
def leave_waitlist(*, wait: Wait, now: datetime) -> None:
    """An offer of it is declined. Harmless to repeat."""
    lock_room(wait.room)
    Wait.objects.open(now).filter(pk=wait.pk).update(status=Wait.Status.LEFT)
    for offer in holds.holding().filter(wait=wait):
        holds.let_go(offer, status=Proposal.Status.DECLINED)
        time_freed.send(Wait, room_id=wait.room_id, now=now)


def _check_may_wait(member: User, stay: Stay, now: datetime) -> None:
    own = upcoming_bookings(member=member, now=now)
    if own.filter(room=stay.room, starts_at__lt=stay.ends_at, ends_at__gt=stay.starts_at).exists():
        raise NothingToChange(_("You have a booking of that room then. You can move it or make it longer."))
    waits = waits_of(member=member, now=now)
    if any(wait.stay == stay for wait in waits):
        raise NothingToChange(_("You are already on the waitlist for %(stay)s.") % {"stay": stay})
    if len(waits) >= MOST_WAITS:
        raise TooManyWaits(_("You can wait for %(count)d stays at a time. Leave one first.") % {"count": MOST_WAITS})
