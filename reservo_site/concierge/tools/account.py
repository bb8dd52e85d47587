"""The member's own bookings and charges."""

from agents.messages import Json
from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.ledger import Statement, next_month, previous_month, statement_for
from reservo_site.bookings.models import Charge
from reservo_site.bookings.queries import own_booking, upcoming_bookings
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats
from reservo_site.concierge.details import Day, Number
from reservo_site.concierge.facts import booking_fields, found, stay_fields, terms_fields
from reservo_site.concierge.situation import Situation
from reservo_site.concierge.tools.refusing import refusals_as_facts

MOST_LISTED = 30


class OneBooking(Arguments):
    booking_id: Number | None = None


class StatementRequest(Arguments):
    date: Day | None = None
    amount_cents: Number | None = None


@tool
def list_bookings(situation: Situation, given: Arguments) -> Outcome:
    """The member's upcoming bookings, soonest first, with their ids."""
    bookings = upcoming_bookings(member=situation.member, now=situation.now)
    rows = [booking_fields(booking) for booking in bookings[:MOST_LISTED]]
    count = len(rows) if len(rows) < MOST_LISTED else bookings.count()
    return found({"kind": "bookings", "count": count, "bookings": rows})


@tool
@refusals_as_facts("fee")
def get_booking(situation: Situation, given: OneBooking) -> Outcome:
    """One of the member's bookings, with its price and its cancellation terms."""
    booking = own_booking(member=situation.member, booking_id=given.booking_id)
    return found({"kind": "booking", **booking_fields(booking), **terms_fields(booking)})


@tool
def get_statement(situation: Situation, given: StatementRequest) -> Outcome:
    """The member's charges for the month of `date` (by default this one). With `amount_cents`, the charges
    of that amount, to explain them."""
    month = given.date or formats.local(situation.now).date()
    statement = statement_for(member=situation.member, month=month)
    if given.amount_cents is None:
        return found(_statement_fact(statement, statement.lines))
    for nearby in [month] if given.date else [month, previous_month(month), next_month(month)]:
        other = statement_for(member=situation.member, month=nearby)
        bookings = {line.booking_id for line in other.lines if line.amount_cents == given.amount_cents}
        if bookings:
            lines = [line for line in other.lines if line.booking_id in bookings]
            return found(_statement_fact(other, lines) | {"match": "lines"})
        if other.total_cents == given.amount_cents:
            return found(_statement_fact(other, other.lines))
    return found(_statement_fact(statement, statement.lines) | {"match": "none"})


def _statement_fact(statement: Statement, lines: list[Charge]) -> Json:
    rows = [
        {
            "charge": line.kind,
            "amount_cents": line.amount_cents,
            **stay_fields(Stay(line.room, line.starts_at, line.ends_at)),
            "price_cents": line.booking.price_cents,
            "fee_percent": line.booking.fee_percent,
        }
        for line in lines[:MOST_LISTED]
    ]
    month, total_cents = statement.month.isoformat(), statement.total_cents
    return {"kind": "statement", "month": month, "total_cents": total_cents, "count": len(lines), "lines": rows}
