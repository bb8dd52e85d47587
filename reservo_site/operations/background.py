"""What a server or worker does beside its requests: the apps' jobs, on one scheduler, and warming the engine up."""

import ctypes
import gc
import logging
import platform
import sched
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from reservo_site.common.registries import Job, declared
from reservo_site.common.text import one_line
from reservo_site.concierge.builtin.warmup import engine_status, warm_up
from reservo_site.concierge.providers import BUILTIN, remote_model
from reservo_site.operations.models import Incident, JobRun

logger = logging.getLogger(__name__)

M_ARENA_MAX = -8  # From glibc's malloc.h.

_failing: set[str] = set()


def all_jobs() -> list[Job]:
    return sorted(declared("jobs", "JOBS"), key=lambda job: job.runs_last)


def run_job(job: Job) -> None:
    try:
        job.work(now=timezone.now())
    except Exception as error:
        with suppress(Error):  # The database may be what failed.
            Incident.note(job.name, one_line(f"{type(error).__name__}: {error}")[:500])
        raise
    Incident.clear(job.name)
    if job.is_watched:
        JobRun.objects.update_or_create(name=job.name, defaults={"finished_at": timezone.now()})


def start_with_the_server() -> None:
    """With workers, a web process only serves pages."""
    if not settings.RESERVO_WORKERS:
        start_background_work()


@cache
def start_background_work() -> None:
    if platform.libc_ver()[0] == "glibc":  # It would give each thread a heap, and none could reuse what another freed.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    scheduler = sched.scheduler()
    for job in all_jobs():
        scheduler.enter(0, 0, _when_due, (scheduler, job, None))
    _start("scheduler", scheduler.run)
    sys.stderr.write(f"{engine_status()}\n")
    _start("warm-up", _warm_up)


def _when_due(scheduler: sched.scheduler, job: Job, last_run: threading.Thread | None) -> None:
    """Each run has a thread for as long as it lasts, so a slow job holds up no other, and never overlaps itself."""
    if not (last_run and last_run.is_alive()):
        last_run = _start(job.name, partial(_run_and_log, job))
    scheduler.enter(job.every_seconds, 0, _when_due, (scheduler, job, last_run))


def _start(name: str, work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, name=name, daemon=True)  # Stopping the server waits for none of them.
    thread.start()
    return thread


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


def _run_and_log(job: Job) -> None:
    try:
        run_job(job)
        _failing.discard(job.name)
    except Exception as error:
        if job.name not in _failing:  # Once, and not every two seconds for as long as the database is down.
            logger.error("The %s job failed: %s", job.name, error, exc_info=not isinstance(error, Error))
        _failing.add(job.name)
    finally:
        connection.close()
