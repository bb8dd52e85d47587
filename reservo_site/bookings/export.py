"""A month of the ledger as CSV that a spreadsheet opens intact."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal

from django.conf import settings
from django.utils.translation import gettext as _

from reservo_site.bookings.ledger import charges_in
from reservo_site.bookings.models import IssuedStatement
from reservo_site.bookings.payers import Payer
from reservo_site.bookings.statements import tax_within
from reservo_site.common import formats


def _as_text(value: str) -> str:
    """An apostrophe stops a spreadsheet from running a member's words as a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value


def _as_number(cents: int) -> str:
    return f"{Decimal(cents) / 100:.2f}".replace(".", formats.decimal_mark())


def _as_csv(rows: Iterable[list[object]]) -> bytes:
    output = io.StringIO()
    # Where the decimal mark is a comma, Excel expects semicolons between the cells.
    csv.writer(output, delimiter=";" if formats.decimal_mark() == "," else ",").writerows(rows)
    return output.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def ledger_csv(month: date) -> bytes:
    return _as_csv(_ledger_rows(month.replace(day=1)))


def statements_csv(month: date) -> bytes:
    return _as_csv(_statement_rows(month.replace(day=1)))


def _ledger_rows(month: date) -> Iterator[list[object]]:
    names = [_("day"), _("start"), _("end"), _("username"), _("name"), _("room"), _("title"), _("kind"), _("reason")]
    yield [*names, _("amount"), _("currency"), _("booking"), _("posted"), _("company"), _("statement")]
    issued = IssuedStatement.objects.filter(month=month).values_list("member", "company", "number")
    numbers = {Payer(member, company): number for member, company, number in issued}
    for charge in charges_in(month).iterator():
        who = [charge.member.username, charge.member.name] if charge.member else ["", ""]
        what = [str(charge.room or ""), charge.booking.title if charge.booking else "", str(charge), charge.note]
        yield [
            charge.day.isoformat(),
            *(formats.clock(moment) if moment else "" for moment in (charge.starts_at, charge.ends_at)),
            *map(_as_text, who + what),
            _as_number(charge.amount_cents),
            *(settings.RESERVO_CURRENCY, charge.booking_id, f"{formats.local(charge.posted_at):%Y-%m-%d %H:%M}"),
            _as_text(str(charge.company or "")),
            numbers.get(Payer.between(charge.member_id, charge.company_id)),
        ]


def _statement_rows(month: date) -> Iterator[list[object]]:
    yield [
        _("number"),
        _("month"),
        _("payer"),
        _("before tax"),
        _("tax"),
        _("total"),
        _("currency"),
        _("tax, in percent"),
    ]
    for issued in IssuedStatement.objects.filter(month=month).defer("entries").order_by("number"):
        total, tax = issued.total_cents, tax_within(issued.total_cents, issued.tax_percent)
        yield [
            *(issued.number, f"{month:%Y-%m}", _as_text(issued.payer)),
            *map(_as_number, (total - tax, tax, total)),
            *(settings.RESERVO_CURRENCY, issued.tax_percent),
        ]
