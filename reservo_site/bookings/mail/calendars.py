"""Bookings as iCalendar, for attachments and the private feed."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from email.utils import parseaddr

from django.conf import settings
from icalendar import Calendar, Event, Timezone

from reservo_site.bookings.models import Booking, Space
from reservo_site.common.text import one_line


def as_calendar(bookings: Iterable[Booking], *, now: datetime) -> str:
    """For the feed. It has no METHOD, since it says how things stand and asks for nothing.

    What was cancelled or missed is left out, because Outlook shows a feed's cancelled events as live.
    """
    standing = (booking for booking in bookings if booking.status == Booking.Status.CONFIRMED)
    calendar = _calendar(standing, Space.load(), now=now)
    if not calendar.subcomponents:  # RFC 5545 requires one, and this one shows nothing.
        calendar.add_component(Timezone.from_tzid("UTC"))
    return bytes(calendar.to_ical()).decode()


def as_calendar_message(bookings: Sequence[Booking], *, now: datetime, guest: str = "") -> str:
    """For mail, by RFC 5546. PUBLISH, unlike REQUEST, may hold several events and invites no reply.

    A `guest` is named as the only attendee, and an event that they are no longer part of is cancelled for them.
    """
    space, first = Space.load(), bookings[0]
    if first.status != Booking.Status.CONFIRMED or (guest and guest not in first.guests):
        method = "CANCEL"
    else:
        method = "REQUEST" if guest and len(bookings) == 1 else "PUBLISH"
    calendar = _calendar(bookings, space, now=now)
    calendar.add("method", method)
    for event in calendar.events:
        event.add("organizer", f"mailto:{parseaddr(settings.DEFAULT_FROM_EMAIL)[1]}", {"cn": one_line(space.name)})
        if method == "CANCEL":
            event["status"] = "CANCELLED"
        if guest and method != "PUBLISH":
            event.add("attendee", f"mailto:{guest}", {"rsvp": "FALSE"})
    return bytes(calendar.to_ical()).decode()


def _calendar(bookings: Iterable[Booking], space: Space, *, now: datetime) -> Calendar:
    calendar = Calendar()
    calendar.add("prodid", "-//Reservo//Bookings//EN")
    calendar.add("version", "2.0")
    for booking in bookings:
        event = Event()
        event.add("uid", str(booking.uid))
        event.add("sequence", booking.sequence)
        event.add("dtstamp", now.astimezone(UTC))
        event.add("dtstart", booking.stay.starts_at)
        event.add("dtend", booking.stay.ends_at)
        event.add("summary", booking.title or booking.room.name)
        event.add("location", f"{booking.room}, {space.name}")
        standing = "TENTATIVE" if booking.awaits_approval else "CONFIRMED"
        event.add("status", standing if booking.status == Booking.Status.CONFIRMED else "CANCELLED")
        calendar.add_component(event)
    return calendar
