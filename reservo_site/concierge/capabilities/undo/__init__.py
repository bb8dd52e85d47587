"""The opposite of the conversation's last change, under the ordinary rules and fees."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.models import Proposal
from reservo_site.bookings.proposals import turn_of
from reservo_site.bookings.refusals import NothingToUndo, Refusal
from reservo_site.bookings.supposing import supposing
from reservo_site.bookings.undoing import propose_opposite
from reservo_site.concierge.capability import BOOKING_AGENT, Capability
from reservo_site.concierge.changes import proposal_fact
from reservo_site.concierge.details import Details
from reservo_site.concierge.facts import found
from reservo_site.concierge.refusals import RefusalFact
from reservo_site.concierge.situation import Situation


@tool
def undo_last_change(situation: Situation, given: Arguments) -> Outcome:
    """Propose the opposite of what the member last confirmed in this conversation."""
    made: list[Proposal] = []
    try:
        for done in sorted(situation.last_confirmed(), key=lambda done: -turn_of(done.action)):  # The last first.
            with supposing(made):
                made += propose_opposite(done, now=situation.now)
        if not made:
            raise NothingToUndo(_("Nothing has been changed in this conversation, so there is nothing to undo."))
    except Refusal as refusal:
        return found(RefusalFact.of(refusal, Details()))
    return found(*map(proposal_fact, made), proposals=made)


CAPABILITY = Capability(
    name="undo",
    tool=undo_last_change,
    agents=(BOOKING_AGENT,),
    did=gettext_lazy("Prepared to undo a change"),
    offer=gettext_lazy("undo your last change"),
    chat_only=True,
)
