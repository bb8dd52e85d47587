"""Our SQLite backend's queue of writers."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import IntegrityError, OperationalError
from django.db.utils import ConnectionHandler

from reservo_site.environment import sqlite_database


@pytest.fixture
def connect(tmp_path, django_db_blocker):
    database = sqlite_database(tmp_path / "own.sqlite3")
    database["OPTIONS"]["timeout"] = 0.2

    def connect():
        return closing(ConnectionHandler({"default": database})["default"])

    with django_db_blocker.unblock():
        with connect() as connection:
            connection.cursor().execute("CREATE TABLE notes (id INTEGER PRIMARY KEY)")
        yield connect


def begin(connection):
    connection.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)


def write_from_another_thread(connect, number):
    def write():
        with connect() as connection:
            connection.cursor().execute("INSERT INTO notes VALUES (%s)", [number])
            return [row[0] for row in connection.cursor().execute("SELECT id FROM notes").fetchall()]

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(write).result()


@pytest.mark.parametrize(("ending", "kept"), [("commit", [1, 2]), ("rollback", [2]), ("close", [2])])
def test_a_writer_waits_for_a_transaction_however_that_ends(connect, ending, kept):
    with connect() as connection:
        begin(connection)
        connection.cursor().execute("INSERT INTO notes VALUES (1)")
        with pytest.raises(OperationalError, match="locked"):
            write_from_another_thread(connect, 2)
        getattr(connection, ending)()
        assert write_from_another_thread(connect, 2) == kept


def test_a_write_that_fails_holds_nobody_up(connect):
    write_from_another_thread(connect, 1)
    with connect() as connection:
        with pytest.raises(IntegrityError):
            connection.cursor().execute("INSERT INTO notes VALUES (1)")
        assert write_from_another_thread(connect, 2) == [1, 2]
