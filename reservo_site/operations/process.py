"""Sets the interpreter up for a process with hundreds of threads in mid-turn."""

import ctypes
import sys
from contextlib import suppress

MOST_OPEN_FILES = 8192
M_ARENA_MAX = -8  # From glibc's malloc.h.


def prepare_for_many_threads() -> None:
    """Call this before any of them starts."""
    _call_glibc("mallopt", M_ARENA_MAX, 2)  # Or threads keep freed memory in up to eight heaps for each core.
    # Every member and every model call holds a socket, and the usual limit is 1,024 files, or 256 on macOS.
    with suppress(ImportError, ValueError, OSError):
        import resource  # Windows has neither the module nor the limit.

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < MOST_OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < MOST_OPEN_FILES else MOST_OPEN_FILES, hard))


def release_free_memory() -> None:
    """Training a classifier takes hundreds of megabytes, which glibc keeps unless it is asked."""
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
