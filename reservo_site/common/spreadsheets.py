"""Writing CSV that a spreadsheet opens intact."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from reservo_site.common import formats

FORMULA = re.compile(r"'*\s*[=+\-@]")


def as_text(value: str) -> str:
    """An apostrophe stops a spreadsheet from running a member's words as a formula."""
    return f"'{value}" if FORMULA.match(value) else value


def from_text(cell: str) -> str:
    """Undoes `as_text`."""
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def as_number(cents: int) -> str:
    return f"{Decimal(cents) / 100:.2f}".replace(".", formats.decimal_mark())


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    output = io.StringIO()
    # Where the decimal mark is a comma, Excel expects semicolons between the cells.
    csv.writer(output, delimiter=";" if formats.decimal_mark() == "," else ",").writerows(rows)
    return output.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.
