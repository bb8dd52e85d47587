"""The member's upcoming bookings."""

from typing import Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from pydantic import Field

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.queries import upcoming_bookings
from reservo_site.common import formats
from reservo_site.concierge.capability import BOOKING_AGENT, Capability
from reservo_site.concierge.details import BookingIds, Details
from reservo_site.concierge.facts import BookingRow, Fact, bullets, found
from reservo_site.concierge.situation import Situation

MOST_LISTED = 30


class ListRequest(Arguments):
    booking_ids: BookingIds = Field([], description="Only these. Leave it out for all.")


class BookingsFact(Fact):
    kind: Literal["bookings"] = "bookings"
    count: int
    bookings: list[BookingRow]
    narrowed: bool | None = None  # To those that were asked about.

    def sentence(self) -> str:
        if not self.count:
            return (
                _("You have no upcoming booking like that.") if self.narrowed else _("You have no upcoming bookings.")
            )
        if self.narrowed:
            heading = ngettext("You have %(count)d such booking:", "You have %(count)d such bookings:", self.count)
        else:
            heading = ngettext(
                "You have %(count)d upcoming booking:", "You have %(count)d upcoming bookings:", self.count
            )
        lines = (f"{row.label} ({formats.money(row.price_cents)})" for row in self.bookings)
        return bullets(heading % {"count": self.count}, lines)

    @property
    def has_card(self) -> bool:
        return bool(self.bookings)

    @property
    def focus(self) -> list[Details]:
        return [row.details for row in self.bookings]


@tool
def list_bookings(situation: Situation, given: ListRequest) -> Outcome:
    """The member's upcoming bookings, soonest first, with their ids."""
    bookings = upcoming_bookings(member=situation.member, now=situation.now)
    if given.booking_ids:
        bookings = bookings.filter(pk__in=given.booking_ids)
    rows = [BookingRow.of_booking(booking) for booking in bookings[:MOST_LISTED]]
    count = len(rows) if len(rows) < MOST_LISTED else bookings.count()
    return found(BookingsFact(count=count, bookings=rows, narrowed=bool(given.booking_ids) or None))


CAPABILITY = Capability(
    name="bookings",
    tool=list_bookings,
    agents=(BOOKING_AGENT,),
    did=gettext_lazy("Listed the bookings"),
    offer=gettext_lazy("list your bookings"),
    facts=(BookingsFact,),
)
