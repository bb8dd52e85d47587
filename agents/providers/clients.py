"""Shares calls out among several clients. Unused here, and kept because it is public."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

Client = TypeVar("Client")

CALLS_A_CLIENT = 12


class Clients(Generic[Client]):
    """Makes another only when all are full, and lends the last one used, whose connections are still open."""

    def __init__(self, make: Callable[[], Client]) -> None:
        self.first = make()
        self._make, self._free, self._lock = make, [self.first] * CALLS_A_CLIENT, threading.Lock()

    @contextmanager
    def lend(self) -> Iterator[Client]:
        with self._lock:
            if not self._free:
                self._free += [self._make()] * CALLS_A_CLIENT
            client = self._free.pop()
        try:
            yield client
        finally:
            self._free.append(client)
