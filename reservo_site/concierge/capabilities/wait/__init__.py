"""Joining the waitlist for a slot that is taken."""

from typing import Any

from django.utils.translation import gettext as _, gettext_lazy

from agents.tools import Outcome, tool
from reservo_site.bookings.actions.wait import propose_wait
from reservo_site.bookings.availability import rules
from reservo_site.bookings.guests import valid_addresses
from reservo_site.bookings.refusals import Refusal
from reservo_site.bookings.rooms import bookable_rooms, check_seats, find_room
from reservo_site.concierge.capabilities.booking import own_clash
from reservo_site.concierge.capabilities.extras import counted
from reservo_site.concierge.capabilities.question import QuestionFact
from reservo_site.concierge.changes import Change, OutcomeFact, ProposalFact, Replacing, proposal_fact
from reservo_site.concierge.details import Details, Meeting, Needs
from reservo_site.concierge.facts import found
from reservo_site.concierge.refusals import RefusalFact, refusals_as_facts
from reservo_site.concierge.situation import Situation


class WaitRequest(Replacing, Needs, Meeting):
    pass


@tool
@refusals_as_facts("wait")
def join_waitlist(situation: Situation, given: WaitRequest) -> Outcome:
    """Propose waiting for a room and time that is taken. If it is free, this proposes booking it."""
    known = Details.of("wait", given)
    if not (given.room and given.date and given.start and given.length_minutes):
        missing = given.but(people=None, equipment=[]).lacking_to_book
        names = None if given.room else [room.name for room in bookable_rooms()]
        return found(QuestionFact(missing=missing, known=known, rooms=names))
    if strangers := valid_addresses(given.guests)[1]:
        return found(QuestionFact.for_addresses(strangers, known))
    if (extras := counted(given.extras, given.people)) is None:
        return found(QuestionFact(missing=["people"], known=known))
    room = find_room(given.room)
    check_seats(room=room, people=given.people)
    stay = rules.stay_at(room=room, day=given.date, start=given.start, end=given.end, minutes=given.length_minutes)
    meeting: dict[str, Any] = {"title": given.title or "", "guests": given.guests, "extras": extras}
    try:
        proposal = propose_wait(member=situation.member, stay=stay, now=situation.now, **meeting)
    except Refusal as refusal:
        return found(*own_clash(refusal, stay, known, situation) or [RefusalFact.of(refusal, known)])
    return found(proposal_fact(proposal, given), proposals=[proposal])


def _proposed(fact: ProposalFact) -> str:
    text = _(
        "I can put you on the waitlist for %(room)s on %(when)s. If it comes free you get an offer, now at %(price)s."
    )
    return " ".join([text % fact.words, *fact.meeting])


def _done(fact: OutcomeFact) -> str:
    return _("You are on the waitlist for %(room)s on %(when)s. I will tell you here and by mail.") % fact.words


CAPABILITY = Change(
    name="wait",
    tool=join_waitlist,
    did=gettext_lazy("Prepared a place on the waitlist"),
    offer=gettext_lazy("put you on a room's waitlist"),
    needs=("room", "date", "start", "duration"),
    proposed=_proposed,
    done=_done,
)
