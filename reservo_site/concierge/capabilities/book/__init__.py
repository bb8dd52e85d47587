"""Booking a room: at a time, at the best time in a window, or as a series."""

from datetime import date, time
from typing import Any, Literal

from django.utils.translation import gettext as _, gettext_lazy
from pydantic import Field

from agents.messages import Json
from agents.tools import Outcome, tool
from reservo_site.bookings import proposals
from reservo_site.bookings.availability import rules
from reservo_site.bookings.availability.series import series_dates
from reservo_site.bookings.guests import valid_addresses
from reservo_site.bookings.models import Proposal, Room, Space
from reservo_site.bookings.refusals import DoesNotFit, RoomTaken, ShortNotice
from reservo_site.bookings.rooms import bookable_rooms, check_seats, find_room, rooms_that_fit, with_seats_for
from reservo_site.common import formats
from reservo_site.concierge.capabilities.booking import own_clash
from reservo_site.concierge.capabilities.extras import counted
from reservo_site.concierge.capabilities.question import QuestionFact
from reservo_site.concierge.capabilities.search import OptionsFact, best_stays
from reservo_site.concierge.changes import MOST_SPELT_OUT, Change, ChangeFact, Replacing, proposal_fact, totals_of
from reservo_site.concierge.details import Details, Meeting, Name, Search, Series
from reservo_site.concierge.facts import Fact, Known, Place, StayRow, found
from reservo_site.concierge.parts import Part
from reservo_site.concierge.refusals import RefusalFact, offering_what_fits, refusals_as_facts
from reservo_site.concierge.situation import Situation


class BookingRequest(Replacing, Search, Series, Meeting):
    whenever: bool = Field(False, description="The member leaves the start to us, so take the best that is free.")
    tier: Name | None = Field(None, description="A plan that the member asked for. Their own is always charged.")


class OwnPlanFact(Fact):
    place = Place.NOTE

    kind: Literal["own_plan"] = "own_plan"
    tier: str

    def sentence(self) -> str:
        return _("Bookings are always charged at your own plan, which is %(tier)s.") % {"tier": self.tier}


class RequestFact(StayRow, Fact):
    """What was asked for that its proposal does not hold, so that a change to the proposal keeps it."""

    place = Place.NOTE

    kind: Literal["request"] = "request"
    known: Known

    def parts(self) -> list[Part]:
        return []


@tool
@refusals_as_facts("book")
def book_room(situation: Situation, given: BookingRequest) -> Outcome:
    """Propose a booking, which only the member can confirm. Pass what they said and leave out the rest:
    they are asked for what is missing. With no room, people or equipment picks the cheapest free one."""
    now, rooms, known = situation.now, _rooms_to_try(given), Details.of("book", given)
    if given.date and not (given.last_date or given.other_dates or given.is_a_series):
        rules.check_day(given.date, space=Space.load(), now=now)
    if given.minutes and not given.end and (given.lacking_to_book or given.is_a_series):
        rules.check_length(given.minutes, Space.load())
    if strangers := valid_addresses(given.guests)[1]:
        return found(QuestionFact.for_addresses(strangers, known))

    if (extras := counted(given.extras, given.people)) is None:
        return found(QuestionFact(missing=[*given.lacking_to_book, "people"], known=known))
    known, options = known.but(extras=extras), []
    if given.minutes and not (given.start or given.is_a_series) and (given.date or given.whenever):
        stays = best_stays(given, with_seats_for(len(given.guests) + 1, rooms or bookable_rooms()), situation)
        options = [OptionsFact.among(stays, known, situation)]
        if given.whenever:
            rooms, start = [stays[0].room], formats.local(stays[0].starts_at)
            given = given.but(room=rooms[0].name, date=start.date(), start=start.time())
    if given.lacking_to_book or given.date is None or given.start is None:
        names = [] if rooms else [room.name for room in bookable_rooms()]
        return found(*options, QuestionFact(missing=given.lacking_to_book, known=known, rooms=names))
    if given.is_a_series and not (given.count or given.until):
        return found(QuestionFact(missing=["count", "duration"], known=known, series=True))

    try:
        proposal, notes = _propose(given, given.date, given.start, rooms, extras, situation)
    except RoomTaken as taken:
        if given.is_a_series or not (clash := own_clash(taken, taken.stay, known, situation)):
            raise
        return found(*clash)
    except ShortNotice as late:
        rest = {slug: quantity for slug, quantity in extras.items() if slug not in late.slugs}
        proposal, _notes = _propose(given, given.date, given.start, rooms, rest, situation)
        late.alternatives = [] if given.is_a_series else proposal.stays[:1]
        return found(RefusalFact.of(late, known.but(extras=rest)))
    if given.tier and given.tier.casefold() != situation.plan.name.casefold():
        notes.append(OwnPlanFact(tier=situation.plan.name))
    if (unseen := known.only("people", "equipment", *Series.model_fields)) != Details():
        notes.append(RequestFact.of(proposal.stay, known=unseen))
    return found(*notes, proposal_fact(proposal, given), proposals=[proposal])


def _propose(
    given: BookingRequest, day: date, start: time, rooms: list[Room], extras: dict[str, int], situation: Situation
) -> tuple[Proposal, list[Fact]]:
    stay = rules.stay_at(room=rooms[0], day=day, start=start, end=given.end, minutes=given.minutes or 0)
    shared: dict[str, Any] = {"member": situation.member, "now": situation.now, "extras": extras}
    shared |= {"title": given.title or "", "guests": given.guests}
    if given.is_a_series:
        days = series_dates(given.rhythm, first=day, count=given.count, until=given.until, skip=given.skip)
        proposal, skipped = proposals.propose_series(
            rooms=rooms, days=days, start=start, minutes=stay.minutes, **shared
        )
        return proposal, [*RefusalFact.of_skipped(skipped)]
    with offering_what_fits(stay, situation, people=given.people, equipment=given.equipment):
        if not given.room:
            return proposals.propose_cheapest(stay=stay, rooms=rooms, **shared), []
        return proposals.propose_booking(stays=[stay], **shared), []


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


def _sentence(once: str, series: str, fact: ChangeFact) -> str:
    later = formats.all_of(map(formats.day, fact.dates[1:]))
    if fact.count > MOST_SPELT_OUT:
        later = _("%(first)s, and so on until %(last)s") % {
            "first": formats.day(fact.dates[1]),
            "last": formats.day(fact.dates[-1]),
        }
    return " ".join([(series if fact.count > 1 else once) % (fact.words | {"later": later}), *fact.meeting])


def _done(fact: ChangeFact) -> str:
    if fact.needs_approval:
        return _sentence(
            _("Requested: %(room)s on %(when)s, for %(price)s."),
            _("Requested: %(room)s on %(when)s, and again on %(later)s: %(count)d dates for %(price)s in all."),
            fact,
        )
    return _sentence(
        _("Booked: %(room)s on %(when)s, for %(price)s."),
        _("Booked: %(room)s on %(when)s, and again on %(later)s: %(count)d dates for %(price)s in all."),
        fact,
    )


def _left_out(offer: Proposal) -> Json:
    return {"extras_left_out": [*map(str, offer.wait.extras_missing_from(offer.extras))]} if offer.wait else {}


CAPABILITY = Change(
    name="book",
    tool=book_room,
    did=gettext_lazy("Prepared a booking"),
    offer=gettext_lazy("book a meeting room"),
    needs=("room", "date", "start", "duration"),
    facts=(*Change.facts, OwnPlanFact, RequestFact),
    proposed=lambda fact: _sentence(
        _("I can book %(room)s on %(when)s, for %(price)s."),
        _("I can book %(room)s on %(when)s, and again on %(later)s: %(count)d dates for %(price)s in all."),
        fact,
    ),
    adds=_left_out,
    done=_done,
    all_proposed=lambda facts: _("I can make %(count)d bookings, %(span)s, for %(price)s in all.") % totals_of(facts),
    all_done=lambda facts: _("I have made %(count)d bookings, %(span)s, for %(price)s in all.") % totals_of(facts),
)
