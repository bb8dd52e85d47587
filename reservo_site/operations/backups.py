"""The backups that a SQLite space takes by itself: each night, and before an upgrade."""

from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from reservo_site.common import formats
from reservo_site.operations.database import back_up, pending_migrations

DUE_AFTER_MIDNIGHT = timedelta(hours=3)
RECENT = timedelta(hours=36)


def nightly_backups() -> list[Path]:
    """Oldest first. Other files in the folder are not ours to count or delete."""
    return sorted(settings.RESERVO_BACKUP_DIR.glob("nightly-????-??-??.sqlite3"))


def back_up_nightly(*, now: datetime) -> None:
    """A night that the jobs missed is made up for when they next run."""
    folder, kept = settings.RESERVO_BACKUP_DIR, settings.RESERVO_BACKUPS_KEPT
    target = folder / f"nightly-{formats.local(now) - DUE_AFTER_MIDNIGHT:%Y-%m-%d}.sqlite3"
    if connection.vendor != "sqlite" or not kept or target.exists():
        return
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    back_up(target, replace=True)  # Another process may be making it too.
    for old in nightly_backups()[:-kept]:
        old.unlink(missing_ok=True)


def back_up_before_migrating() -> None:
    """Named after the next migration, so that a server which keeps failing at it does not fill the disk with copies."""
    if connection.vendor != "sqlite" or not MigrationRecorder(connection).applied_migrations():
        return
    if pending := pending_migrations():
        try:
            settings.RESERVO_BACKUP_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
            back_up(settings.RESERVO_BACKUP_DIR / f"before-{pending[0]}.sqlite3", replace=True)
        except (OSError, CommandError) as error:
            remedy = "Mend that, or run the migrate command with --no-backup."
            raise CommandError(f"Nothing was migrated, as no backup could be taken first.\n{error}\n{remedy}") from None
