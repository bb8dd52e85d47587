"""What missing or late-cancelling would cost. Code works it out, from a price that a tool returned."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Self

from django.utils.translation import gettext as _

from reservo_site.bookings.models.deadline import is_in_time
from reservo_site.bookings.pricing import LateCost, late_fee_cents, minutes_lost
from reservo_site.common import formats
from reservo_site.concierge.capabilities.booking import BookingFact
from reservo_site.concierge.capabilities.quote import QuoteFact
from reservo_site.concierge.changes import ProposalFact
from reservo_site.concierge.facts import Fact, Moment, Place, of_kind

Priced = ProposalFact | QuoteFact | BookingFact


def priced_among(facts: list[Fact]) -> list[Priced]:
    proposed: list[Priced] = [fact for fact in of_kind(facts, ProposalFact) if fact.room]
    return proposed or [*of_kind(facts, QuoteFact), *of_kind(facts, BookingFact)]


class FeeFact(Fact):
    place = Place.NOTE

    kind: Literal["fee"] = "fee"
    fee_cents: int
    lost_minutes: int = 0  # Of included time.
    room: str
    start: Moment | None = None
    price_cents: int
    free_until: Moment | None = None
    still_free: bool | None = None
    awaits_approval: bool | None = None
    is_of_a_series: bool | None = None

    @classmethod
    def of(cls, subject: Priced, now: datetime) -> Self:
        dates = subject.count if isinstance(subject, ProposalFact) else 1
        price_cents, included_minutes = subject.price_cents // dates, subject.included_minutes // dates
        return cls(
            fee_cents=late_fee_cents(price_cents=price_cents, fee_percent=subject.fee_percent),
            lost_minutes=minutes_lost(included_minutes=included_minutes, fee_percent=subject.fee_percent),
            room=subject.stay.room if isinstance(subject, ProposalFact) else subject.room,
            start=None if isinstance(subject, QuoteFact) else subject.start,
            is_of_a_series=subject.count != 1 or None if not isinstance(subject, BookingFact) else None,
            price_cents=price_cents,
            free_until=subject.free_until,
            still_free=is_in_time(now=now, deadline=subject.free_until) if subject.free_until else None,
            awaits_approval=subject.awaits_approval if isinstance(subject, BookingFact) else None,
        )

    def sentence(self) -> str:
        dated = _("%(room)s on %(day)s") % {"room": self.room, "day": formats.day(self.start)} if self.start else ""
        series = _("each date in %(room)s") % {"room": self.room}
        values = {
            "stay": series if self.is_of_a_series else dated or self.room,
            "price": formats.money(self.price_cents),
        }
        text = _("For %(stay)s, which costs %(price)s, missing it or cancelling late would cost %(fee)s.")
        text = text if self.price_cents else _("For %(stay)s, missing it or cancelling late would cost %(fee)s.")
        text %= values | {"fee": LateCost(self.fee_cents, self.lost_minutes)}
        if self.awaits_approval:
            return " ".join([text, _("Until it is approved, cancelling is free.")])
        if self.is_of_a_series or not self.free_until:
            return text
        free, over = _("Cancelling is free until %(deadline)s."), _("Free cancellation ended on %(deadline)s.")
        return " ".join([text, (free if self.still_free else over) % {"deadline": formats.moment(self.free_until)}])

    @classmethod
    def confirms(cls, facts: Sequence[Self], *, opposite: bool) -> bool | None:
        if facts[1:] or (fee := facts[0]).still_free is None:
            return None
        return bool(fee.still_free or fee.awaits_approval or not (fee.fee_cents or fee.lost_minutes)) != opposite
