"""From a file's bytes to rows of text under known column names."""

import codecs
import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import islice

from django.utils.translation import gettext as _

from reservo_site.common import formats
from reservo_site.common.text import fold, one_line

LARGEST_BYTES = 2 * 1024 * 1024
LARGEST_UNPACKED_BYTES = 30 * 1024 * 1024
MOST_ROWS = 5000
MOST_COLUMNS = 60
HEADER_WITHIN = 25  # Rows, counting a title and notes above it.
DELIMITERS = ",;\t|"

Lines = Iterable[tuple[int, list[str]]]


class UnreadableFile(Exception):
    pass


@dataclass(frozen=True)
class Column:
    english: Sequence[str]
    spanish: Sequence[str]
    required: bool = True


@dataclass(frozen=True)
class Row:
    line: int
    values: dict[str, str]
    overflows: bool = False  # It has more cells than the header, so they may all have slipped.


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    is_spanish: bool


def read_table(content: bytes, columns: Mapping[str, Column]) -> Table:
    if len(content) > LARGEST_BYTES:
        raise UnreadableFile(_("The file is larger than %(size)d MB. Split it.") % {"size": LARGEST_BYTES // 2**20})
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnreadableFile(_("That is an old or protected Excel file. Save it as XLSX or CSV."))
    readings = _sheets(content) if content.startswith(b"PK\x03\x04") else _delimited(_decode(content))
    closest: dict[str, int] = {}
    for lines in map(iter, readings):
        for _line, cells in islice(lines, HEADER_WITHIN):
            places = _places(cells, columns)
            if all(name in places for name, column in columns.items() if column.required):
                return _table(lines, cells, columns)
            closest = max(closest, places, key=len)
    absent = [f"{c.english[0]} / {c.spanish[0]}" for name, c in columns.items() if c.required and name not in closest]
    raise UnreadableFile(
        _("No header row was found with these columns: %(names)s.") % {"names": formats.all_of(absent)}
    )


def _decode(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    if content[:200].count(0) > 20:  # UTF-16 with no mark.
        return content.decode("utf-16-be" if content[0] == 0 else "utf-16-le", errors="replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        # Windows-1252 leaves these bytes to punctuation, where old Macs keep their accented letters.
        is_mac = re.search(rb"[A-Za-z][\x87\x8e\x96\x97\x9c][a-z]", content) and not re.search(rb"[\xe0-\xfc]", content)
        return content.decode("mac_roman" if is_mac else "cp1252", errors="replace")


def _delimited(text: str) -> Iterator[Lines]:
    """One reading for each delimiter. The right one is that under which a header appears."""

    def lines(delimiter: str) -> Lines:
        reader = csv.reader(
            io.StringIO(text.replace("\x1a", ""), newline=None), delimiter=delimiter, skipinitialspace=True
        )
        first_line = 1
        try:
            for cells in reader:
                if any("\n" in cell and cell.count(delimiter) > 3 for cell in cells):  # It has swallowed whole rows.
                    raise UnreadableFile(
                        _("Line %(line)d opens a quotation mark that it does not close.") % {"line": first_line}
                    )
                yield first_line, cells
                first_line = reader.line_num + 1
        except csv.Error as error:
            raise UnreadableFile(
                _("Line %(line)d cannot be read: %(why)s") % {"line": first_line, "why": error}
            ) from None

    return map(lines, DELIMITERS)


def _sheets(content: bytes) -> list[Lines]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED_BYTES:
                raise UnreadableFile(_("The workbook is too large once unpacked. Save the sheet as CSV."))
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets: list[Lines] = []
            for sheet in workbook.worksheets[:10]:
                sheet.reset_dimensions()  # Some programs state them wrongly.
                rows = islice(sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True), 4 * MOST_ROWS)
                sheets.append([(line, [*map(_cell_text, row)]) for line, row in enumerate(rows, 1)])
            return sheets
    except UnreadableFile:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in the zip and XML readers.
        raise UnreadableFile(_("That file is not a workbook that can be read. Save it as XLSX or CSV.")) from error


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
    return str(value)


def _header_key(cell: str) -> str:
    return re.sub(r"[^a-z]", "", re.sub(r"\(.*?\)|\[.*?\]", "", fold(cell)))


def _places(cells: list[str], columns: Mapping[str, Column]) -> dict[str, int]:
    """Where each column is. A column's first name is preferred, so "nombre" can be a name or a member."""
    keys = [_header_key(cell) for cell in cells[:MOST_COLUMNS]]
    places = {}
    for name, column in columns.items():
        known = (key for label in (*column.english, *column.spanish) if (key := _header_key(label)) in keys)
        if first := next(known, None):
            places[name] = keys.index(first)
    return places


def _table(lines: Lines, header: list[str], columns: Mapping[str, Column]) -> Table:
    places, keys = _places(header, columns), [_header_key(cell) for cell in header]
    for place in places.values():
        if keys.count(keys[place]) > 1:
            raise UnreadableFile(_("The column “%(name)s” appears twice.") % {"name": header[place]})
    rows = []
    for line, raw in lines:
        cells = [one_line(re.sub("[\ufeff\u200b]", "", unicodedata.normalize("NFC", cell))) for cell in raw]
        values = {name: cells[place] if place < len(cells) else "" for name, place in places.items()}
        if any(cells) and _places(cells, columns) != places:  # Not an empty row, nor the header again.
            rows.append(Row(line, values, overflows=any(cells[len(header) :])))
        if len(rows) > MOST_ROWS:
            raise UnreadableFile(_("The file has more than %(most)d rows. Split it.") % {"most": MOST_ROWS})
    spanish = [keys[place] in map(_header_key, columns[name].spanish) for name, place in places.items()]
    return Table(rows, is_spanish=sum(spanish) > len(spanish) / 2)
