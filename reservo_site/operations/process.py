"""What a long-running process asks of the operating system."""

import ctypes
import sys
from contextlib import suppress

MOST_OPEN_FILES = 8192


def allow_many_open_files() -> None:
    """Every member and every model call holds a socket, and the usual limit is 1,024 files, or 256 on macOS."""
    with suppress(ImportError, ValueError, OSError):
        import resource  # Windows has neither the module nor the limit.

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < MOST_OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < MOST_OPEN_FILES else MOST_OPEN_FILES, hard))


def release_free_memory() -> None:
    """Loading the engine leaves megabytes free, which glibc keeps unless it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
