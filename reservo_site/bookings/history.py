"""A booking's history: who changed what, and when."""

from datetime import datetime

from reservo_site.accounts.models import User
from reservo_site.bookings.models import Booking, BookingEvent


def record(booking: Booking, kind: BookingEvent.Kind, *, by: User | None, now: datetime, note: str = "") -> None:
    draft_event(booking, kind, by=by, now=now, note=note).save()


def draft_event(
    booking: Booking, kind: BookingEvent.Kind, *, by: User | None, now: datetime, note: str = ""
) -> BookingEvent:
    stay = {"room": booking.room, "starts_at": booking.starts_at, "ends_at": booking.ends_at}
    return BookingEvent(booking=booking, kind=kind, by=by, at=now, note=note, **stay)
