"""The member's own plan, and what is left of its included time."""

from typing import Literal

from django.utils.translation import gettext as _, gettext_lazy
from pydantic import Field

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.pricing import find_plan
from reservo_site.bookings.pricing.included_time import left_minutes
from reservo_site.common import formats
from reservo_site.concierge.capability import PRICING_AGENT, Capability
from reservo_site.concierge.details import Day, Details, Name
from reservo_site.concierge.facts import Fact, Month, found
from reservo_site.concierge.refusals import refusals_as_facts
from reservo_site.concierge.situation import Situation


class PlanRequest(Arguments):
    month: Day | None = Field(None, description="Any day of it. Leave it out for this month.")
    tier: Name | None = Field(None, description="Another plan's name. Leave it out for the member's own.")


class PlanFact(Fact):
    kind: Literal["plan"] = "plan"
    tier: str
    discount_percent: int
    included_minutes: int
    left_minutes: int | None = None  # Only of the member's own plan.
    month: Month
    rooms: list[str] = []  # That the included time is for, if it is not for all.

    def sentence(self) -> str:
        values = dict(self) | {
            "included": formats.length(self.included_minutes),
            "left": formats.length(self.left_minutes or 0),
            "month": formats.month(self.month),
            "rooms": formats.all_of(self.rooms) or _("any room"),
        }
        if self.left_minutes is None:
            some = _("The %(tier)s plan takes %(discount_percent)d%% off every room.")
            sentences = [some if self.discount_percent else _("The %(tier)s plan has no discount.")]
        else:
            some = _("You are on the %(tier)s plan, which takes %(discount_percent)d%% off every room.")
            sentences = [some if self.discount_percent else _("You are on the %(tier)s plan, with no discount.")]
        included = _("It includes %(included)s a month in %(rooms)s.")
        sentences.append(included if self.included_minutes else _("It has no included hours."))
        if self.has_card:
            left = _("You have %(left)s left for %(month)s.")
            sentences.append(left if self.left_minutes else _("You have used it all for %(month)s."))
        return " ".join(sentences) % values

    @property
    def has_card(self) -> bool:
        return bool(self.included_minutes) and self.left_minutes is not None

    @property
    def aside(self) -> Details:
        return Details(action="plan", tier=self.tier if self.left_minutes is None else None)


@tool
@refusals_as_facts("plan")
def get_plan(situation: Situation, given: PlanRequest) -> Outcome:
    """A plan's discount and included time. Of the member's own, also how much of that is left in a month."""
    plan = find_plan(given.tier) if given.tier else situation.plan
    month = (given.month or formats.local(situation.now).date()).replace(day=1)
    return found(
        PlanFact(
            tier=plan.name,
            discount_percent=plan.discount_percent,
            included_minutes=plan.included_minutes,
            left_minutes=left_minutes(member=situation.member, month=month) if plan == situation.plan else None,
            month=month,
            rooms=[room.name for room in plan.included_rooms.all()] if plan.included_minutes else [],
        )
    )


CAPABILITY = Capability(
    name="plan",
    tool=get_plan,
    agents=(PRICING_AGENT,),
    did=gettext_lazy("Looked up the plan"),
    facts=(PlanFact,),
    is_an_aside=True,
)
