"""The opposite of the conversation's last change, under the ordinary rules and fees."""

from typing import Literal

from django.utils.translation import gettext as _, gettext_lazy

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.action import action_of, turn_of
from reservo_site.bookings.availability.supposing import supposing
from reservo_site.bookings.models import Proposal
from reservo_site.bookings.pricing import LateCost
from reservo_site.bookings.refusals import NothingToUndo, Refusal
from reservo_site.concierge.capability import BOOKING_AGENT, Capability
from reservo_site.concierge.changes import proposal_fact
from reservo_site.concierge.details import Details
from reservo_site.concierge.facts import Fact, Place, found
from reservo_site.concierge.refusals import RefusalFact
from reservo_site.concierge.situation import Situation


class FeeStaysFact(Fact):
    place = Place.NOTE

    kind: Literal["fee_stays"] = "fee_stays"
    fee_cents: int
    lost_minutes: int

    def sentence(self) -> str:
        text = _("Cancelling late cost %(fee)s, and booking again does not give that back.")
        return text % {"fee": LateCost(self.fee_cents, self.lost_minutes)}


@tool
def undo_last_change(situation: Situation, given: Arguments) -> Outcome:
    """Propose the opposite of what the member last confirmed in this conversation."""
    made, changes = list[Proposal](), situation.last_confirmed()
    try:
        for done in sorted(changes, key=lambda done: -turn_of(done.action)):  # The last first.
            with supposing(made):
                made += action_of(done).opposite(situation.now)
        if not made:
            raise NothingToUndo(_("Nothing has been changed in this conversation, so there is nothing to undo."))
    except Refusal as refusal:
        return found(RefusalFact.of(refusal, Details()))
    cost = LateCost(sum(done.fee_cents for done in changes), sum(done.lost_minutes for done in changes))
    return found(*[FeeStaysFact(**vars(cost))] * bool(cost), *map(proposal_fact, made), proposals=made)


CAPABILITY = Capability(
    name="undo",
    tool=undo_last_change,
    agents=(BOOKING_AGENT,),
    did=gettext_lazy("Prepared to undo a change"),
    offer=gettext_lazy("undo your last change"),
    facts=(FeeStaysFact,),
    chat_only=True,
)
