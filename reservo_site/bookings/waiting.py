"""Joining and leaving the waitlist."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.availability import rules
from reservo_site.bookings.availability.free import is_free
from reservo_site.bookings.availability.plan_limits import Limits
from reservo_site.bookings.drafts import draft
from reservo_site.bookings.guests import check_guests, guest_list
from reservo_site.bookings.locks import lock_room
from reservo_site.bookings.models import Proposal, Wait
from reservo_site.bookings.pricing.extras import checked_order
from reservo_site.bookings.pricing.payers import lock_payers
from reservo_site.bookings.refusals import NothingToChange, RoomFree
from reservo_site.bookings.signals import turned_away
from reservo_site.bookings.stays import Stay
from reservo_site.bookings.waitlist.places import check_may_wait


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
        check_may_wait(member, stay, now)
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
