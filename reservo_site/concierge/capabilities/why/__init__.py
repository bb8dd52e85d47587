"""The arithmetic behind the quote or the booking at hand."""

from typing import Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.tools import Outcome, tool
from reservo_site.bookings.models import Plan, Room
from reservo_site.bookings.pricing import find_plan, quote_room
from reservo_site.bookings.rooms import find_room
from reservo_site.common import formats
from reservo_site.concierge.capabilities.booking import BookingFact, OneBooking, booking_meant
from reservo_site.concierge.capabilities.quote import get_quote
from reservo_site.concierge.capability import PRICING_AGENT, Capability, facts_in
from reservo_site.concierge.details import Count, Name
from reservo_site.concierge.facts import Fact, Place, found
from reservo_site.concierge.refusals import refusals_as_facts
from reservo_site.concierge.situation import Situation


class Priced(OneBooking):
    room: Name | None = None
    minutes: Count | None = None
    tier: Name | None = None


class ArithmeticFact(Fact):
    place = Place.NOTE

    kind: Literal["arithmetic"] = "arithmetic"
    minutes: int
    rate_cents: int
    tier: str
    discount_percent: int
    price_cents: int
    was_agreed: bool = False  # The booking keeps an earlier price.

    def sentence(self) -> str:
        amounts = {"rate": formats.money(self.rate_cents), "price": formats.money(self.price_cents)}
        text = _("%(length)s at %(rate)s an hour comes to %(price)s.")
        if self.discount_percent:
            text = _(
                "%(length)s at %(rate)s an hour, less %(discount_percent)d%% for the %(tier)s plan, comes to %(price)s."
            )
        text %= dict(self) | amounts | {"length": formats.length(self.minutes)}
        return " ".join([text, _("Your booking keeps the price that it was made at.")]) if self.was_agreed else text


def _arithmetic(room: Room, plan: Plan, minutes: int, paid: int | None = None) -> ArithmeticFact:
    price_cents = quote_room(room=room, plan=plan, minutes=minutes).price_cents
    return ArithmeticFact(
        minutes=minutes,
        rate_cents=room.rate_cents,
        tier=plan.name,
        discount_percent=plan.discount_percent,
        price_cents=price_cents,
        was_agreed=paid not in (None, price_cents),
    )


@tool
@refusals_as_facts("why")
def explain_price(situation: Situation, given: Priced) -> Outcome:
    """How a price is worked out: that of one of the member's bookings, or of a room for a length."""
    if given.room and not (given.booking_ids or given.booking_id):
        quote = get_quote.call(situation, given.model_dump(include={"room", "minutes", "tier"}))
        plan = find_plan(given.tier) if given.tier else situation.plan
        return found(*facts_in([quote.content]), _arithmetic(find_room(given.room), plan, given.minutes or 60))
    booking = booking_meant(given, situation)
    arithmetic = _arithmetic(booking.room, situation.plan, booking.stay.minutes, booking.price_cents)
    return found(BookingFact.of_booking(booking), arithmetic)


CAPABILITY = Capability(
    name="why",
    tool=explain_price,
    agents=(PRICING_AGENT,),
    did=gettext_lazy("Explained a price"),
    facts=(ArithmeticFact,),
    follows_up=True,
)
