"""What restoring a backup would undo."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from reservo_site.operations.database import live_file, read_only

TABLES = {
    "accounts_user": "New members",
    "bookings_booking": "New bookings",
    "bookings_bookingevent": "Entries in bookings' histories",
    "bookings_charge": "Ledger lines",
    "bookings_issuedstatement": "Issued statements, whose numbers will be given out again",
    "chat_turn": "Messages",
}


def describe_losses(backup: Path) -> list[str]:
    if not live_file().exists():
        return ["There is no space here yet, so nothing is lost."]
    try:
        with read_only(live_file()) as live, read_only(backup) as old:
            counts = {label: _added(table, live, old) for table, label in TABLES.items()}
            revived = sorted(_erased(live) - _erased(old))
    except sqlite3.Error as error:
        return [f"The present space cannot be read ({error}), so what is lost cannot be counted."]
    lines = ["Every change since then is lost, settings included."]
    lines += [f"  {label}: {count}" for label, count in counts.items() if count]
    if revived:
        lines.append(f"Members who were erased since come back. Erase them again: ids {', '.join(map(str, revived))}.")
    return lines


def _added(table: str, live: sqlite3.Connection, old: sqlite3.Connection) -> int:
    last = _column(old, f"SELECT id FROM {table} ORDER BY id DESC LIMIT 1") or [0]
    return sum(_column(live, f"SELECT COUNT(*) FROM {table} WHERE id > {last[0]:d}"))


def _erased(database: sqlite3.Connection) -> set[int]:
    return set(_column(database, "SELECT id FROM accounts_user WHERE erased_at IS NOT NULL"))


def _column(database: sqlite3.Connection, query: str) -> list[int]:
    with suppress(sqlite3.OperationalError):  # An older release's database lacks some tables and columns.
        return [value for (value,) in database.execute(query)]
    return []
