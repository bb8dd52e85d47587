"""Leaving early, so that the rest of the booking is free for others."""

from django.utils.translation import gettext as _, gettext_lazy

from agents.tools import Outcome, tool
from reservo_site.bookings.actions.release import propose_release
from reservo_site.bookings.refusals import NoBooking
from reservo_site.bookings.rooms import find_room
from reservo_site.common import formats
from reservo_site.concierge.changes import Change, ChangeFact, Replacing, proposal_fact
from reservo_site.concierge.details import Name
from reservo_site.concierge.facts import found
from reservo_site.concierge.refusals import refusals_as_facts
from reservo_site.concierge.situation import Situation


class Leaving(Replacing):
    room: Name | None = None


@tool
@refusals_as_facts("release")
def release_room(situation: Situation, given: Leaving) -> Outcome:
    """Propose ending the booking that is under way, because the member is done. It costs the same."""
    proposal = propose_release(member=situation.member, now=situation.now)
    if given.room and find_room(given.room) != proposal.stay.room:
        raise NoBooking(_("I can't find a booking of yours like that."))
    return found(proposal_fact(proposal, given), proposals=[proposal])


def _words(fact: ChangeFact) -> dict[str, str]:
    return fact.words | {"end": formats.clock(fact.stay.end)}


CAPABILITY = Change(
    name="release",
    tool=release_room,
    did=gettext_lazy("Prepared to free the room"),
    offer=gettext_lazy("free your room if you finish early"),
    proposed=lambda fact: _("I can free %(room)s from %(end)s. The booking still costs %(price)s.") % _words(fact),
    done=lambda fact: _("Thank you. %(room)s is free for others from %(end)s.") % _words(fact),
)
