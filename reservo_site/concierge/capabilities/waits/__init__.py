"""The member's places on the waitlist."""

from collections.abc import Sequence
from typing import Literal, Self

from django.utils.translation import gettext as _, gettext_lazy

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.models import Wait
from reservo_site.bookings.waitlist.places import waits_of
from reservo_site.concierge.capability import BOOKING_AGENT, Capability
from reservo_site.concierge.details import Details
from reservo_site.concierge.facts import Fact, StayRow, found
from reservo_site.concierge.parts import Listing, Part
from reservo_site.concierge.situation import Situation


class WaitsFact(Fact):
    kind: Literal["waits"] = "waits"
    count: int
    waits: list[StayRow]

    @classmethod
    def of(cls, waits: Sequence[Wait]) -> Self:
        return cls(count=len(waits), waits=[StayRow.of(wait.stay) for wait in waits])

    def parts(self) -> list[Part]:
        if not self.waits:
            return [Part(_("You are on no waitlist."), [self])]
        lines = [row.label for row in self.waits]
        return [Listing(_("You are waiting for:"), [self], lines, numbered=self.count > 1)]

    @property
    def has_card(self) -> bool:
        return bool(self.waits)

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
