"""What the member owes: the last statement, and the charges since."""

from typing import Literal

from django.utils.translation import gettext as _, gettext_lazy

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.billing.ledger import previous_month, statement_for
from reservo_site.common import formats
from reservo_site.concierge.capabilities.statement import StatementFact
from reservo_site.concierge.capability import PRICING_AGENT, Capability
from reservo_site.concierge.facts import Fact, Month, Place, found
from reservo_site.concierge.parts import Part
from reservo_site.concierge.situation import Situation


class BalanceFact(Fact):
    place = Place.LEAD

    kind: Literal["balance"] = "balance"
    due_cents: int  # Last month's, once it is closed. Payments are not recorded, so it may have been paid.
    open_cents: int  # Of last month and this one, on no closed statement.
    last_month: Month
    last_month_cents: int

    def parts(self) -> list[Part]:
        values = {"month": formats.month(self.last_month), "total": formats.money(self.last_month_cents)}
        closed = _("Your statement for %(month)s came to %(total)s. Reception can tell you whether it is paid.")
        still_open = _("Your charges for %(month)s come to %(total)s, and their statement has not been issued yet.")
        return [Part((closed if self.due_cents else still_open) % values, [self])] if self.last_month_cents else []


@tool
def get_balance(situation: Situation, given: Arguments) -> Outcome:
    """What the member owes: last month's statement, and this month's charges so far."""
    today = formats.local(situation.now).date()
    last, current = (statement_for(situation.member, month) for month in (previous_month(today), today))
    statements = [StatementFact.of(one, one.lines) for one in (last, current) if one.lines or one is current]
    if current.is_share:  # A company's balance is for its managers.
        return found(*statements)
    due_cents = last.total_cents if last.issued else 0
    balance = BalanceFact(
        due_cents=due_cents,
        open_cents=last.total_cents - due_cents + current.total_cents,
        last_month=last.month,
        last_month_cents=last.total_cents,
    )
    return found(balance, statements[-1])


CAPABILITY = Capability(
    name="balance",
    tool=get_balance,
    agents=(PRICING_AGENT,),
    did=gettext_lazy("Looked up what is owed"),
    facts=(BalanceFact,),
    is_an_aside=True,
)
