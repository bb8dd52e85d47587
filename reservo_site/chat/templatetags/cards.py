"""What the cards work out from their facts."""

from django import template

from agents.messages import Json
from reservo_site.chat.buttons import alternatives_in
from reservo_site.chat.models import Turn
from reservo_site.concierge.capabilities.availability import AvailabilityFact
from reservo_site.concierge.capabilities.quote import cheapest_of
from reservo_site.concierge.facts import Offer, StayRow

register = template.Library()
register.filter("cheapest", cheapest_of)


@register.filter
def numbered_alternatives(turn: Turn, fact: Offer) -> list[tuple[int, StayRow]]:
    """The number is the alternative's place among all that the turn offers."""
    return [(number, row) for number, (row, offer) in enumerate(alternatives_in(turn)) if offer == fact]


def _minutes(clock: str) -> int:
    return int(clock[:2]) * 60 + int(clock[3:])


@register.filter
def strips(rows: list[AvailabilityFact]) -> Json:
    """Positions in percent of the open day, for an SVG, since the page's policy allows no inline style."""
    first, last = _minutes(rows[0].open[0][0]), _minutes(rows[0].open[-1][1])

    def place(minutes: int) -> float:
        return round(100 * (minutes - first) / (last - first), 2)

    def bar(start: str, end: str) -> Json:
        left = place(_minutes(start))
        return {"x": str(left), "width": str(round(place(_minutes(end)) - left, 2)), "label": f"{start}–{end}"}

    step = 120 if last - first <= 14 * 60 else 240
    ticks = [{"x": str(place(m)), "label": m // 60} for m in range(-(-first // 60) * 60, last + 1, step)]
    return {"ticks": ticks, "rows": [(row, [bar(*gap) for gap in row.free]) for row in rows]}
