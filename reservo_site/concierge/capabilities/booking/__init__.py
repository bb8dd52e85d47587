"""One of the member's bookings, with its price and terms. A question about its fee starts here."""

from typing import Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.queries import own_booking
from reservo_site.common import formats
from reservo_site.concierge.capability import BOOKING_AGENT, Capability
from reservo_site.concierge.details import Details, Number
from reservo_site.concierge.facts import BookingRow, Fact, Moment, found
from reservo_site.concierge.refusals import refusals_as_facts
from reservo_site.concierge.situation import Situation


class OneBooking(Arguments):
    booking_id: Number | None = None


class BookingFact(BookingRow, Fact):
    kind: Literal["booking"] = "booking"
    free_until: Moment
    fee_percent: int

    def sentence(self) -> str:
        values = {"room": self.room, "when": self.when, "price": formats.money(self.price_cents)}
        return _("Your booking of %(room)s on %(when)s costs %(price)s.") % values

    @property
    def focus(self) -> list[Details]:
        return [self.details]


@tool
@refusals_as_facts("booking")
def get_booking(situation: Situation, given: OneBooking) -> Outcome:
    """One of the member's bookings, with its price and its cancellation terms."""
    booking = own_booking(member=situation.member, booking_id=given.booking_id)
    return found(BookingFact.of_booking(booking, free_until=booking.free_until, fee_percent=booking.fee_percent))


CAPABILITY = Capability(
    name="booking",
    tool=get_booking,
    agents=(BOOKING_AGENT,),
    did=gettext_lazy("Looked up a booking"),
    facts=(BookingFact,),
)
