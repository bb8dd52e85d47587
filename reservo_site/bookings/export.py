"""A month of the ledger as CSV that a spreadsheet opens intact."""

import csv
import io
from datetime import date
from decimal import Decimal

from django.conf import settings
from django.utils.translation import gettext as _

from reservo_site.bookings.ledger import charges_in
from reservo_site.common import formats


def _as_text(value: str) -> str:
    """An apostrophe stops a spreadsheet from running a member's words as a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value


def ledger_csv(month: date) -> bytes:
    # Where the decimal mark is a comma, Excel expects semicolons between the cells.
    decimal_mark = formats.decimal_mark()
    output = io.StringIO()
    writer = csv.writer(output, delimiter=";" if decimal_mark == "," else ",")
    names = [_("day"), _("start"), _("end"), _("username"), _("name"), _("room"), _("title"), _("kind"), _("reason")]
    writer.writerow([*names, _("amount"), _("currency"), _("booking"), _("posted")])
    for charge in charges_in(month).iterator():
        member = charge.member
        words = [member.username, member.name, charge.room.name, charge.booking.title, str(charge), charge.note]
        writer.writerow(
            [
                *(charge.day.isoformat(), formats.clock(charge.starts_at), formats.clock(charge.ends_at)),
                *map(_as_text, words),
                f"{Decimal(charge.amount_cents) / 100:.2f}".replace(".", decimal_mark),
                *(settings.RESERVO_CURRENCY, charge.booking_id, f"{formats.local(charge.posted_at):%Y-%m-%d %H:%M}"),
            ]
        )
    return output.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.
