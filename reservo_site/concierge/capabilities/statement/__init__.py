"""The member's charges for a month, or those of one amount."""

from typing import Literal, Self

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _, gettext_lazy

from agents.tools import Arguments, Outcome, tool
from reservo_site.bookings.billing.ledger import next_month, previous_month, statement_for
from reservo_site.bookings.billing.statements import Statement
from reservo_site.bookings.models import Charge
from reservo_site.common import formats
from reservo_site.concierge.capability import PRICING_AGENT, Capability
from reservo_site.concierge.details import Day, Details, Number
from reservo_site.concierge.facts import Amount, Fact, Moment, Month, Row, and_more, found
from reservo_site.concierge.parts import Caption, Listing, Part
from reservo_site.concierge.situation import Situation

MOST_LISTED = 30
Match = Literal["lines", "none"]


class StatementRequest(Arguments):
    month: Day | None = None
    amount_cents: Number | None = None


class ChargeRow(Row):
    charge: str
    amount_cents: int
    note: str | None = None
    # Of its booking, if it has one.
    room: str | None = None
    start: Moment | None = None
    end: Moment | None = None
    price_cents: int = 0
    fee_percent: int = 0

    @classmethod
    def of(cls, line: Charge) -> Self:
        row = cls(charge=line.kind, amount_cents=line.amount_cents, note=line.note or None)
        if not (line.booking and line.room):
            return row
        terms = {"price_cents": line.booking.price_cents, "fee_percent": line.booking.fee_percent}
        return row.model_copy(update={"room": line.room.name, "start": line.starts_at, "end": line.ends_at, **terms})

    @property
    def line(self) -> str:
        reasons = {
            "late_fee": _("%(amount)s for cancelling %(stay)s late (%(fee_percent)d%% of %(price)s)"),
            "no_show_fee": _("%(amount)s for missing %(stay)s (%(fee_percent)d%% of %(price)s)"),
            "waiver": _("%(amount)s, the waived fee for %(stay)s"),
        }
        stay = f"{self.room}, {formats.span(self.start, self.end)}" if self.start and self.end else self.note
        values = {"stay": stay, "amount": formats.money(self.amount_cents), "price": formats.money(self.price_cents)}
        return reasons.get(self.charge, _("%(amount)s for %(stay)s")) % (dict(self) | values)


class StatementFact(Fact):
    kind: Literal["statement"] = "statement"
    month: Month
    total_cents: int
    count: int
    lines: list[ChargeRow]
    match: Match | None = None  # What was found of an amount that the member asked about.

    @classmethod
    def of(cls, statement: Statement, lines: list[Charge], match: Match | None = None) -> Self:
        rows = [*map(ChargeRow.of, lines[:MOST_LISTED])]
        return cls(month=statement.month, total_cents=statement.total_cents, count=len(lines), lines=rows, match=match)

    def parts(self) -> list[Part]:
        values = {"month": formats.month(self.month), "total": formats.money(self.total_cents)}
        heading = _("Your charges for %(month)s come to %(total)s.") % values
        if self.match == "lines":
            heading = _("That is on your statement for %(month)s:") % values
        elif self.match == "none":
            heading = _("I can't find a charge for that amount.") + " " + heading
        listing = Listing(
            heading, [self], [row.line for row in self.lines], footer=and_more(self.count - len(self.lines))
        )
        return [listing, Caption(_("The statement is at %(link)s") % {"link": settings.RESERVO_URL + self.path})]

    @property
    def amounts(self) -> list[Amount]:
        return [Amount(formats.month(self.month), self.total_cents)]

    @property
    def path(self) -> str:
        return f"{reverse('portal:statement')}?month={self.month}"

    @property
    def has_card(self) -> bool:
        return True

    @property
    def aside(self) -> Details:
        return Details(action="statement")


@tool
def get_statement(situation: Situation, given: StatementRequest) -> Outcome:
    """The member's charges for a month, given as any day of it (by default this one). With `amount_cents`, the
    charges of that amount, to explain them."""
    month = given.month or formats.local(situation.now).date()
    statement = statement_for(member=situation.member, month=month)
    if given.amount_cents is None:
        return found(StatementFact.of(statement, statement.lines))
    for nearby in [month] if given.month else [month, previous_month(month), next_month(month)]:
        other = statement_for(member=situation.member, month=nearby)
        if bookings := {line.booking_id for line in other.lines if line.amount_cents == given.amount_cents}:
            return found(
                StatementFact.of(other, [line for line in other.lines if line.booking_id in bookings], "lines")
            )
        if other.total_cents == given.amount_cents:
            return found(StatementFact.of(other, other.lines))
    return found(StatementFact.of(statement, statement.lines, "none"))


CAPABILITY = Capability(
    name="statement",
    tool=get_statement,
    agents=(PRICING_AGENT,),
    did=gettext_lazy("Read the statement"),
    offer=gettext_lazy("explain your charges"),
    facts=(StatementFact,),
    is_an_aside=True,
)
