"""Telling staff that something is broken."""

from contextlib import suppress

from django.utils.translation import gettext_lazy
from pydantic import Field

from agents.tools import Arguments, Outcome, final_tool
from reservo_site.bookings.refusals import Refusal
from reservo_site.bookings.rooms import find_room
from reservo_site.concierge.capabilities.person import PersonFact
from reservo_site.concierge.capability import SUPERVISOR, Capability
from reservo_site.concierge.details import Name
from reservo_site.concierge.facts import found
from reservo_site.concierge.situation import Situation


class Fault(Arguments):
    room: Name | None = Field(None, description="Where it is, if the member names a room.")
    part: str = Field("", description="The member's own words.")


@final_tool
def report_fault(situation: Situation, given: Fault) -> Outcome:
    """Tell staff that something is broken, dirty, cold or missing, in a room or elsewhere."""
    room = next((booking.room for booking in situation.bookings[:1] if booking.starts_at <= situation.now), None)
    with suppress(Refusal):
        room = find_room(given.room) if given.room else room
    return found(PersonFact(topic="fault", room=room.name if room else None, part=given.part))


CAPABILITY = Capability(
    name="fault",
    tool=report_fault,
    agents=(SUPERVISOR,),
    did=gettext_lazy("Reported a fault"),
    offer=gettext_lazy("report a fault"),
    chat_only=True,
)
