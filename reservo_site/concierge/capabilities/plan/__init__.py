"""The member's own plan, and what is left of its included time."""

from typing import Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.included import left_minutes
from reservo_site.common import formats
from reservo_site.concierge.capability import PRICING_AGENT, Capability
from reservo_site.concierge.details import Day, Details
from reservo_site.concierge.facts import Fact, Month, found
from reservo_site.concierge.situation import Situation


class PlanRequest(Arguments):
    month: Day | None = Field(None, description="Any day of it. Leave it out for this month.")


class PlanFact(Fact):
    kind: Literal["plan"] = "plan"
    tier: str
    discount_percent: int
    included_minutes: int
    left_minutes: int
    month: Month
    rooms: list[str] = []  # That the included time is for, if it is not for all.

    def sentence(self) -> str:
        some = _("You are on the %(tier)s plan, which takes %(discount_percent)d%% off every room.")
        plan = (some if self.discount_percent else _("You are on the %(tier)s plan, with no discount.")) % dict(self)
        if not self.included_minutes:
            return " ".join([plan, _("It has no included hours.")])
        values = {
            "included": formats.length(self.included_minutes),
            "left": formats.length(self.left_minutes) if self.left_minutes else _("nothing"),
            "month": formats.month(self.month),
            "rooms": formats.all_of(self.rooms) or _("any room"),
        }
        return " ".join(
            [plan, _("It includes %(included)s a month in %(rooms)s. Left for %(month)s: %(left)s.") % values]
        )

    @property
    def has_card(self) -> bool:
        return bool(self.included_minutes)

    @property
    def focus(self) -> list[Details]:
        return [Details(action="plan")]


@tool
def get_plan(situation: Situation, given: PlanRequest) -> Outcome:
    """The member's plan: its discount, its included time, and how much of that is left in a month."""
    plan, month = situation.plan, (given.month or formats.local(situation.now).date()).replace(day=1)
    return found(
        PlanFact(
            tier=plan.name,
            discount_percent=plan.discount_percent,
            included_minutes=plan.included_minutes,
            left_minutes=left_minutes(member=situation.member, month=month),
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
)
