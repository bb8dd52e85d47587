"""Keeps a busy process's threads together on one core, on Linux.

One thread runs Python at a time, and every query or socket call hands the interpreter to another. When that one wakes
on another core it finds nothing in the cache, which makes a turn about a quarter dearer.
"""

import os
import random
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

# Shares of one core.
BUSY = 0.4
WORTH_MOVING = 0.2


@dataclass(frozen=True)
class Reading:
    """Running totals, in seconds."""

    clock: float
    ours: float
    idle: dict[int, float]  # By core.

    @classmethod
    def take(cls) -> Self:
        rows = [line.split() for line in Path("/proc/stat").read_text().splitlines() if line.startswith("cpu")]
        idle = {int(row[0][3:]): int(row[4]) / os.sysconf("SC_CLK_TCK") for row in rows[1:]}
        return cls(time.monotonic(), time.process_time(), idle)


def best_core(before: Reading, after: Reading, *, allowed: set[int], current: int | None) -> int | None:
    """None leaves the choice to the kernel."""
    seconds = after.clock - before.clock
    ours = (after.ours - before.ours) / seconds
    # A sandbox may report no idle time at all, and then every process would choose the same core.
    known = [core for core in allowed if before.idle.get(core) and after.idle.get(core)]
    room = {core: (after.idle[core] - before.idle[core]) / seconds for core in known}
    if ours < BUSY or len(room) < 2:
        return None
    if current in room:
        room[current] += ours + WORTH_MOVING
    return max(room, key=room.__getitem__)


def keep_to_one_core() -> None:
    """Runs for ever, on a thread of its own."""
    with suppress(OSError):  # A sandbox may hide /proc, or forbid choosing cores.
        allowed, current, reading = os.sched_getaffinity(0), None, Reading.take()
        while True:
            time.sleep(1)
            before, reading = reading, Reading.take()
            core = best_core(before, reading, allowed=allowed, current=current)
            # A move waits for the toss of a coin, or two processes on one core would leave it together for ever.
            if core != current and (None in (core, current) or random.random() < 0.5):
                _confine_threads(allowed if core is None else {core})
                current = core


def _confine_threads(cores: set[int]) -> None:
    for thread in Path("/proc/self/task").iterdir():
        with suppress(ProcessLookupError):  # It has just ended.
            os.sched_setaffinity(int(thread.name), cores)
