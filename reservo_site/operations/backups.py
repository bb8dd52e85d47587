"""The nightly backup of a SQLite space."""

import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection

from reservo_site.common import formats
from reservo_site.operations.database import back_up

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
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as drafts:
        back_up(draft := Path(drafts) / target.name)
        draft.replace(target)  # Only a whole copy ever has the name.
    for old in nightly_backups()[:-kept]:
        old.unlink(missing_ok=True)
