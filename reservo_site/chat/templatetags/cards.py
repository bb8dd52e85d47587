"""What the cards work out from their facts."""

from django import template

from reservo_site.bookings.models import Room
from reservo_site.bookings.space.venue import Venue
from reservo_site.chat import free_hours
from reservo_site.chat.buttons import alternatives_in, refusals_in, requests_in, waits_in
from reservo_site.chat.models import Turn
from reservo_site.chat.quick_answers import quick_answers
from reservo_site.concierge.capabilities.availability import AvailabilityFact
from reservo_site.concierge.capabilities.quote import cheapest_of
from reservo_site.concierge.facts import Fact, Offer, StayRow
from reservo_site.concierge.refusals import RefusalFact

register = template.Library()
register.filter("cheapest", cheapest_of)
register.filter("hours", free_hours.hours_of)
register.simple_tag(quick_answers)


@register.filter
def numbered_alternatives(turn: Turn, fact: Offer) -> list[tuple[int, StayRow]]:
    """The number is the alternative's place among all that the turn offers."""
    return [(number, row) for number, (row, offer) in enumerate(alternatives_in(turn)) if offer == fact]


@register.simple_tag
def request_number(turn: Turn, fact: Fact, place: int = 0) -> int | None:
    """Of the fact's button at that place, among all the turn's. A replay's have none."""
    requests, own = requests_in(turn), fact.requests[place]
    return requests.index(own) if own in requests else None


@register.filter
def number_in(wait: StayRow, turn: Turn) -> int:
    return waits_in(turn).index(wait)


@register.filter
def refusal_number(refusal: RefusalFact, turn: Turn) -> int:
    return refusals_in(turn).index(refusal)


@register.filter
def strips_in(facts: list[AvailabilityFact], turn: Turn) -> list[free_hours.Strip]:
    numbers = {row: number for number, (row, _offer) in enumerate(alternatives_in(turn))}
    return [free_hours.strip_of(fact, numbers) for fact in facts]


@register.filter
def room_named(venue: Venue, name: str) -> Room | None:
    """None for a room that has been renamed or retired since the answer."""
    return venue.rooms.get(name)
