"""Ways to get a database into a known state without doing the work again."""

import fcntl
import sqlite3
import subprocess
import sys
from contextlib import closing

from django.db import connection, transaction

from tests.support.environment import ROOT, clean_environment, run_folder

WRITES = ("INSERT", "UPDATE", "DELETE")
_recordings = {}


def migrate(**settings):
    environment = clean_environment(**settings)
    subprocess.run([sys.executable, ROOT / "manage.py", "migrate", "-v0"], env=environment, check=True)


def migrated():
    """A SQLite file as `migrate` leaves it. The first of a run's workers to ask makes it, and the others wait."""
    folder = run_folder()
    file = folder / "migrated.sqlite3"
    with (folder / "migrating").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not file.exists():
            migrate(RESERVO_DATA_DIR=str(folder / "new"))
            copy(folder / "new/reservo.sqlite3", file)
    return file


def copy(source, target):
    """Connections that are open on the target follow."""
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def load_once(load):
    """Calls `load` the first time, and afterwards repeats the statements with which it wrote.

    They name rows by id, so they are repeated only where the ids will come out the same.
    """
    if connection.vendor != "sqlite":
        load()
        return
    with connection.cursor() as cursor:
        key = (load, *cursor.execute("SELECT name, seq FROM sqlite_sequence").fetchall())
    if key in _recordings:
        with transaction.atomic(), connection.cursor() as cursor:
            for sql, values, many in _recordings[key]:
                (cursor.executemany if many else cursor.execute)(sql, values)
        return
    statements = []

    def record(execute, sql, values, many, context):
        if sql.startswith(WRITES):
            statements.append((sql, values, many))
        return execute(sql, values, many, context)

    with connection.execute_wrapper(record):
        load()
    _recordings[key] = statements
