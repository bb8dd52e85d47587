"""Cancelling bookings."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.tools import Outcome, tool
from reservo_site.bookings import proposals
from reservo_site.bookings.queries import own_booking
from reservo_site.bookings.refusals import Refusal
from reservo_site.concierge.capability import BOOKING_AGENT
from reservo_site.concierge.changes import Change, OutcomeFact, ProposalFact, Replacing, proposal_fact
from reservo_site.concierge.details import BookingIds, Details
from reservo_site.concierge.facts import Fact, found
from reservo_site.concierge.refusals import RefusalFact
from reservo_site.concierge.situation import Situation


class CancelRequest(Replacing):
    booking_ids: BookingIds = []


@tool
def cancel_booking(situation: Situation, given: CancelRequest) -> Outcome:
    """Propose cancelling whole bookings of the member's, by their ids from list_bookings. Each shows its fee."""
    facts: list[Fact] = []
    made = []
    for booking_id in dict.fromkeys(given.booking_ids or [0]):
        try:
            booking = own_booking(member=situation.member, booking_id=booking_id)
            made.append(proposals.propose_cancellation(booking=booking, now=situation.now))
            facts.append(proposal_fact(made[-1], given))
        except Refusal as refusal:
            facts.append(RefusalFact.of(refusal, Details.of("cancel", given).but(booking_ids=[])))
    return found(*facts, proposals=made)


def _proposed(fact: ProposalFact) -> str:
    late = _("I can cancel %(room)s on %(when)s. This close to the start, the fee is %(fee)s.")
    return (late if fact.fee_cents else _("I can cancel %(room)s on %(when)s, at no charge.")) % fact.words


def _done(fact: OutcomeFact) -> str:
    late = _("Cancelled: %(room)s on %(when)s. The fee is %(fee)s.")
    return (late if fact.fee_cents else _("Cancelled at no charge: %(room)s on %(when)s.")) % fact.words


CAPABILITY = Change(
    name="cancel",
    tool=cancel_booking,
    agents=(BOOKING_AGENT,),
    did=gettext_lazy("Prepared a cancellation"),
    offer=gettext_lazy("cancel your own room bookings"),
    proposed=_proposed,
    done=_done,
)
