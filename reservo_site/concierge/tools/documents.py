"""The space's policies."""

from pydantic import Field

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.models import Policy
from reservo_site.bookings.policies import is_about_fees, policy_text
from reservo_site.concierge.builtin.policy_search import find_policy
from reservo_site.concierge.facts import found, unanswered_fact
from reservo_site.concierge.situation import Situation


class Search(Arguments):
    query: str = Field(min_length=1, description="One question, in the member's words.")


@tool
def search_docs(situation: Situation, given: Search) -> Outcome:
    """Find the policy that answers a question. Call it once for each question."""
    policy = find_policy(given.query, list(Policy.objects.all()))
    if policy is None:
        return found(unanswered_fact(given.query, "no_policy"))
    fact = {"kind": "policy", "slug": policy.slug, "title": str(policy), "text": policy_text(policy)}
    return found({**fact, "about_fees": is_about_fees(policy)})
