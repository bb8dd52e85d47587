"""Sets the interpreter up for a process with hundreds of threads in mid-turn."""

import sys
from contextlib import suppress

MOST_OPEN_FILES = 8192


def prepare_for_many_threads() -> None:
    # A thread in a transaction needs the interpreter back after each statement, while others wait for it.
    sys.setswitchinterval(0.001)
    # Every member and every model call holds a socket, and the usual limit is 1,024 files, or 256 on macOS.
    with suppress(ImportError, ValueError, OSError):
        import resource  # Windows has neither the module nor the limit.

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < MOST_OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < MOST_OPEN_FILES else MOST_OPEN_FILES, hard))
