"""What a server or worker does beside its requests: the apps' jobs, on one scheduler, and warming the engine up."""

import ctypes
import gc
import logging
import platform
import sys
import threading
from contextlib import suppress
from datetime import UTC
from functools import cache

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from reservo_site.common.registries import Job, declared
from reservo_site.common.text import one_line
from reservo_site.concierge.builtin.warmup import engine_status, warm_up
from reservo_site.concierge.providers import BUILTIN, remote_model
from reservo_site.operations.models import Incident, JobRun

logger = logging.getLogger(__name__)

JOBS_AT_ONCE = 6  # More than can be slow together: mail, the backup and retention.
M_ARENA_MAX = -8  # From glibc's malloc.h.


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
    scheduler = BackgroundScheduler(executors={"default": ThreadPoolExecutor(JOBS_AT_ONCE)}, timezone=UTC)
    failing: set[str] = set()
    for job in all_jobs():
        when = {"seconds": job.every_seconds, "next_run_time": timezone.now(), "misfire_grace_time": None}
        scheduler.add_job(_run_and_log, "interval", [job, failing], **when)
    scheduler.start()
    sys.stderr.write(f"{engine_status()}\n")
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()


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


def _run_and_log(job: Job, failing: set[str]) -> None:
    try:
        run_job(job)
        failing.discard(job.name)
    except Exception as error:
        if job.name not in failing:  # Once, and not every two seconds for as long as the database is down.
            logger.error("The %s job failed: %s", job.name, error, exc_info=not isinstance(error, Error))
        failing.add(job.name)
    finally:
        connection.close()
