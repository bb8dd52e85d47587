"""Django's PostgreSQL backend, which queues for a busy pool but not for a server that is down.

The pool cannot tell one from the other. So its own timeout is short, and whoever reaches it knocks at the server.
"""

import threading
import time
from dataclasses import dataclass, field
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import PoolTimeout

QUEUE_SECONDS = 10
KNOCK_WAIT_SECONDS = 0.25


@dataclass
class Server:
    """What this process's threads know of it."""

    is_down: bool = False
    answered_at: float = 0
    knocking: threading.Lock = field(default_factory=threading.Lock)


_server = Server()


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if _server.is_down:
            self._knock(conn_params)
        asked_at = time.monotonic()
        try:
            connection = super().get_new_connection(conn_params)
        except PoolTimeout:
            if _server.answered_at < asked_at:
                self._knock(conn_params)
            connection = self.pool.getconn(timeout=QUEUE_SECONDS)
        _server.answered_at = time.monotonic()
        return connection

    def _knock(self, conn_params: dict[str, Any]) -> None:
        """Raises if the server is down. One thread knocks at a time, since a silent host keeps it for seconds."""
        if not _server.knocking.acquire(timeout=KNOCK_WAIT_SECONDS):
            if _server.is_down:
                raise psycopg.OperationalError("connection failed: the server does not answer")
            return
        try:
            psycopg.connect(**conn_params).close()
            _server.is_down, _server.answered_at = False, time.monotonic()
        except psycopg.OperationalError:
            _server.is_down = True
            self.close_pool()  # This turns away those who queue, and drops the dead connections.
            raise
        finally:
            _server.knocking.release()
