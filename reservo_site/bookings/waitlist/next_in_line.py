"""Moves the waitlist along: ends the offers that are over, and offers what is free to whoever has waited longest."""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef

from reservo_site.bookings.availability.plan_limits import Limits
from reservo_site.bookings.models import Proposal, Room, Slot, Wait
from reservo_site.bookings.models.wait import WaitQuerySet
from reservo_site.bookings.waitlist import holds, offers

Status = Proposal.Status


def move_along(*, now: datetime) -> int:
    """The job. It returns how many offers it made, and is safe to run in several processes at once."""
    if (started := Wait.objects.filter(status=Wait.Status.WAITING, starts_at__lte=now)).exists():
        started.update(status=Wait.Status.ENDED)
    return sum(_move_room_along(room_id, now) for room_id in sorted(_rooms_with_work(now)))


def move_along_on_commit(sender: object, *, room_id: int, now: datetime, **kwargs: object) -> None:
    """Spares the waitlist the seconds until the job runs, in which somebody else could book the time."""

    def move_along_now() -> None:
        if room_id in _rooms_with_work(now):
            _move_room_along(room_id, now)

    transaction.on_commit(move_along_now, robust=True)


def _rooms_with_work(now: datetime) -> set[int]:
    """Only reads, so that a quiet waitlist takes no lock."""
    rooms = {offer.stay.room.pk for offer in holds.holding().select_related("room", "member") if _ending(offer, now)}
    return rooms | {wait.room_id for wait in _hopeful(now) if offers.can_be_offered(wait.stay, to=wait.member, now=now)}


@transaction.atomic
def _move_room_along(room_id: int, now: datetime) -> int:
    """In one transaction, so that a slot passes from one offer to the next without being free in between."""
    list(Room.objects.select_for_update(no_key=True).filter(pk=room_id).values("pk"))
    for offer in holds.holding().filter(room=room_id):
        if status := _ending(offer, now):
            holds.let_go(offer, status=status)
    waits = _hopeful(now).filter(room=room_id)
    return len(
        [
            offers.offer_to_waiter(wait, now=now)
            for wait in waits
            if offers.can_be_offered(wait.stay, to=wait.member, now=now)
        ]
    )


def _ending(offer: Proposal, now: datetime) -> Proposal.Status | None:
    if now >= offer.stay.starts_at:
        return Status.EXPIRED
    if (status := offer.status_at(now)) != Status.PENDING:
        return status
    is_possible = offer.member.is_active and offers.can_be_booked(offer.stay, now=now, member=offer.member)
    return None if is_possible and Limits(offer.member, now=now).allows(offer.stay) else Status.FAILED


def _hopeful(now: datetime) -> WaitQuerySet:
    """The waits with no slot held within them, longest first."""
    held = Slot.objects.filter(
        room=OuterRef("room"), starts_at__gte=OuterRef("starts_at"), starts_at__lt=OuterRef("ends_at")
    )
    waits = Wait.objects.open(now).filter(~Exists(held), status=Wait.Status.WAITING, member__is_active=True)
    return waits.select_related("room", "member").order_by("id")
