"""A member's places on the waitlist: which they have, whether they may take another, and giving one up."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from reservo_site.accounts.models import User
from reservo_site.bookings.locks import lock_room
from reservo_site.bookings.models import Proposal, Wait
from reservo_site.bookings.queries import upcoming_bookings
from reservo_site.bookings.refusals import NothingToChange, TooManyWaits
from reservo_site.bookings.signals import time_freed
from reservo_site.bookings.stays import Stay
from reservo_site.bookings.waitlist import holds

MOST_WAITS = 10


def waits_of(*, member: User, now: datetime) -> list[Wait]:
    """Soonest first, counting those that are on offer to them."""
    return list(Wait.objects.open(now).filter(member=member).select_related("room").order_by("starts_at", "id"))


def check_may_wait(member: User, stay: Stay, now: datetime) -> None:
    own = upcoming_bookings(member=member, now=now)
    if own.filter(room=stay.room, starts_at__lt=stay.ends_at, ends_at__gt=stay.starts_at).exists():
        raise NothingToChange(_("You have a booking of that room then. You can move it or make it longer."))
    waits = waits_of(member=member, now=now)
    if any(wait.stay == stay for wait in waits):
        raise NothingToChange(_("You are already on the waitlist for %(stay)s.") % {"stay": stay})
    if len(waits) >= MOST_WAITS:
        raise TooManyWaits(_("You can wait for %(count)d stays at a time. Leave one first.") % {"count": MOST_WAITS})


@transaction.atomic
def leave_waitlist(*, wait: Wait, now: datetime) -> None:
    """An offer of it is declined. Harmless to repeat."""
    lock_room(wait.room)
    Wait.objects.open(now).filter(pk=wait.pk).update(status=Wait.Status.LEFT)
    for offer in holds.holding().filter(wait=wait):
        holds.let_go(offer, status=Proposal.Status.DECLINED)
        time_freed.send(Wait, room_id=wait.room_id, now=now)
