"""Migrating safely, and copying a SQLite space out and back."""

import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from reservo_site.operations.disk import require_room

MIGRATION_LOCK = 7_365_737_276
DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def pending_migrations() -> list[Migration]:
    executor = MigrationExecutor(connection)
    return [migration for migration, _ in executor.migration_plan(executor.loader.graph.leaf_nodes())]


def migrate(*, backup: bool = True) -> None:
    if connection.vendor != "postgresql":
        if pending_migrations():
            call_command("migrate", verbosity=0, backup=backup)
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
    with closing(sqlite3.connect(source, timeout=30)) as old:
        (size_bytes,) = old.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
        require_room(target.parent, size_bytes)
        with closing(sqlite3.connect(target, timeout=30)) as new:
            old.backup(new)


def replace_database(backup: Path) -> Path:
    """All or nothing. Returns the new folder that holds what was replaced."""
    live = live_file()
    try:
        aside = Path(tempfile.mkdtemp(prefix=f"replaced-{timezone.localtime():%Y%m%d-%H%M%S}-", dir=live.parent))
    except OSError as error:
        raise CommandError(f"Nothing was restored: {_reason(error)}.") from None
    copy = aside / "unfinished"
    try:
        is_sound = _copy_if_sound(live, copy)
        # A sound database is overwritten in one transaction, which a running server follows.
        copy_database(backup, live if is_sound else copy)
    except (OSError, sqlite3.Error) as error:
        shutil.rmtree(aside)
        raise CommandError(f"Nothing was restored: {_reason(error)}.") from None
    if is_sound:
        copy.replace(aside / live.name)
    else:
        for suffix in ("", "-wal", "-shm", "-journal"):
            with suppress(FileNotFoundError):
                live.with_name(live.name + suffix).replace(aside / (live.name + suffix))
        copy.replace(live)
    with closing(sqlite3.connect(live, timeout=30)) as database:
        database.execute("PRAGMA user_version=0")  # It is a backup no longer.
    return aside


def _copy_if_sound(live: Path, target: Path) -> bool:
    """False if it is missing or too damaged to be read, which is when a backup is needed most."""
    if not live.exists():
        return False
    try:
        copy_database(live, target)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(DAMAGE):
            return False
        raise
    return True


def back_up(target: Path, *, replace: bool = False) -> None:
    """Only a whole copy ever has the name."""
    if not (source := live_file()).exists():
        raise CommandError(f"There is no space in {source.parent}. Check RESERVO_DATA_DIR.")
    try:
        if target.exists() and not replace:
            raise FileExistsError("File exists")
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=target.parent) as drafts:
            (draft := Path(drafts, target.name)).touch(0o600)
            copy_database(source, draft)
            with closing(sqlite3.connect(draft)) as copy:
                copy.execute("PRAGMA journal_mode=DELETE")  # One file, with no log beside it.
                minutes = int(timezone.now().timestamp()) // 60
                copy.execute(f"PRAGMA user_version={minutes}")  # Copying a file loses its date.
            draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"Cannot create {target}: {_reason(error)}.") from None


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def taken_at(backup: Path) -> datetime:
    """The minute that `back_up` wrote into it, or failing that the file's own date."""
    with read_only(backup) as database:
        (minutes,) = database.execute("PRAGMA user_version").fetchone()
    return datetime.fromtimestamp(minutes * 60 or backup.stat().st_mtime, UTC)
