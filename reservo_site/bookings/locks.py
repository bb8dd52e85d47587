"""Locks are always taken room first, then proposal, then booking, then member, then company, then the books."""

from reservo_site.bookings.models import Booking, Room


def lock_room(room: Room) -> Room:
    """The room as it is now, held until the transaction ends. Racers queue here instead of deadlocking."""
    return Room.objects.select_for_update(no_key=True).get(pk=room.pk)


def lock_all_rooms() -> None:
    """For a change that may end in an offer of any of them."""
    list(Room.objects.select_for_update(no_key=True).order_by("pk").values("pk"))


def lock_booking(booking: Booking) -> Booking:
    return Booking.objects.select_for_update(no_key=True).get(pk=booking.pk)
