"""What missing or late-cancelling would cost. Code works it out, from a price that a tool returned."""

from datetime import datetime
from typing import Literal, Self

from django.utils.translation import gettext as _

from reservo_site.bookings.deadline import is_in_time
from reservo_site.bookings.pricing import LateCost, late_fee_cents, minutes_lost
from reservo_site.common import formats
from reservo_site.concierge.capabilities.booking import BookingFact
from reservo_site.concierge.capabilities.quote import QuoteFact
from reservo_site.concierge.changes import ProposalFact
from reservo_site.concierge.facts import Fact, Moment, Place, of_kind

Priced = ProposalFact | QuoteFact | BookingFact


def priced_among(facts: list[Fact]) -> list[Priced]:
    return [*of_kind(facts, ProposalFact)] or [*of_kind(facts, QuoteFact), *of_kind(facts, BookingFact)]


class FeeFact(Fact):
    place = Place.NOTE

    kind: Literal["fee"] = "fee"
    fee_cents: int
    lost_minutes: int = 0  # Of included time.
    room: str
    price_cents: int
    free_until: Moment | None = None
    still_free: bool | None = None
    awaits_approval: bool | None = None

    @classmethod
    def of(cls, subject: Priced, now: datetime) -> Self:
        dates = subject.count if isinstance(subject, ProposalFact) else 1
        price_cents, included_minutes = subject.price_cents // dates, subject.included_minutes // dates
        return cls(
            fee_cents=late_fee_cents(price_cents=price_cents, fee_percent=subject.fee_percent),
            lost_minutes=minutes_lost(included_minutes=included_minutes, fee_percent=subject.fee_percent),
            room=subject.room,
            price_cents=price_cents,
            free_until=subject.free_until,
            still_free=is_in_time(now=now, deadline=subject.free_until) if subject.free_until else None,
            awaits_approval=subject.awaits_approval if isinstance(subject, BookingFact) else None,
        )

    def sentence(self) -> str:
        values = {"room": self.room, "fee": LateCost(self.fee_cents, self.lost_minutes)}
        text = _("For %(room)s, missing the booking or cancelling late would cost %(fee)s.") % values
        if self.awaits_approval:
            return " ".join([text, _("Until it is approved, cancelling is free.")])
        if not self.free_until:
            return text
        free, over = _("Cancelling is free until %(deadline)s."), _("Free cancellation ended on %(deadline)s.")
        return " ".join([text, (free if self.still_free else over) % {"deadline": formats.moment(self.free_until)}])
