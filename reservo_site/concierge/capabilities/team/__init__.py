"""What the member's company has booked, which only its managers may see."""

from typing import Literal

from django.utils.translation import gettext as _, gettext_lazy, ngettext

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.queries import company_bookings
from reservo_site.concierge.capability import BOOKING_AGENT, Capability
from reservo_site.concierge.facts import Fact, StayRow, and_more, found, noting_approval
from reservo_site.concierge.parts import Listing, Part
from reservo_site.concierge.refusals import refusals_as_facts
from reservo_site.concierge.situation import Situation

MOST_LISTED = 30


class ColleagueRow(StayRow):
    member: str
    awaits_approval: bool | None = None


class TeamFact(Fact):
    kind: Literal["team"] = "team"
    count: int
    bookings: list[ColleagueRow]

    def parts(self) -> list[Part]:
        if not self.count:
            return [Part(_("Your company has no upcoming bookings."), [self])]
        heading = ngettext(
            "Your company has %(count)d upcoming booking:", "Your company has %(count)d upcoming bookings:", self.count
        )
        lines = [noting_approval(f"{row.label} ({row.member})", row.awaits_approval) for row in self.bookings]
        return [Listing(heading % {"count": self.count}, [self], lines, footer=and_more(self.count - len(lines)))]


@tool
@refusals_as_facts("team")
def list_company_bookings(situation: Situation, given: Arguments) -> Outcome:
    """The upcoming bookings of the member's company, with who made each."""
    bookings = company_bookings(member=situation.member, now=situation.now)
    rows = [
        ColleagueRow.of(
            one.stay,
            member=one.member.get_full_name() or one.member.username,
            awaits_approval=one.awaits_approval or None,
        )
        for one in bookings[:MOST_LISTED]
    ]
    return found(TeamFact(count=bookings.count(), bookings=rows))


CAPABILITY = Capability(
    name="team",
    tool=list_company_bookings,
    agents=(BOOKING_AGENT,),
    did=gettext_lazy("Listed the company's bookings"),
    facts=(TeamFact,),
)
