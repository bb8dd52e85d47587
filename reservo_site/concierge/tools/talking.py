"""What any agent can say instead of an answer. As tools, these become facts too."""

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agents.tools import Arguments, Outcome, final_tool
from reservo_site.bookings.queries import upcoming_bookings
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.concierge.details import Details, Missing
from reservo_site.concierge.facts import booking_fields, found, question_fact, unanswered_fact
from reservo_site.concierge.situation import Situation

MOST_CHOICES = 10


class Question(Arguments):
    missing: list[Missing] = []
    known: Details = Field(Details(), description="What is known so far. For `booking`, the candidates' ids.")
    readings: SkipJsonSchema[list[Details]] = Field([], max_length=2)  # Two ways to read the message.


class Part(Arguments):
    part: str = Field(description="The member's own words for the part that cannot be answered.")


@final_tool
def ask_member(situation: Situation, given: Question) -> Outcome:
    """Ask the member for what is missing or unclear, instead of guessing. The app words the question."""
    fact = question_fact(dict.fromkeys(given.missing), given.known.as_json())
    if given.readings:
        fact["readings"] = [reading.as_json() for reading in given.readings]
    if "room" in given.missing:
        fact["rooms"] = [room.name for room in bookable_rooms()]
    if "booking" in given.missing:
        bookings = upcoming_bookings(member=situation.member, now=situation.now)
        if given.known.booking_ids:
            bookings = bookings.filter(pk__in=given.known.booking_ids)
        fact["bookings"] = [booking_fields(booking) for booking in bookings[:MOST_CHOICES]]
    return found(fact)


@final_tool
def cannot_answer(situation: Situation, given: Part) -> Outcome:
    """Say that the request, or a part of it, is outside this assistant's job."""
    return found(unanswered_fact(given.part, "outside"))


@final_tool
def ask_for_person(situation: Situation, given: Arguments) -> Outcome:
    """Pass the conversation to staff, when the member asks for a person."""
    return found({"kind": "person"})
