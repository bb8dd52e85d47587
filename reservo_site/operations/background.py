"""The threads that a server or worker starts: one for each job, and one that warms the engine up."""

import ctypes
import gc
import logging
import platform
import sys
import threading
import time
from collections.abc import Callable
from functools import cache, partial

from django.conf import settings
from django.db import Error, connection

from reservo_site.concierge.builtin.warmup import engine_status, warm_up
from reservo_site.concierge.providers import BUILTIN, remote_model
from reservo_site.operations.jobs import JOBS, Job

logger = logging.getLogger(__name__)

M_ARENA_MAX = -8  # From glibc's malloc.h.


def start_with_the_server() -> None:
    """With workers, a web process only serves pages."""
    if not settings.RESERVO_WORKERS:
        start_background_work()


@cache
def start_background_work() -> None:
    if platform.libc_ver()[0] == "glibc":  # It would give each thread a heap, and none could reuse what another freed.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    for job in JOBS:
        _start(job.name, partial(_repeat, job))
    sys.stderr.write(f"{engine_status()}\n")
    _start("warm-up", _warm_up)


def _start(name: str, work: Callable[[], None]) -> None:
    threading.Thread(target=work, name=name, daemon=True).start()


def _warm_up() -> None:
    try:
        if settings.RESERVO_MODEL != BUILTIN:
            remote_model(settings.RESERVO_MODEL)  # Importing an SDK takes seconds.
        warm_up()
        gc.collect()
        gc.freeze()  # What is loaded by now stays for good, and walking it would pause every thread.
    except Exception:
        logger.exception("Warming up failed")
    finally:
        connection.close()


def _repeat(job: Job) -> None:
    was_failing = False
    while True:
        try:
            job.run()
            was_failing = False
        except Exception as error:
            if not was_failing:  # Once, and not every two seconds for as long as the database is down.
                logger.error("The %s job failed: %s", job.name, error, exc_info=not isinstance(error, Error))
            was_failing = True
        finally:
            connection.close()
        time.sleep(job.every_seconds)
