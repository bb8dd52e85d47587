"""A scratch demo space in this process, and the lines that benchmarks print."""

import atexit
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable

import django


def scratch_folder() -> str:
    folder = tempfile.mkdtemp(prefix="reservo-bench-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def set_up(**settings: str) -> None:
    """Call this before importing any model."""
    os.environ.update(settings, RESERVO_DATA_DIR=scratch_folder(), RESERVO_ALLOWED_HOSTS="testserver")
    os.environ["DJANGO_SETTINGS_MODULE"] = "reservo_site.settings"
    django.setup()
    from reservo_site.operations.database import migrate
    from reservo_site.operations.demo.space import load_demo_space

    migrate()
    load_demo_space()


def milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def median_ms(work: Callable[[], object], runs: int) -> float:
    return statistics.median(milliseconds(work) for _ in range(runs))


def report(what: str, value: float, most: float, detail: str = "") -> None:
    verdict = "ok  " if value <= most else "MISS"
    print(f"{verdict} {what}: {value:.2f} (at most {most:g})  {detail}", flush=True)
