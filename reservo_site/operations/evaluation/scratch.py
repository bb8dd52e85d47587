"""A demo space in a temporary SQLite file, standing in for the real database."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import Error, connections
from django.db.utils import ConnectionHandler
from django.test.utils import override_settings

from agents.models import ModelPrice
from reservo_site import environment
from reservo_site.operations.database import copy_database, migrate
from reservo_site.operations.demo.space import load_demo_space


@contextmanager
def scratch_space() -> Iterator[Callable[[], None]]:
    """Gives a function that puts the space back as new. Only the real space's model prices are read."""
    try:
        prices = list(ModelPrice.objects.all())
    except Error:
        prices = []  # Not migrated, or not reachable: the cost then shows as zero.
    real = connections.settings["default"]
    with tempfile.TemporaryDirectory() as folder:
        live, new = Path(folder, "live.sqlite3"), Path(folder, "new.sqlite3")
        _use(ConnectionHandler({"default": environment.sqlite_database(live)}).settings["default"])
        try:
            with override_settings(MIGRATION_MODULES={"procrastinate": None}):  # Its tables need PostgreSQL.
                migrate()
            load_demo_space()
            ModelPrice.objects.bulk_create(prices)
            copy_database(live, new)
            yield lambda: copy_database(new, live)
        finally:
            _use(real)


def _use(database: dict[str, object]) -> None:
    connections["default"].close()
    connections.settings["default"] = database
    del connections["default"]
