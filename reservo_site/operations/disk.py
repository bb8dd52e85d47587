"""The room that is left on the disk of a SQLite space. PostgreSQL's disk is its own server's affair."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from django.db import connection

MEGABYTE = 1024 * 1024
RESERVE = MEGABYTE  # With less, SQLite's log can hardly grow.
COMFORT = 50 * MEGABYTE


@dataclass(frozen=True)
class Disk:
    folder: Path
    free_bytes: int
    database_bytes: int

    @property
    def is_full(self) -> bool:
        return self.free_bytes < RESERVE

    @property
    def is_nearly_full(self) -> bool:
        """Restoring a backup takes room for two copies."""
        return self.free_bytes < 2 * self.database_bytes + COMFORT


def database_disk() -> Disk | None:
    file = Path(connection.settings_dict["NAME"])
    if connection.vendor != "sqlite" or not file.exists():
        return None
    return Disk(file.parent, shutil.disk_usage(file).free, file.stat().st_size)


def require_room(folder: Path, size_bytes: int) -> None:
    """Finding out by writing would take the last of the room from a running server."""
    needed, free = size_bytes + RESERVE, shutil.disk_usage(folder).free
    if free < needed:
        raise OSError(f"the disk is too full, with {(needed - free) / MEGABYTE:.1f} MB less than a copy needs")
