"""Which rooms there are, or which fit a need or a budget."""

from collections.abc import Mapping, Sequence
from typing import Literal, Self

from django.db.models import prefetch_related_objects
from django.utils.translation import gettext as _, gettext_lazy
from pydantic import Field

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.models import Room
from reservo_site.bookings.pricing import quote_room
from reservo_site.bookings.rooms import find_room, rooms_that_fit
from reservo_site.common import formats
from reservo_site.concierge.capability import BOOKING_AGENT, Capability
from reservo_site.concierge.details import Count, Details, Name, Needs, Number
from reservo_site.concierge.facts import Fact, Known, Row, found
from reservo_site.concierge.parts import Caption, Listing, Part
from reservo_site.concierge.refusals import refusals_as_facts
from reservo_site.concierge.situation import Situation


class RoomSearch(Arguments):
    room: Name | None = None
    people: Count | None = None
    equipment: list[Name] = []
    amount_cents: Number | None = Field(None, description="A budget, for `minutes` or else for an hour.")
    minutes: Count | None = None


class RoomRow(Row):
    name: str
    seats: int
    equipment: list[str]
    rate_cents: int
    price_cents: int | None = None  # For the length that a budget is for.

    @property
    def line(self) -> str:
        values = {"name": self.name, "seats": self.seats, "rate": formats.money(self.rate_cents)}
        text = _("%(name)s seats %(seats)d, at %(rate)s an hour before any discount") % values
        equipment = formats.all_of(self.equipment)
        return _("%(room)s. Equipment: %(equipment)s") % {"room": text, "equipment": equipment} if equipment else text


class RoomsFact(Fact):
    kind: Literal["rooms"] = "rooms"
    names: list[str]
    rooms: list[RoomRow]
    known: Known
    instead: list[str] | None = None  # The rooms that meet the need, where the one asked about does not.

    @classmethod
    def of(cls, rooms: list[Room], given: Arguments, prices: Mapping[Room, int] = {}) -> Self:
        prefetch_related_objects(rooms, "equipment")
        rows = [
            RoomRow(
                name=room.name,
                seats=room.seats,
                equipment=[*map(str, room.equipment.all())],
                rate_cents=room.rate_cents,
                price_cents=prices.get(room),
            )
            for room in rooms
        ]
        return cls(names=[room.name for room in rooms], rooms=rows, known=Details.of("rooms", given))

    def parts(self) -> list[Part]:
        is_a_budget = self.known.amount_cents is not None
        if not self.rooms:
            none = _("No room here has the seats and equipment for that. Ask me which rooms there are.")
            return [Part(_("No room that fits is within that budget.") if is_a_budget else none, [self])]
        if is_a_budget:
            length = formats.length(self.known.minutes or 60)
            heading = _("These are within your budget for %(length)s, on your plan:") % {"length": length}
            lines = [f"{row.name}: {formats.money(row.price_cents or 0)}" for row in self.rooms]
            return [Listing(heading, [self], lines)]
        if len(self.rooms) == 1:
            return self._of_one(self.rooms[0])
        heading = _("These rooms fit:") if self.known.people or self.known.equipment else _("These are our rooms:")
        return [Listing(heading, [self], [row.line for row in self.rooms])]

    def _of_one(self, row: RoomRow) -> list[Part]:
        if self.instead is None:
            return [Caption(row.line + ".", [self])]
        values = {"room": row.name, "seats": row.seats, "rooms": formats.one_of(self.instead)}
        values["equipment"] = formats.all_of(row.equipment)
        if (self.known.people or 0) > row.seats:
            lack = _("%(room)s seats only %(seats)d.")
        else:
            lack = (
                _("%(room)s is only equipped with: %(equipment)s.")
                if row.equipment
                else _("%(room)s has no equipment.")
            )
        others = _("For that you could take %(rooms)s.") if self.instead else _("No other room would do either.")
        return [Part(f"{lack} {others}" % values, [self])]

    @classmethod
    def confirms(cls, facts: Sequence[Self], *, opposite: bool) -> bool | None:
        has_a_test = not (opposite or facts[1:]) and (facts[0].known.people or facts[0].known.equipment)
        return bool(facts[0].rooms) and facts[0].instead is None if has_a_test else None

    @property
    def requests(self) -> list[Details]:
        return [self.known.but(action="book", room=name, amount_cents=None) for name in self.names]

    @property
    def has_card(self) -> bool:
        return bool(self.rooms)

    @property
    def focus(self) -> list[Details]:
        return [self.known.but(room=name) for name in self.names] or [self.known]


def rooms_meant(given: RoomSearch | Needs) -> list[Room]:
    return [find_room(given.room)] if given.room else rooms_that_fit(people=given.people, equipment=given.equipment)


@tool
@refusals_as_facts("rooms")
def list_rooms(situation: Situation, given: RoomSearch) -> Outcome:
    """List the rooms with seats, equipment and full hourly rate: all, one, or those that fit a need or budget."""
    rooms, budget, minutes = rooms_meant(given), given.amount_cents, given.minutes or 60
    if budget is None:
        fitting = rooms_that_fit(people=given.people, equipment=given.equipment) if given.room else rooms
        instead = [room.name for room in fitting] if given.room and rooms[0] not in fitting else None
        return found(RoomsFact.of(rooms, given).model_copy(update={"instead": instead}))
    prices = {room: quote_room(room=room, plan=situation.plan, minutes=minutes).price_cents for room in rooms}
    return found(RoomsFact.of([room for room in rooms if prices[room] <= budget], given, prices))


CAPABILITY = Capability(
    name="rooms",
    tool=list_rooms,
    agents=(BOOKING_AGENT,),
    did=gettext_lazy("Looked up the rooms"),
    offer=gettext_lazy("show you the rooms"),
    facts=(RoomsFact,),
)
