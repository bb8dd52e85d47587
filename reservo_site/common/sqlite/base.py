"""Django's SQLite backend, for a process with hundreds of threads: they queue to write."""

import threading
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

WRITES = ("INSERT", "UPDATE", "DELETE")

# SQLite has no queue. Its writers sleep ever longer between tries, so under load the oldest starve.
_writing = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._is_writing = False
        self.execute_wrappers.append(self._queue_lone_writes)

    def _close(self) -> None:
        try:
            super()._close()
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
