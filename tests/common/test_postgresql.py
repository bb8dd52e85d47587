"""Our PostgreSQL backend tells a server that is down from a pool that is busy."""

import threading

import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler

from reservo_site import environment
from tests.support.processes import Postgres, wait_until

pytestmark = [
    pytest.mark.sqlite_only,  # Django keeps one pool for an alias, and on PostgreSQL the run's own would be found.
    pytest.mark.skipif(not Postgres.programs(), reason="PostgreSQL is not installed."),
]


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as cluster:
        yield cluster


@pytest.fixture
def connections(postgres, monkeypatch, tmp_path, django_db_blocker):
    monkeypatch.setenv("DATABASE_URL", postgres.new_database())
    monkeypatch.setenv("RESERVO_DATABASE_POOL", "1")
    handler = ConnectionHandler({"default": environment.database(tmp_path)})
    with django_db_blocker.unblock():
        yield handler
        handler["default"].close_pool()


def ask(connection):
    with connection.temporary_connection() as cursor:
        return cursor.execute("SELECT 1").fetchone()


def test_nobody_queues_for_a_server_that_is_down_and_it_is_used_as_soon_as_it_is_back(connections, postgres):
    connection = connections["default"]
    assert ask(connection) == (1,)
    postgres.stop()
    try:
        for _ in range(3):
            with pytest.raises(OperationalError, match="connection failed"):
                ask(connection)
        assert "requests_queued" not in connection.pool.get_stats()
    finally:
        postgres.start()
    assert ask(connection) == (1,)


def test_a_busy_pool_is_waited_for(connections):
    holder, answers = connections["default"], []
    holder.ensure_connection()
    holder.pool.pop_stats()
    waiter = threading.Thread(target=lambda: answers.append(ask(connections["default"])))
    waiter.start()
    wait_until(lambda: holder.pool.get_stats().get("requests_queued") == 2 or not waiter.is_alive())
    holder.close()
    waiter.join()
    assert answers == [(1,)]
