"""The arithmetic behind the quote or the booking at hand."""

from typing import Any, Literal

from django.utils.translation import gettext as _, gettext_lazy

from agents.tools import Outcome, tool
from reservo_site.bookings.models import Line, Proposal
from reservo_site.common import formats
from reservo_site.concierge.capabilities.booking import BookingFact, OneBooking, booking_meant
from reservo_site.concierge.capabilities.quote import QuoteFact, QuoteRequest, get_quote
from reservo_site.concierge.capability import PRICING_AGENT, Capability, facts_in
from reservo_site.concierge.facts import Fact, Place, found, of_kind
from reservo_site.concierge.parts import Listing, Part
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

    def parts(self) -> list[Part]:
        lines = [f"{line.label}: {formats.money(line.amount_cents)}" for line in self.lines]
        return [Listing(_("How the price of %(room)s adds up:") % {"room": self.room}, [self], lines)]


def price_meant(given: Priced, situation: Situation) -> list[Fact]:
    if given.room and not given.booking_ids:
        return facts_in([get_quote.call(situation, given.as_json(*QuoteRequest.model_fields)).content])
    return [BookingFact.at(situation.now, booking_meant(given, situation))]


def _proposed(given: Priced, situation: Situation) -> list[Proposal]:
    """The pending changes and series that are meant, which no quote prices as they are."""
    priced = [one for one in situation.standing if one.action in ("move", "edit") or one.count > 1]
    priced = [one for one in priced if not given.booking_ids or one.booking_id in given.booking_ids]
    return [one for one in priced if given.room in (None, one.stay.room.name)]


@tool
@refusals_as_facts("why")
def explain_price(situation: Situation, given: Priced) -> Outcome:
    """How a price is worked out: that of one of the member's bookings, or of the quote with these details."""
    if proposed := _proposed(given, situation):
        dearest = max(proposed, key=lambda proposal: proposal.price_cents)
        when = dearest.stay if proposed[1:] else dearest.room
        return found(ArithmeticFact(room=str(when), breakdown=dearest.breakdown))
    facts = price_meant(given, situation)
    sums = [(quote.room, quote.breakdown) for quote in of_kind(facts, QuoteFact)]
    sums += [(one.room, booking_meant(given, situation).price.breakdown) for one in of_kind(facts, BookingFact)]
    return found(*facts, *(ArithmeticFact(room=room, breakdown=lines) for room, lines in sums))


CAPABILITY = Capability(
    name="why",
    tool=explain_price,
    agents=(PRICING_AGENT,),
    did=gettext_lazy("Explained a price"),
    facts=(ArithmeticFact,),
    follows_up=True,
)
