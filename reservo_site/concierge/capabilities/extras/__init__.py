"""What can be ordered with a room, and how many of each an order comes to."""

from collections.abc import Mapping
from typing import Literal

from django.utils.translation import gettext as _, gettext_lazy

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.models import Extra
from reservo_site.bookings.pricing import extras_on_offer
from reservo_site.common import formats
from reservo_site.concierge.capability import PRICING_AGENT, Capability
from reservo_site.concierge.facts import Fact, Row, found
from reservo_site.concierge.parts import Listing, Part
from reservo_site.concierge.situation import Situation


class ExtraRow(Row):
    name: str
    price_cents: int
    per: str
    notice_minutes: int

    @property
    def line(self) -> str:
        text = f"{self.name}: {formats.money(self.price_cents)} {Extra.Per(self.per).label}"
        values = {"extra": text, "notice": formats.length(self.notice_minutes)}
        return _("%(extra)s, with %(notice)s of notice") % values if self.notice_minutes else text


class ExtrasFact(Fact):
    kind: Literal["extras"] = "extras"
    slugs: list[str]
    extras: list[ExtraRow]

    def parts(self) -> list[Part]:
        if not self.extras:
            return [Part(_("This space offers no extras."), [self])]
        return [Listing(_("You can add these to a booking:"), [self], [row.line for row in self.extras])]

    @property
    def has_card(self) -> bool:
        return bool(self.extras)


def counted(order: Mapping[str, int | None], people: int | None) -> dict[str, int] | None:
    """Where no number was said it is one, or one for each person. None if a head count is needed and lacking."""
    once = set(Extra.objects.filter(slug__in=order, per=Extra.Per.BOOKING).values_list("slug", flat=True))
    if not people and any(quantity is None and slug not in once for slug, quantity in order.items()):
        return None
    quantities = {slug: (people or 1) if quantity is None else quantity for slug, quantity in order.items()}
    return {slug: min(quantity, 1) if slug in once else quantity for slug, quantity in quantities.items()}


@tool
def list_extras(situation: Situation, given: Arguments) -> Outcome:
    """What can be ordered with a room, such as coffee, with slugs, prices and the notice that each needs."""
    extras = extras_on_offer()
    rows = [
        ExtraRow(name=str(one), price_cents=one.price_cents, per=one.per, notice_minutes=one.notice_minutes)
        for one in extras
    ]
    return found(ExtrasFact(slugs=[one.slug for one in extras], extras=rows))


CAPABILITY = Capability(
    name="extras",
    tool=list_extras,
    agents=(PRICING_AGENT,),
    did=gettext_lazy("Looked up the extras"),
    facts=(ExtrasFact,),
)
