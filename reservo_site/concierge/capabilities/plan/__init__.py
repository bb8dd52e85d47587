"""The member's own plan."""

from typing import Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.tools import Arguments, Outcome, tool
from reservo_site.concierge.capability import PRICING_AGENT, Capability
from reservo_site.concierge.facts import Fact, found
from reservo_site.concierge.situation import Situation


class PlanFact(Fact):
    kind: Literal["plan"] = "plan"
    tier: str
    discount_percent: int

    def sentence(self) -> str:
        some = _("You are on the %(tier)s plan, which takes %(discount_percent)d%% off every room.")
        return (some if self.discount_percent else _("You are on the %(tier)s plan, with no discount.")) % dict(self)


@tool
def get_plan(situation: Situation, given: Arguments) -> Outcome:
    """The member's plan and its discount."""
    return found(PlanFact(tier=situation.plan.name, discount_percent=situation.plan.discount_percent))


CAPABILITY = Capability(
    name="plan",
    tool=get_plan,
    agents=(PRICING_AGENT,),
    did=gettext_lazy("Looked up the plan"),
    facts=(PlanFact,),
)
