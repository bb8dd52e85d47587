"""The slots that an offer holds, and what becomes of its wait when it lets them go. Callers hold the room's lock."""

from datetime import datetime

from django.db.models import QuerySet

from reservo_site.accounts.models import User
from reservo_site.bookings.mail import notices
from reservo_site.bookings.models import Proposal, Slot, Wait
from reservo_site.bookings.signals import time_freed
from reservo_site.bookings.stays import Stay, quarters

Status = Proposal.Status


def hold(offer: Proposal) -> None:
    stay = offer.stay
    held = quarters(stay.starts_at, stay.held_until)
    Slot.objects.bulk_create(Slot(offer=offer, room=stay.room, starts_at=quarter) for quarter in held)
    Wait.objects.filter(pk=offer.wait_id or 0).update(status=Wait.Status.OFFERED)


def holding() -> QuerySet[Proposal]:
    """The offers that have slots. One that is declined or runs out keeps them until they are passed on."""
    return Proposal.objects.filter(pk__in=Slot.objects.filter(offer__isnull=False).values("offer"))


def in_the_way_of(stay: Stay) -> QuerySet[Proposal]:
    slots = Slot.objects.filter(room=stay.room, starts_at__gte=stay.starts_at, starts_at__lt=stay.held_until)
    return Proposal.objects.filter(pk__in=slots.values("offer"))


def let_go(offer: Proposal, *, status: Proposal.Status) -> None:
    """Close it with `status` if it is pending. If it failed, the member is not to blame, and keeps their place."""
    if Proposal.objects.filter(pk=offer.pk, status=Status.PENDING).update(status=status) and status == Status.FAILED:
        notices.tell_offer_withdrawn(offer)
    offer.refresh_from_db(fields=["status"])
    offer.slots.all().delete()
    ending = Wait.Status.WAITING if offer.status == Status.FAILED else Wait.Status.PASSED
    Wait.objects.filter(pk=offer.wait_id or 0, status=Wait.Status.OFFERED).update(status=ending)


def make_way(*, member: User, stay: Stay, now: datetime) -> None:
    """The member is taking `stay`: their waits within it are over, and so are their offers that touch it."""
    within = {"room": stay.room, "starts_at__gte": stay.starts_at, "ends_at__lte": stay.ends_at}
    Wait.objects.open(now).filter(member=member, **within).update(status=Wait.Status.BOOKED)
    for offer in in_the_way_of(stay).filter(member=member):
        let_go(offer, status=Status.REPLACED)
        time_freed.send(Proposal, room_id=offer.room_id, now=now)
