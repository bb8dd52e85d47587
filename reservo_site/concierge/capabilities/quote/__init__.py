"""The price of a room for a length, and comparisons of several."""

from collections.abc import Sequence
from typing import Literal, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.tools import Outcome, tool
from reservo_site.bookings import rules
from reservo_site.bookings.deadline import free_until
from reservo_site.bookings.models import Space
from reservo_site.bookings.pricing import find_plan, quote_room
from reservo_site.bookings.stays import instant
from reservo_site.common import formats
from reservo_site.concierge.capabilities.rooms import RoomsFact, rooms_meant
from reservo_site.concierge.capability import BOOKING_AGENT, PRICING_AGENT, Capability
from reservo_site.concierge.details import Details, Needs, Option
from reservo_site.concierge.facts import Fact, Known, Moment, Part, bullets, found
from reservo_site.concierge.refusals import refusals_as_facts
from reservo_site.concierge.situation import Situation


class QuoteRequest(Option, Needs):
    pass


class QuoteFact(Fact):
    kind: Literal["quote"] = "quote"
    room: str
    tier: str
    minutes: int
    price_cents: int
    fee_percent: int
    free_until: Moment | None = None
    known: Known

    @classmethod
    def describe(cls, facts: Sequence[Self]) -> list[Part]:
        def words(fact: Self) -> dict[str, str]:
            length, price = formats.length(fact.minutes), formats.money(fact.price_cents)
            return {"room": fact.room, "tier": fact.tier, "length": length, "price": price}

        if len(facts) == 1:
            return [Part(_("%(room)s for %(length)s on the %(tier)s plan costs %(price)s.") % words(facts[0]), facts)]
        lines = [
            _("%(room)s, %(length)s, %(tier)s plan: %(price)s") % words(fact)
            + (f" ({_('the cheapest')})" if fact is cheapest_of(facts) else "")
            for fact in facts
        ]
        return [Part(bullets(_("Here is how they compare:"), lines), facts)]

    @property
    def has_card(self) -> bool:
        return True

    @property
    def focus(self) -> list[Details]:
        return [self.known.but(room=self.room)]


def cheapest_of(quotes: Sequence[QuoteFact]) -> QuoteFact | None:
    """None if there is a tie, or nothing to compare."""
    first, *others = sorted(quotes, key=lambda quote: quote.price_cents)
    return first if others and first.price_cents < others[0].price_cents else None


@tool
@refusals_as_facts("quote")
def get_quote(situation: Situation, given: QuoteRequest) -> Outcome:
    """Price a room for a length; one hour if none is given. With no room, price all that fit."""
    space, minutes = Space.load(), given.length_minutes
    if minutes is not None:
        rules.check_length(minutes, space)
    plan = find_plan(given.tier) if given.tier else situation.plan
    if not (rooms := rooms_meant(given)):
        return found(RoomsFact.of([], given))
    starts_at = instant(given.date, given.start) if given.date and given.start else None
    deadline = starts_at and free_until(starts_at=starts_at, notice_minutes=space.free_cancellation_minutes)
    return found(
        *(
            QuoteFact(
                room=quote.room.name,
                tier=plan.name,
                minutes=quote.minutes,
                price_cents=quote.price_cents,
                fee_percent=space.fee_percent,
                free_until=deadline,
                known=Details.of("quote", given),
            )
            for quote in (quote_room(room=room, plan=plan, minutes=minutes or 60) for room in rooms)
        )
    )


CAPABILITY = Capability(
    name="quote",
    tool=get_quote,
    agents=(BOOKING_AGENT, PRICING_AGENT),
    did=gettext_lazy("Got a quote"),
    offer=gettext_lazy("quote and compare prices"),
    facts=(QuoteFact,),
)
