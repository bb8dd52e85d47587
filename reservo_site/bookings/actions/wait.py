"""Joining the waitlist for a stay that is taken."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _, gettext_lazy

from reservo_site.accounts.models import User
from reservo_site.bookings.action import Action
from reservo_site.bookings.actions.leave_wait import propose_leaving
from reservo_site.bookings.availability import rules
from reservo_site.bookings.availability.free import is_free
from reservo_site.bookings.availability.plan_limits import Limits
from reservo_site.bookings.drafts import draft
from reservo_site.bookings.guests import check_guests, guest_list
from reservo_site.bookings.locks import lock_room
from reservo_site.bookings.models import Booking, Proposal, Wait
from reservo_site.bookings.pricing import Payer, Pricer, checked_order, lock_payers
from reservo_site.bookings.refusals import NothingToUndo, RoomFree, TermsChanged
from reservo_site.bookings.signals import turned_away
from reservo_site.bookings.stays import Stay
from reservo_site.bookings.waitlist.places import check_may_wait, waits_of


class JoinWaitlist(Action):
    name, label, done = "wait", gettext_lazy("Join the waitlist"), gettext_lazy("On the waitlist: %(stay)s")

    def renew(self, now: datetime) -> Proposal:
        return propose_wait(member=self.proposal.member, stay=self.proposal.stay, now=now, **self.proposal.meeting)

    def carry_out(self, now: datetime) -> list[Booking]:
        join_waitlist(member=self.proposal.member, stay=self.proposal.stay, now=now, **self.proposal.meeting)
        return []

    def opposite(self, now: datetime) -> list[Proposal]:
        for wait in waits_of(member=self.proposal.member, now=now):
            if wait.stay == self.proposal.stay:
                return [propose_leaving(wait=wait, now=now)]
        raise NothingToUndo(_("You are no longer on the waitlist for that."))

    def check_terms(self, current: Proposal) -> None:
        """Waiting is free, so its price is no term."""
        if current.action != self.name:
            raise TermsChanged(_("The room is free now, so you can book it instead of waiting."))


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
    if is_free(stay, member=member):
        return draft("book", member, [stay], now=now, title=title, guests=guests, extras=extras)
    check_may_wait(member, stay, now)
    price = Pricer.of(Payer.of(member)).draw(stay, extras)  # The included time in it stays free for other uses.
    return draft(JoinWaitlist.name, member, [stay], now=now, price=price, title=title, guests=guests, extras=extras)


@transaction.atomic
def join_waitlist(*, member: User, stay: Stay, now: datetime, **meeting: Any) -> Wait:
    stay = Stay(lock_room(stay.room), stay.starts_at, stay.ends_at)
    lock_payers(members=[member.pk])  # Waits for two rooms share the limit.
    checked = propose_wait(member=member, stay=stay, now=now, **meeting)
    if checked.action != JoinWaitlist.name:
        raise RoomFree(_("The room is free now, so you can book it instead of waiting."))
    turned_away.send(Wait, stay=stay, now=now)
    return member.waits.create(
        room=stay.room, starts_at=stay.starts_at, ends_at=stay.ends_at, created_at=now, **checked.meeting
    )
