"""The price of a room for a length, and comparisons of several."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.tools import Outcome, tool
from reservo_site.bookings import rules
from reservo_site.bookings.deadline import free_until
from reservo_site.bookings.models import Space
from reservo_site.bookings.payers import Payer
from reservo_site.bookings.prices import Price
from reservo_site.bookings.pricing import Pricer, find_plan
from reservo_site.bookings.stays import instant
from reservo_site.common import formats
from reservo_site.concierge.capabilities.extras import counted
from reservo_site.concierge.capabilities.question import QuestionFact
from reservo_site.concierge.capabilities.rooms import RoomsFact, rooms_meant
from reservo_site.concierge.capability import BOOKING_AGENT, PRICING_AGENT, Capability
from reservo_site.concierge.details import Details, Needs, Option, Ordering
from reservo_site.concierge.facts import Fact, Known, Moment, Part, bullets, found
from reservo_site.concierge.prices import figures_of, what_it_covers
from reservo_site.concierge.refusals import refusals_as_facts
from reservo_site.concierge.situation import Situation


class QuoteRequest(Option, Needs, Ordering):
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
    included_minutes: int = 0
    extras: dict[str, int] = {}
    breakdown: list[dict[str, Any]] = []
    may_change: bool | None = None  # With the hour, or with the member's included time.
    difference_cents: int | None = None  # Against what the booking that it would change costs now.

    @property
    def price(self) -> Price:
        return Price.stored(self.breakdown, self.price_cents)

    @property
    def difference(self) -> list[str]:
        if (cents := self.difference_cents) is None:
            return []
        more, less = _("That is %(amount)s more than it costs now."), _("That is %(amount)s less than it costs now.")
        text = (more if cents > 0 else less) if cents else _("That is what it costs now.")
        return [text % {"amount": formats.money(abs(cents))}]

    @classmethod
    def describe(cls, facts: Sequence[Self]) -> list[Part]:
        def words(fact: Self) -> dict[str, str]:
            length, price = formats.length(fact.minutes), formats.money(fact.price_cents)
            return {"room": fact.room, "tier": fact.tier, "length": length, "price": price}

        notes = [_("The hour and your included time may change that.")] * any(fact.may_change for fact in facts)
        if len(facts) == 1:
            text = _("%(room)s for %(length)s on the %(tier)s plan costs %(price)s.") % words(facts[0])
            return [Part(" ".join([text, *facts[0].difference, *what_it_covers(facts[0].price), *notes]), facts)]
        lines = [
            _("%(room)s, %(length)s, %(tier)s plan: %(price)s") % words(fact)
            + (" (" + _("the cheapest") + ")" if fact is cheapest_of(facts) else "")
            for fact in facts
        ]
        return [Part("\n".join([bullets(_("Here is how they compare:"), lines), *notes]), facts)]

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
    """Price a room for a length; one hour if none is given. With no room, price all that fit. Pass the day and the
    start if they are known, since they can change the price."""
    space, minutes, known = Space.load(), given.length_minutes or 60, Details.of("quote", given)
    if given.length_minutes is not None:
        rules.check_length(given.length_minutes, space)
    plan = find_plan(given.tier) if given.tier else situation.plan
    if not (rooms := rooms_meant(given)):
        return found(RoomsFact.of([], given))
    if (extras := counted(given.extras, given.people)) is None:
        return found(QuestionFact(missing=["people"], known=known))
    starts_at = instant(given.date, given.start) if given.date and given.start else None
    pricer = Pricer(plan, Payer.of(situation.member) if plan == situation.plan else None)
    shared = {
        "tier": plan.name,
        "minutes": minutes,
        "fee_percent": space.fee_percent,
        "free_until": starts_at and free_until(starts_at=starts_at, notice_minutes=space.free_cancellation_minutes),
        "may_change": (not starts_at and bool(pricer.week or (pricer.payer and plan.included_minutes))) or None,
        "known": known,
    }
    prices = {room: pricer.price(room, minutes, starts_at, extras) for room in rooms}
    return found(*(QuoteFact(room=room.name, **shared, **figures_of(price)) for room, price in prices.items()))


CAPABILITY = Capability(
    name="quote",
    tool=get_quote,
    agents=(BOOKING_AGENT, PRICING_AGENT),
    did=gettext_lazy("Got a quote"),
    offer=gettext_lazy("quote and compare prices"),
    facts=(QuoteFact,),
)
