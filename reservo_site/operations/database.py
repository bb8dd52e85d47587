"""Migrating safely, and copying a SQLite space out and back."""

import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

MIGRATION_LOCK = 7_365_737_276


def pending_migrations() -> int:
    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate() -> None:
    if connection.vendor != "postgresql":
        if pending_migrations():
            call_command("migrate", verbosity=0)
        return
    # Web processes that start together take turns.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            if pending_migrations():
                call_command("migrate", verbosity=0)
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
    connection.close()


def live_file() -> Path:
    if connection.vendor != "sqlite":
        raise CommandError("This space is on PostgreSQL. Use pg_dump and pg_restore.")
    return Path(connection.settings_dict["NAME"])


def read_only(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True))


def check_is_a_space(path: Path) -> None:
    try:
        with read_only(path) as database:
            (verdict,) = database.execute("PRAGMA integrity_check").fetchone()
            applied = set(database.execute("SELECT app, name FROM django_migrations"))
            database.execute("SELECT 1 FROM bookings_booking LIMIT 1")
    except sqlite3.Error as error:
        raise CommandError(f"{path} is not a Reservo database: {error}.") from None
    if verdict != "ok":
        raise CommandError(f"{path} is damaged: {verdict}.")
    if applied - set(MigrationLoader(None).disk_migrations):  # With no connection, since the live file may be damaged.
        raise CommandError(f"{path} was made by a newer Reservo. Upgrade first.")


def copy_database(source: Path, target: Path) -> None:
    """Through SQLite's backup interface, which gives one consistent moment while others keep writing."""
    with closing(sqlite3.connect(source, timeout=30)) as old, closing(sqlite3.connect(target, timeout=30)) as new:
        old.backup(new)


def replace_database(backup: Path, *, keeping_old_in: Path) -> None:
    live = live_file()
    try:
        copy_database(live, keeping_old_in / live.name)
    except sqlite3.DatabaseError:  # Too damaged to be read, which is when a backup is needed most.
        for file in live.parent.glob(f"{live.name}*"):
            file.replace(keeping_old_in / file.name)
    copy_database(backup, live)
    with closing(sqlite3.connect(live, timeout=30)) as database:
        database.execute("PRAGMA user_version=0")  # It is a backup no longer.


def back_up(target: Path) -> None:
    if not (source := live_file()).exists():
        raise CommandError(f"There is no space in {source.parent}. Check RESERVO_DATA_DIR.")
    try:
        os.close(os.open(target, os.O_CREAT | os.O_EXCL, 0o600))
    except OSError as error:
        raise CommandError(f"Cannot create {target}: {error.strerror}.") from None
    copy_database(source, target)
    with closing(sqlite3.connect(target)) as copy:
        copy.execute("PRAGMA journal_mode=DELETE")  # One file, with no log beside it.
        copy.execute(f"PRAGMA user_version={int(timezone.now().timestamp()) // 60}")  # Copying a file loses its date.


def taken_at(backup: Path) -> datetime:
    """The minute that `back_up` wrote into it, or failing that the file's own date."""
    with read_only(backup) as database:
        (minutes,) = database.execute("PRAGMA user_version").fetchone()
    return datetime.fromtimestamp(minutes * 60 or backup.stat().st_mtime, UTC)
