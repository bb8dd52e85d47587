"""What every kind of request is read against."""

from dataclasses import dataclass, field
from functools import cached_property

from reservo_site.bookings.models import Booking
from reservo_site.bookings.queries import upcoming_bookings
from reservo_site.concierge.builtin.asks import Reading
from reservo_site.concierge.builtin.catalog import Catalog
from reservo_site.concierge.builtin.requests.when import Timekeeper
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.state import State
from reservo_site.concierge.situation import Situation

MOST_BOOKINGS = 200


@dataclass
class Context:
    situation: Situation
    catalog: Catalog
    timekeeper: Timekeeper
    reading: Reading
    state: State
    earlier: list[Details] = field(default_factory=list)  # The last request of this same message.

    @property
    def focus(self) -> list[Details]:
        return self.earlier or self.state.focus

    @cached_property
    def bookings(self) -> list[Booking]:
        return list(upcoming_bookings(member=self.situation.member, now=self.situation.now)[:MOST_BOOKINGS])

    def bookings_in_focus(self) -> list[Booking]:
        ids = {pk for details in self.state.focus for pk in details.booking_ids}
        return [booking for booking in self.bookings if booking.pk in ids]

    def shared_focus(self) -> Details:
        """What all the requests in focus agree on."""
        first, *others = [details.as_json() for details in self.focus] or [{}]
        return Details.model_validate({k: v for k, v in first.items() if all(other.get(k) == v for other in others)})
