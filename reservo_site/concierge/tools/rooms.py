"""Rooms, prices and free hours."""

from datetime import timedelta

from agents.messages import Json
from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings import rules
from reservo_site.bookings.availability import as_clock_times, free_gaps
from reservo_site.bookings.deadline import free_until
from reservo_site.bookings.models import Room, Space
from reservo_site.bookings.pricing import find_plan, quote_room
from reservo_site.bookings.rooms import find_room, rooms_that_fit
from reservo_site.bookings.schedule import Schedule
from reservo_site.bookings.stays import instant
from reservo_site.common import formats
from reservo_site.concierge.details import Count, Name, Needs, Option
from reservo_site.concierge.facts import found, question_fact
from reservo_site.concierge.situation import Situation
from reservo_site.concierge.tools.refusing import as_known, refusals_as_facts


class RoomSearch(Arguments):
    room: Name | None = None
    people: Count | None = None
    equipment: list[Name] = []


class QuoteRequest(Option, Needs):
    pass


def _rooms_meant(given: RoomSearch | Needs) -> list[Room]:
    return [find_room(given.room)] if given.room else rooms_that_fit(people=given.people, equipment=given.equipment)


def _rooms_fact(rooms: list[Room], given: RoomSearch | Needs) -> Json:
    rows = [
        {
            "name": room.name,
            "seats": room.seats,
            "equipment": [str(item) for item in room.equipment.all()],
            "rate_cents": room.rate_cents,
        }
        for room in rooms
    ]
    return {"kind": "rooms", "names": [room.name for room in rooms], "rooms": rows, "known": as_known("rooms", given)}


@tool
@refusals_as_facts("rooms")
def list_rooms(situation: Situation, given: RoomSearch) -> Outcome:
    """List the rooms with seats, equipment and full hourly rate: all, one, or those that fit a need."""
    return found(_rooms_fact(_rooms_meant(given), given))


@tool
@refusals_as_facts("quote")
def get_quote(situation: Situation, given: QuoteRequest) -> Outcome:
    """Price a room for a length; one hour if none is given. With no room, price all that fit."""
    space, minutes = Space.load(), given.length_minutes
    if minutes is not None:
        rules.check_length(minutes, space)
    plan = find_plan(given.tier) if given.tier else situation.plan
    if not (rooms := _rooms_meant(given)):
        return found(_rooms_fact([], given))
    shared: Json = {"fee_percent": space.fee_percent, "known": as_known("quote", given)}
    if given.date and given.start:
        deadline = free_until(
            starts_at=instant(given.date, given.start), notice_minutes=space.free_cancellation_minutes
        )
        shared["free_until"] = formats.local(deadline).isoformat()
    quotes = [quote_room(room=room, plan=plan, minutes=minutes or 60) for room in rooms]
    return found(
        *(
            {
                "kind": "quote",
                "room": q.room.name,
                "tier": plan.name,
                "minutes": q.minutes,
                "price_cents": q.price_cents,
            }
            | shared
            for q in quotes
        )
    )


@tool
@refusals_as_facts("availability")
def check_availability(situation: Situation, given: Needs) -> Outcome:
    """A day's free hours for one room, or for all that fit. With a start, also whether that time is free."""
    rooms, known = _rooms_meant(given), as_known("availability", given)
    if not rooms:
        return found(_rooms_fact([], given))
    if given.date is None:
        return found(question_fact(["date"], known))
    day, space, schedule = given.date, Space.load(), Schedule.load()
    rules.check_day(day, space=space, now=situation.now)
    open_spans = schedule.open_spans(day, day)
    facts = []
    for room in rooms:
        gaps = free_gaps(room=room, day=day, now=situation.now, schedule=schedule)
        fact: Json = {"kind": "availability", "room": room.name, "date": day.isoformat(), "known": known}
        fact["free"], fact["open"] = ([list(pair) for pair in as_clock_times(spans)] for spans in (gaps, open_spans))
        if not open_spans:
            fact["closed"] = schedule.describe_day(day)
        elif given.start:
            starts_at = instant(day, given.start)
            ends_at = starts_at + timedelta(minutes=given.length_minutes or space.shortest_minutes)
            fact["is_free_then"] = any(start <= starts_at and ends_at <= end for start, end in gaps)
            fact["asked"] = [formats.clock(starts_at), *([formats.clock(ends_at)] if given.length_minutes else [])]
        facts.append(fact)
    return found(*facts)
