"""Puts the id of the turn being answered on every log line."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_turn_id: ContextVar[int | None] = ContextVar("turn_id", default=None)


@contextmanager
def logging_turn(turn_id: int) -> Iterator[None]:
    token = _turn_id.set(turn_id)
    try:
        yield
    finally:
        _turn_id.reset(token)


class TurnFilter(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.turn = _turn_id.get() or "-"
        return True
