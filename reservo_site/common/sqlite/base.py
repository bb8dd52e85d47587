"""Django's SQLite backend, for a process with hundreds of threads: they queue to write, and share connections."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

WRITES = ("INSERT", "UPDATE", "DELETE")
MOST_IDLE = 32

# SQLite has no queue. Its writers sleep ever longer between tries, so under load the oldest starve.
_writing = threading.Lock()
# By file. A new connection parses the whole schema, which costs more than most requests' queries.
_idle: defaultdict[str, list[sqlite3.Connection]] = defaultdict(list)


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._is_writing = False
        self.execute_wrappers.append(self._queue_lone_writes)

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        self._idle = _idle[conn_params["database"]]
        with suppress(IndexError):
            return self._idle.pop()
        connection: sqlite3.Connection = super().get_new_connection(conn_params)
        return connection

    def _close(self) -> None:
        try:
            if self.connection.in_transaction or self.errors_occurred or len(self._idle) >= MOST_IDLE:
                super()._close()
            else:
                self._idle.append(self.connection)
        finally:
            self._let_the_next_write()

    def _start_transaction_under_autocommit(self) -> None:
        self._wait_to_write()
        try:
            super()._start_transaction_under_autocommit()
        except BaseException:
            self._let_the_next_write()
            raise

    def _commit(self) -> None:
        super()._commit()  # If this fails, Django rolls back.
        self._let_the_next_write()

    def _rollback(self) -> None:
        try:
            super()._rollback()
        finally:
            self._let_the_next_write()

    def _queue_lone_writes(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self._is_writing or not sql.startswith(WRITES):
            return execute(sql, *rest)
        self._wait_to_write()
        try:
            return execute(sql, *rest)
        finally:
            self._let_the_next_write()

    def _wait_to_write(self) -> None:
        if not _writing.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"]):
            raise OperationalError("database is locked")
        self._is_writing = True

    def _let_the_next_write(self) -> None:
        if self._is_writing:
            self._is_writing = False
            _writing.release()
