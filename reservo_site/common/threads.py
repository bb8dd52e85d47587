"""The one way to run work on another thread."""

import contextvars
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.utils import timezone, translation

Result = TypeVar("Result")


def release_connection() -> None:
    """Let go of this thread's database connection before a long wait, since PostgreSQL's pool has few."""
    ours = connections[DEFAULT_DB_ALIAS]
    if ours.connection is not None and not ours.in_atomic_block:
        ours.close()


class Threads:
    """A bounded pool whose jobs keep the caller's language, time zone and log context."""

    def __init__(self, *, name: str, size: int) -> None:
        self._pool = ThreadPoolExecutor(max_workers=size, thread_name_prefix=name)

    def submit(self, job: Callable[[], Result]) -> Future[Result]:
        language, zone = translation.get_language(), timezone.get_current_timezone()

        def in_place() -> Result:
            # The job has a copy of the context, so there is nothing to restore afterwards.
            timezone.activate(zone)
            if language:
                translation.activate(language)
            else:
                translation.deactivate_all()
            try:
                return job()
            finally:
                connection.close()

        return self._pool.submit(contextvars.copy_context().run, in_place)
