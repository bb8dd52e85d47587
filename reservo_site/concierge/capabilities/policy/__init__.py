"""Questions on the space's house rules."""

from typing import Literal

from django.utils.translation import gettext_lazy
from pydantic import Field

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.policies import is_about_fees, policy_text
from reservo_site.concierge.capabilities.policy.fees import FeeFact
from reservo_site.concierge.capabilities.unanswered import UnansweredFact
from reservo_site.concierge.capability import POLICY_AGENT, Capability
from reservo_site.concierge.facts import Fact, found
from reservo_site.concierge.situation import Situation


class Search(Arguments):
    query: str = Field(min_length=1, description="One question, in the member's words.")


class PolicyFact(Fact):
    kind: Literal["policy"] = "policy"
    slug: str
    title: str
    text: str
    about_fees: bool

    def sentence(self) -> str:
        return self.text

    @property
    def has_card(self) -> bool:
        return True


@tool
def search_docs(situation: Situation, given: Search) -> Outcome:
    """Find the policy that answers a question. Call it once for each question."""
    policy = situation.find_policy(given.query)
    if policy is None:
        return found(UnansweredFact(part=given.query, cause="no_policy"))
    return found(
        PolicyFact(slug=policy.slug, title=str(policy), text=policy_text(policy), about_fees=is_about_fees(policy))
    )


CAPABILITY = Capability(
    name="policy",
    tool=search_docs,
    agents=(POLICY_AGENT,),
    did=gettext_lazy("Searched the policies"),
    offer=gettext_lazy("tell you our house rules"),
    facts=(PolicyFact, FeeFact),
)
