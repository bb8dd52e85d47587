"""The arithmetic behind the quote or the booking at hand."""

from typing import Any, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.tools import Outcome, tool
from reservo_site.bookings.prices import Line
from reservo_site.common import formats
from reservo_site.concierge.capabilities.booking import BookingFact, OneBooking, booking_meant
from reservo_site.concierge.capabilities.quote import QuoteFact, QuoteRequest, get_quote
from reservo_site.concierge.capability import PRICING_AGENT, Capability, facts_in
from reservo_site.concierge.facts import Fact, Place, bullets, found, of_kind
from reservo_site.concierge.refusals import refusals_as_facts
from reservo_site.concierge.situation import Situation


class Priced(OneBooking, QuoteRequest):
    pass


class ArithmeticFact(Fact):
    place = Place.NOTE

    kind: Literal["arithmetic"] = "arithmetic"
    room: str
    breakdown: list[dict[str, Any]]

    @property
    def lines(self) -> list[Line]:
        return [Line(**one) for one in self.breakdown]

    @property
    def has_card(self) -> bool:
        return bool(self.breakdown)

    def sentence(self) -> str:
        lines = (f"{line.label}: {formats.money(line.amount_cents)}" for line in self.lines)
        return bullets(_("How the price of %(room)s adds up:") % {"room": self.room}, lines)


@tool
@refusals_as_facts("why")
def explain_price(situation: Situation, given: Priced) -> Outcome:
    """How a price is worked out: that of one of the member's bookings, or of the quote with these details."""
    if given.room and not (given.booking_ids or given.booking_id):
        facts = facts_in([get_quote.call(situation, given.as_json(*QuoteRequest.model_fields)).content])
        return found(*facts, *(ArithmeticFact(room=q.room, breakdown=q.breakdown) for q in of_kind(facts, QuoteFact)))
    booking = booking_meant(given, situation)
    return found(
        BookingFact.of_booking(booking), ArithmeticFact(room=booking.room.name, breakdown=booking.price.breakdown)
    )


CAPABILITY = Capability(
    name="why",
    tool=explain_price,
    agents=(PRICING_AGENT,),
    did=gettext_lazy("Explained a price"),
    facts=(ArithmeticFact,),
    follows_up=True,
)
