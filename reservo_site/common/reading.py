"""Lets a short piece of work read each of the space's figures once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Given = ParamSpec("Given")
Result = TypeVar("Result")

_results: ContextVar[dict[object, Any] | None] = ContextVar("results", default=None)


@contextmanager
def reading_once() -> Iterator[None]:
    """Nothing outlasts the block. Never change such a figure inside it, since a later read would miss that."""
    token = _results.set({})
    try:
        yield
    finally:
        _results.reset(token)


def read_once(read: Callable[Given, Result]) -> Callable[Given, Result]:
    """Inside `reading_once`, equal calls share one result, which nobody may change. Elsewhere every call reads."""

    @wraps(read)
    def shared(*args: Given.args, **kwargs: Given.kwargs) -> Result:
        if (results := _results.get()) is None:
            return read(*args, **kwargs)
        if (key := (read, args, *kwargs.items())) not in results:
            results[key] = read(*args, **kwargs)
        result: Result = results[key]
        return result

    return shared
