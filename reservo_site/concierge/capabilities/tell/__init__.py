"""Leaving a message for reception."""

from django.utils.translation import gettext_lazy
from pydantic import Field

from agents.tools import Arguments, Outcome, final_tool
from reservo_site.concierge.capabilities.person import PersonFact
from reservo_site.concierge.capability import SUPERVISOR, Capability
from reservo_site.concierge.facts import found
from reservo_site.concierge.situation import Situation


class Note(Arguments):
    part: str = Field("", description="The member's own words.")


@final_tool
def tell_reception(situation: Situation, given: Note) -> Outcome:
    """Pass a message to reception, when the member says to tell them something."""
    return found(PersonFact(topic="request", part=given.part))


CAPABILITY = Capability(
    name="tell",
    tool=tell_reception,
    agents=(SUPERVISOR,),
    did=gettext_lazy("Left a message for reception"),
    offer=gettext_lazy("take a message for reception"),
    chat_only=True,
)
