"""Where a member downloads their data, and how they have it erased."""

from typing import Literal

from django.utils.translation import gettext as _, gettext_lazy

from agents.tools import Arguments, Outcome, tool
from reservo_site.concierge.capability import POLICY_AGENT, Capability
from reservo_site.concierge.facts import Fact, found
from reservo_site.concierge.situation import Situation


class AccountFact(Fact):
    kind: Literal["account"] = "account"

    def sentence(self) -> str:
        return _(
            "You can download all your data from your Account page, with “Download my data”. "
            "Only our staff can erase it: ask me for a person, and tell them. Amounts and issued statements stay."
        )


@tool
def explain_own_data(situation: Situation, given: Arguments) -> Outcome:
    """How the member downloads their personal data, or has it and their account erased. It changes nothing."""
    return found(AccountFact())


CAPABILITY = Capability(
    name="account",
    tool=explain_own_data,
    agents=(POLICY_AGENT,),
    did=gettext_lazy("Explained how to download or erase data"),
    facts=(AccountFact,),
)
