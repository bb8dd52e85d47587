"""Booking, moving and cancelling. Each returns a proposal as a value; none writes anything."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import groupby

from django.utils.translation import gettext as _
from pydantic import Field

from agents.messages import Json
from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings import proposals, rules
from reservo_site.bookings.availability import find_alternatives
from reservo_site.bookings.models import Booking, Proposal, Room, Space
from reservo_site.bookings.queries import own_booking
from reservo_site.bookings.refusals import DoesNotFit, Refusal, RoomTaken
from reservo_site.bookings.rooms import bookable_rooms, check_seats, find_room, rooms_that_fit
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats
from reservo_site.concierge.details import Count, Day, Name, Needs, Number, When
from reservo_site.concierge.facts import found, proposal_fact, question_fact, refusal_fact
from reservo_site.concierge.situation import Situation
from reservo_site.concierge.tools.refusing import as_known, refusals_as_facts

MOST_WEEKS = 150
REPLACES = "The id of the pending proposal that this changes."
REPLACES_ALL = "Whether this takes the place of all the pending proposals."


class BookingRequest(Needs):
    weekly: bool = False
    weeks: Count | None = Field(None, description="For a weekly series: how many times.")
    until: Day | None = Field(None, description="For a weekly series: the last date, inclusive.")
    skip: list[Day] = Field([], description="For a weekly series: dates to leave out.")
    replaces_all: bool = Field(False, description=REPLACES_ALL)
    tier: Name | None = Field(None, description="A plan that the member asked for. Their own is always charged.")
    replaces: Number | None = Field(None, description=REPLACES)


class MoveRequest(When):
    booking_id: Number | None = None
    people: Count | None = None
    replaces: Number | None = Field(None, description=REPLACES)


class CancelRequest(Arguments):
    booking_ids: list[Number] = Field([], max_length=60)
    replaces_all: bool = Field(False, description=REPLACES_ALL)


@tool
@refusals_as_facts("book")
def book_room(situation: Situation, given: BookingRequest) -> Outcome:
    """Propose a booking, which only the member can confirm. Pass what they said and leave out the rest:
    they are asked for what is missing. With no room, people or equipment picks the cheapest free one."""
    member, now = situation.member, situation.now
    rooms = _rooms_to_try(given)
    if given.date:
        rules.check_day(given.date, space=Space.load(), now=now)
    if given.minutes and not given.end:
        rules.check_length(given.minutes, Space.load())
    missing, known = given.lacking_to_book, as_known("book", given)
    if missing or given.date is None or given.start is None:
        return found(question_fact(missing, known, rooms=[] if rooms else [room.name for room in bookable_rooms()]))

    stay = rules.stay_at(room=rooms[0], day=given.date, start=given.start, end=given.end, minutes=given.minutes or 0)
    if given.weekly and not (given.weeks or given.until):
        return found(question_fact(["duration"], known, series=True))
    if given.weeks or given.until:
        weeks = given.weeks or ((given.until or given.date) - given.date).days // 7 + 1
        days = [given.date + timedelta(weeks=week) for week in range(min(weeks, MOST_WEEKS))]
        days = [day for day in days if day not in given.skip]
        proposal, skipped = proposals.propose_series(
            member=member, rooms=rooms, days=days, start=given.start, minutes=stay.minutes, now=now
        )
        return _proposed(proposal, given, *_skipped_facts(skipped), *_own_plan(situation, given))
    if given.room:
        with _offering_what_fits(stay, situation, people=given.people, equipment=given.equipment):
            proposal = proposals.propose_booking(member=member, stays=[stay], now=now)
    else:
        proposal = proposals.propose_cheapest(member=member, stay=stay, rooms=rooms, now=now)
    return _proposed(proposal, given, *_own_plan(situation, given))


@tool
@refusals_as_facts("move")
def move_booking(situation: Situation, given: MoveRequest) -> Outcome:
    """Propose moving, lengthening or shortening one of the member's bookings. What is left out stays as it is."""
    booking = own_booking(member=situation.member, booking_id=given.booking_id)
    old = booking.stay
    room = find_room(given.room) if given.room else old.room
    if not given.room and given.people and given.people > room.seats:
        room = next(iter(rooms_that_fit(people=given.people)), room)
    check_seats(room=room, people=given.people)
    if room == old.room and not given.as_json("date", "start", "end", "minutes"):
        return found(question_fact(["date", "start"], as_known("move", given)))
    stay = rules.stay_at(
        room=room,
        day=given.date or old.day,
        start=given.start or formats.local(old.starts_at).time(),
        end=given.end,
        minutes=given.minutes or old.minutes,
    )
    with _offering_what_fits(stay, situation, people=given.people, moving=booking):
        return _proposed(proposals.propose_move(booking=booking, stay=stay, now=situation.now), given)


@tool
def cancel_booking(situation: Situation, given: CancelRequest) -> Outcome:
    """Propose cancelling bookings of the member's, by their ids from list_bookings. Each proposal shows its fee."""
    facts, made = [], []
    for booking_id in dict.fromkeys(given.booking_ids or [0]):
        try:
            booking = own_booking(member=situation.member, booking_id=booking_id)
            made.append(proposals.propose_cancellation(booking=booking, now=situation.now))
            facts.append(proposal_fact(made[-1]) | _replacing(given))
        except Refusal as refusal:
            facts.append(refusal_fact(refusal, {"action": "cancel", **_replacing(given)}))
    return found(*facts, proposals=made)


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


@contextmanager
def _offering_what_fits(
    stay: Stay,
    situation: Situation,
    *,
    people: int | None,
    equipment: Sequence[str] = (),
    moving: Booking | None = None,
) -> Iterator[None]:
    """If the room is taken, the alternatives leave out the rooms that would not do."""
    try:
        yield
    except RoomTaken as taken:
        if taken.alternatives and (people or equipment):
            rooms = rooms_that_fit(people=people, equipment=equipment)
            taken.alternatives = find_alternatives(stay, now=situation.now, rooms=rooms, ignoring=moving)
        raise


def _replacing(given: Arguments) -> Json:
    return given.model_dump(include={"replaces", "replaces_all"}, exclude_defaults=True)


def _proposed(proposal: Proposal, given: Arguments, *notes: Json) -> Outcome:
    return found(*notes, proposal_fact(proposal) | _replacing(given), proposals=[proposal])


def _own_plan(situation: Situation, given: BookingRequest) -> list[Json]:
    other = given.tier and given.tier.casefold() != situation.plan.name.casefold()
    return [{"kind": "own_plan", "tier": situation.plan.name}] if other else []


def _skipped_facts(skipped: list[proposals.Skipped]) -> list[Json]:
    """One refusal a date, but one for all that lie too far ahead."""
    facts = []
    for _message, group in groupby(skipped, lambda entry: entry.refusal.message):
        entries = list(group)
        fact = refusal_fact(entries[0].refusal) | {"dates": [entry.day.isoformat() for entry in entries]}
        facts.append({**fact, "alternatives": []})
    return facts
