"""From the bytes of a CSV file or a workbook to numbered lines of text cells."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice

import chardet
from django.utils.translation import gettext as _

LARGEST_UNPACKED_BYTES = 30 * 1024 * 1024
MOST_COLUMNS = 60
LAST_LINE = 2**20  # Of a worksheet, in Excel.
DELIMITERS = ",;\t|"
# What spreadsheets save. A name or two may read as well in either of the last two, and then Windows is the likelier.
ODDS = dict.fromkeys(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "mac-roman"], 1.0) | {"cp1252": 1.05}

Lines = Iterator[tuple[int, list[str]]]


class UnreadableFile(Exception):
    pass


class Number(str):
    """A workbook's numeric cell. Unlike in text that someone wrote, its point can only be a decimal point."""


@dataclass(frozen=True)
class Sheet:
    lines: Lines
    name: str = ""
    is_hidden: bool = False
    delimiter: str = ""


def sheets_in(content: bytes) -> list[Sheet]:
    """A text file gives one for each delimiter. The right one is that under which a header appears."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnreadableFile(_("That is an old or protected Excel file. Save it as XLSX or CSV."))
    if content.startswith(b"PK\x03\x04"):
        return _worksheets(content)
    text = _decode(content).replace("\x1a", "")
    return [Sheet(_delimited(text, delimiter), delimiter=delimiter) for delimiter in DELIMITERS]


def _decode(content: bytes) -> str:
    guesses = chardet.detect_all(
        content, ignore_threshold=True, include_encodings=ODDS, compat_names=False, max_bytes=2**31
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * ODDS.get(guess["encoding"] or "", 1))
    return content.decode(best["encoding"] or "utf-8", errors="replace")


def _delimited(text: str, delimiter: str) -> Lines:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    first_line = 1
    try:
        for cells in reader:
            yield first_line, cells
            first_line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableFile(_("Line %(line)d cannot be read: %(why)s") % {"line": first_line, "why": error}) from None


def _worksheets(content: bytes) -> list[Sheet]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED_BYTES:
                raise UnreadableFile(_("The workbook is too large once unpacked. Save the sheet as CSV."))
        with warnings.catch_warnings(action="ignore"):
            sheets = []
            for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # Some programs state them wrongly.
                if lines := _filled(sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True)):
                    sheets.append(Sheet(iter(lines), sheet.title, is_hidden=sheet.sheet_state != "visible"))
            return sheets
    except UnreadableFile:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in the zip and XML readers.
        raise UnreadableFile(_("That file is not a workbook that can be read. Save it as XLSX or CSV.")) from error


def _filled(rows: Iterable[tuple[object, ...]]) -> list[tuple[int, list[str]]]:
    numbered = enumerate(islice(rows, LAST_LINE), 1)
    return [(line, [*map(_cell_text, row)]) for line, row in numbered if row.count(None) < len(row)]


def _cell_text(value: object) -> str:
    match value:
        case None:
            return ""
        case timedelta():
            return "{:02}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
        case datetime() if value.year <= 1904:  # A time, on the spreadsheet's day zero.
            return _cell_text(value.time())
        case time():
            return _cell_text(timedelta(hours=value.hour, minutes=value.minute, seconds=value.second))
        case date():
            return value.isoformat()
        case float() if value.is_integer():
            return str(int(value))
        case float():  # To a spreadsheet's 15 digits, so that 1.15 × 3.5 is 4.025 and not 4.0249999999999995.
            return Number(f"{Decimal(f'{value:.15g}'):f}")
    return str(value)
