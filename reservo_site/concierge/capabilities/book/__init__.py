"""Booking a room, once or weekly."""

from datetime import date, datetime, time
from itertools import islice
from typing import Literal

from dateutil.rrule import WEEKLY, rrule
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from agents.tools import Outcome, tool
from reservo_site.bookings import proposals, rules
from reservo_site.bookings.models import Room, Space
from reservo_site.bookings.refusals import DoesNotFit
from reservo_site.bookings.rooms import bookable_rooms, check_seats, find_room, rooms_that_fit
from reservo_site.concierge.capabilities.question import QuestionFact
from reservo_site.concierge.capability import BOOKING_AGENT
from reservo_site.concierge.changes import Change, OutcomeFact, ProposalFact, Replacing, proposal_fact
from reservo_site.concierge.details import Count, Day, Details, Name, Needs
from reservo_site.concierge.facts import Fact, Place, found
from reservo_site.concierge.refusals import RefusalFact, offering_what_fits, refusals_as_facts
from reservo_site.concierge.situation import Situation

MOST_WEEKS = 150


class BookingRequest(Replacing, Needs):
    weekly: bool = False
    weeks: Count | None = Field(None, description="For a weekly series: how many times.")
    until: Day | None = Field(None, description="For a weekly series: the last date, inclusive.")
    skip: list[Day] = Field([], description="For a weekly series: dates to leave out.")
    tier: Name | None = Field(None, description="A plan that the member asked for. Their own is always charged.")


class OwnPlanFact(Fact):
    place = Place.NOTE

    kind: Literal["own_plan"] = "own_plan"
    tier: str

    def sentence(self) -> str:
        return _("Bookings are always charged at your own plan, which is %(tier)s.") % {"tier": self.tier}


@tool
@refusals_as_facts("book")
def book_room(situation: Situation, given: BookingRequest) -> Outcome:
    """Propose a booking, which only the member can confirm. Pass what they said and leave out the rest:
    they are asked for what is missing. With no room, people or equipment picks the cheapest free one."""
    member, now, rooms = situation.member, situation.now, _rooms_to_try(given)
    if given.date:
        rules.check_day(given.date, space=Space.load(), now=now)
    if given.minutes and not given.end:
        rules.check_length(given.minutes, Space.load())
    missing, known = given.lacking_to_book, Details.of("book", given)
    if missing or given.date is None or given.start is None:
        names = [] if rooms else [room.name for room in bookable_rooms()]
        return found(QuestionFact(missing=missing, known=known, rooms=names))
    if given.weekly and not (given.weeks or given.until):
        return found(QuestionFact(missing=["duration"], known=known, series=True))

    stay = rules.stay_at(room=rooms[0], day=given.date, start=given.start, end=given.end, minutes=given.minutes or 0)
    notes: list[Fact] = []
    if given.weeks or given.until:
        proposal, skipped = proposals.propose_series(
            member=member,
            rooms=rooms,
            days=_weekly(given.date, given),
            start=given.start,
            minutes=stay.minutes,
            now=now,
        )
        notes += RefusalFact.of_skipped(skipped)
    elif given.room:
        with offering_what_fits(stay, now=now, people=given.people, equipment=given.equipment):
            proposal = proposals.propose_booking(member=member, stays=[stay], now=now)
    else:
        proposal = proposals.propose_cheapest(member=member, stay=stay, rooms=rooms, now=now)
    if given.tier and given.tier.casefold() != situation.plan.name.casefold():
        notes.append(OwnPlanFact(tier=situation.plan.name))
    return found(*notes, proposal_fact(proposal, given), proposals=[proposal])


def _rooms_to_try(given: BookingRequest) -> list[Room]:
    if given.room:
        room = find_room(given.room)
        check_seats(room=room, people=given.people)
        return [room]
    if not (given.people or given.equipment):
        return []
    if rooms := rooms_that_fit(people=given.people, equipment=given.equipment):
        return rooms
    raise DoesNotFit(_("No room here has the seats and equipment for that. Ask me which rooms there are."))


def _weekly(first: date, given: BookingRequest) -> list[date]:
    until = None if given.weeks else given.until
    rule = rrule(WEEKLY, datetime.combine(first, time.min), count=given.weeks, until=until)
    return [moment.date() for moment in islice(rule, MOST_WEEKS) if moment.date() not in given.skip]


def _proposed(fact: ProposalFact) -> str:
    series = _("I can book %(room)s on %(when)s, and weekly until %(last)s: %(count)d dates for %(price)s in all.")
    return (series if fact.count > 1 else _("I can book %(room)s on %(when)s, for %(price)s.")) % fact.words


def _done(fact: OutcomeFact) -> str:
    series = _("Booked: %(room)s on %(count)d dates, from %(when)s, until %(last)s, for %(price)s.")
    return (series if fact.count > 1 else _("Booked: %(room)s on %(when)s, for %(price)s.")) % fact.words


CAPABILITY = Change(
    name="book",
    tool=book_room,
    agents=(BOOKING_AGENT,),
    did=gettext_lazy("Prepared a booking"),
    offer=gettext_lazy("book you a meeting room, once or weekly"),
    needs=("room", "date", "start", "duration"),
    facts=(*Change.facts, OwnPlanFact),
    proposed=_proposed,
    done=_done,
)
