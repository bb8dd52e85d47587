"""The member's places on the waitlist."""

from collections.abc import Sequence
from typing import Literal, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.models import Wait
from reservo_site.bookings.waiting import waits_of
from reservo_site.concierge.capability import BOOKING_AGENT, Capability
from reservo_site.concierge.details import Details
from reservo_site.concierge.facts import Fact, StayRow, bullets, found
from reservo_site.concierge.situation import Situation


class WaitsFact(Fact):
    kind: Literal["waits"] = "waits"
    count: int
    waits: list[StayRow]

    @classmethod
    def of(cls, waits: Sequence[Wait]) -> Self:
        return cls(count=len(waits), waits=[StayRow.of(wait.stay) for wait in waits])

    def sentence(self) -> str:
        if not self.waits:
            return _("You are on no waitlist.")
        return bullets(_("You are waiting for:"), (row.label for row in self.waits))

    @property
    def focus(self) -> list[Details]:
        return [row.over(Details(action="waits")) for row in self.waits]


@tool
def list_waits(situation: Situation, given: Arguments) -> Outcome:
    """The rooms and times for which the member is on the waitlist."""
    return found(WaitsFact.of(waits_of(member=situation.member, now=situation.now)))


CAPABILITY = Capability(
    name="waits",
    tool=list_waits,
    agents=(BOOKING_AGENT,),
    did=gettext_lazy("Listed the waitlist places"),
    facts=(WaitsFact,),
)
