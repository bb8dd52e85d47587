"""Giving up a place on the waitlist."""

from django.utils.translation import gettext as _, gettext_lazy

from agents.tools import Outcome, tool
from reservo_site.bookings.actions.leave_wait import propose_leaving
from reservo_site.bookings.waitlist.places import waits_of
from reservo_site.concierge.capabilities.question import QuestionFact
from reservo_site.concierge.capabilities.waits import WaitsFact
from reservo_site.concierge.changes import Change, Replacing, proposal_fact
from reservo_site.concierge.details import Details, When
from reservo_site.concierge.facts import StayRow, found
from reservo_site.concierge.situation import Situation


class WhichWait(Replacing, When):
    several: bool = False


@tool
def leave_waitlist(situation: Situation, given: WhichWait) -> Outcome:
    """Propose leaving the waitlist. Room, date and start say which place; `several` means all that fit them."""
    waits, said = waits_of(member=situation.member, now=situation.now), given.as_json("room", "date", "start")
    fitting = [wait for wait in waits if said.items() <= StayRow.of(wait.stay).over(Details()).as_json().items()]
    if not fitting:
        return found(WaitsFact.of(waits))
    if fitting[1:] and not given.several:
        return found(WaitsFact.of(fitting), QuestionFact(missing=["booking"], known=Details.of("leave_wait", given)))
    made = [propose_leaving(wait=wait, now=situation.now) for wait in fitting]
    return found(*(proposal_fact(proposal, given) for proposal in made), proposals=made)


CAPABILITY = Change(
    name="leave_wait",
    tool=leave_waitlist,
    did=gettext_lazy("Prepared to leave the waitlist"),
    offer=gettext_lazy("take you off a waitlist"),
    proposed=lambda fact: _("I can take you off the waitlist for %(room)s on %(when)s.") % fact.words,
    done=lambda fact: _("You are off the waitlist for %(room)s on %(when)s.") % fact.words,
)
