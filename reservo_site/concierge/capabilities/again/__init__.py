"""Booking what the member has or had, again: "like tomorrow's", "like last time", "my usual"."""

from datetime import timedelta

from django.utils.translation import gettext_lazy
from pydantic import Field

from agents.tools import Outcome, tool
from reservo_site.bookings.models import Booking
from reservo_site.bookings.queries import last_booking, own_booking, usual_stay
from reservo_site.common import formats
from reservo_site.concierge.capabilities.book import BookingRequest, book_room
from reservo_site.concierge.capability import BOOKING_AGENT, Capability
from reservo_site.concierge.changes import Replacing
from reservo_site.concierge.details import BookingIds, Count, Details, Meeting, Minutes, Series, Source, When
from reservo_site.concierge.refusals import refusals_as_facts
from reservo_site.concierge.situation import Situation


class CopyRequest(Replacing, When, Series, Meeting):
    booking_ids: BookingIds = Field([], description="The one to copy, unless `source` says which.")
    source: Source | None = None
    people: Count | None = None
    shift_minutes: Minutes | None = Field(None, description="In place of a date: this much later than the original.")


@tool
@refusals_as_facts("again")
def book_again(situation: Situation, given: CopyRequest) -> Outcome:
    """Propose a new booking with the room, start and length of another. Pass only what is to be different."""
    copied = Details()
    if original := _original(given, situation):
        shift = timedelta(minutes=given.shift_minutes or 0)
        start = formats.local(original.starts_at) + shift  # By the wall clock.
        day = start.date() if shift.days else None
        copied = Details(room=original.room.name, date=day, start=start.time(), minutes=original.stay.minutes)
    changes = given.as_json(*BookingRequest.model_fields)
    return book_room.call(situation, copied.as_json() | changes)


def _original(given: CopyRequest, situation: Situation) -> Booking | None:
    if given.source or not given.booking_ids:
        return (usual_stay if given.source == "usual" else last_booking)(member=situation.member, now=situation.now)
    return own_booking(member=situation.member, booking_id=given.booking_ids[0])


CAPABILITY = Capability(
    name="again",
    tool=book_again,
    agents=(BOOKING_AGENT,),
    did=gettext_lazy("Copied a booking"),
    offer=gettext_lazy("repeat a booking"),
    proposes=True,
)
