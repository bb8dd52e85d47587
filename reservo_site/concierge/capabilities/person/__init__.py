"""Passing the conversation to staff."""

from typing import Literal

from django.utils.translation import gettext as _, gettext_lazy

from agents.tools import Arguments, Outcome, final_tool
from reservo_site.concierge.capability import SUPERVISOR, Capability
from reservo_site.concierge.facts import Fact, Place, found
from reservo_site.concierge.situation import Situation


class PersonFact(Fact):
    place = Place.NOTE

    kind: Literal["person"] = "person"
    topic: Literal["help", "fault", "request"] = "help"
    room: str | None = None
    part: str | None = None  # The member's words, for staff.

    def sentence(self) -> str:
        if self.topic == "fault":
            where = _("Sorry about that. I have told our staff about %(room)s.") % {"room": self.room}
            reported = where if self.room else _("Sorry about that. I have told our staff.")
            return " ".join([reported, _("Their reply will appear here.")])
        if self.topic == "request":
            return _("I have passed that to reception. Their reply will appear here.")
        return _("I have asked our staff to look at this. Their reply will appear here.")


@final_tool
def ask_for_person(situation: Situation, given: Arguments) -> Outcome:
    """Pass the conversation to staff, when the member asks for a person."""
    return found(PersonFact())


CAPABILITY = Capability(
    name="person",
    tool=ask_for_person,
    agents=(SUPERVISOR,),
    did=gettext_lazy("Called for a person"),
    offer=gettext_lazy("pass you to our staff"),
    facts=(PersonFact,),
    chat_only=True,
)
