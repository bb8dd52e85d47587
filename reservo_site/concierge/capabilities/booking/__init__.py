"""One of the member's bookings, by default the next. A question about its fee starts here too."""

from typing import Any, Literal, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.models import Booking
from reservo_site.bookings.queries import own_booking
from reservo_site.bookings.refusals import NothingToChange, Refusal, RoomTaken
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats
from reservo_site.concierge.capability import BOOKING_AGENT, Capability
from reservo_site.concierge.details import Details, Number
from reservo_site.concierge.facts import BookingRow, Fact, Moment, found
from reservo_site.concierge.refusals import RefusalFact, refusals_as_facts
from reservo_site.concierge.situation import Situation


class OneBooking(Arguments):
    booking_id: Number | None = Field(None, description="Leave it out for the one under way or next.")
    booking_ids: SkipJsonSchema[list[Number]] = []  # Of which the first is meant.


class BookingFact(BookingRow, Fact):
    kind: Literal["booking"] = "booking"
    free_until: Moment
    fee_percent: int
    included_minutes: int = 0

    @classmethod
    def of_booking(cls, booking: Booking, **more: Any) -> Self:
        terms = {name: getattr(booking, name) for name in ("free_until", "fee_percent", "included_minutes")}
        return super().of_booking(booking, **terms, **more)

    def sentence(self) -> str:
        values = {"room": self.room, "when": self.when, "price": formats.money(self.price_cents)}
        if self.awaits_approval:
            return _("You have asked for %(room)s on %(when)s, for %(price)s. It awaits our staff's approval.") % values
        text = _("You have %(room)s on %(when)s, for %(price)s. It is yours until %(end)s, even if you come late.")
        return text % (values | {"end": formats.clock(self.end)})

    @property
    def has_card(self) -> bool:
        return True

    @property
    def focus(self) -> list[Details]:
        return [self.details]


def own_clash(refusal: Refusal, stay: Stay, known: Details, situation: Situation) -> Outcome | None:
    """If it is the member's own booking that is in the way, that booking, with no alternatives and no waitlist."""
    own = [
        b
        for b in situation.bookings
        if b.room == stay.room and b.starts_at < stay.ends_at and stay.starts_at < b.ends_at
    ]
    if not (own and isinstance(refusal, RoomTaken | NothingToChange)):
        return None
    message = _("It is your own booking that holds that time. I can move it or make it longer.")
    why = RefusalFact(reason=refusal.reason, message=message, known=known, alternatives=[], is_their_own=True)
    return found(*map(BookingFact.of_booking, own), why)


def booking_meant(given: OneBooking, situation: Situation) -> Booking:
    ids = [given.booking_id] if given.booking_id else given.booking_ids or [one.pk for one in situation.bookings]
    return own_booking(member=situation.member, booking_id=ids[0] if ids else None)


@tool
@refusals_as_facts("booking")
def get_booking(situation: Situation, given: OneBooking) -> Outcome:
    """One of the member's bookings: its room, times, price and cancellation terms."""
    return found(BookingFact.of_booking(booking_meant(given, situation)))


CAPABILITY = Capability(
    name="booking",
    tool=get_booking,
    agents=(BOOKING_AGENT,),
    did=gettext_lazy("Looked up a booking"),
    facts=(BookingFact,),
)
