"""Bookings as iCalendar, for attachments and the private feed."""

from collections.abc import Iterable
from datetime import UTC, datetime

from icalendar import Calendar, Event

from reservo_site.bookings.models import Booking, Space


def as_calendar(bookings: Iterable[Booking], *, now: datetime) -> str:
    space = Space.load()
    calendar = Calendar()
    calendar.add("prodid", "-//Reservo//Bookings//EN")
    calendar.add("version", "2.0")
    calendar.add("method", "PUBLISH")
    for booking in bookings:
        event = Event()
        event.add("uid", str(booking.uid))
        event.add("sequence", booking.sequence)
        event.add("dtstamp", now.astimezone(UTC))
        event.add("dtstart", booking.stay.starts_at)
        event.add("dtend", booking.stay.ends_at)
        event.add("summary", booking.title or booking.room.name)
        event.add("location", f"{booking.room}, {space.name}")
        event.add("status", "CONFIRMED" if booking.status == Booking.Status.CONFIRMED else "CANCELLED")
        calendar.add_component(event)
    return bytes(calendar.to_ical()).decode()
