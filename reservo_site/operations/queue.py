"""Looks after Procrastinate's queue. Its modules are imported late, since they load only with RESERVO_WORKERS."""

from contextlib import suppress
from datetime import datetime, timedelta

from asgiref.sync import async_to_sync
from django.conf import settings

from reservo_site.operations.models import Incident

SILENCE = timedelta(seconds=30)  # Three of a worker's heartbeats.


def a_worker_is_running(*, now: datetime) -> bool:
    from procrastinate.contrib.django.models import ProcrastinateWorker

    return ProcrastinateWorker.objects.filter(last_heartbeat__gte=now - SILENCE).exists()


def clear_dead_workers_jobs(*, now: datetime) -> None:
    """They are dropped and not retried, because a turn whose lease has run out gets a new job."""
    if not settings.RESERVO_WORKERS:
        return
    from procrastinate.contrib.django.django_connector import DjangoConnector
    from procrastinate.exceptions import ConnectorException
    from procrastinate.jobs import Status
    from procrastinate.manager import JobManager

    manager = JobManager(DjangoConnector())  # In a worker, the app's own belongs to the event loop.
    for job in async_to_sync(manager.get_stalled_jobs)(seconds_since_heartbeat=SILENCE.total_seconds()):
        Incident.note(Incident.DEAD_WORKER)
        with suppress(ConnectorException):  # Another worker was first.
            async_to_sync(manager.finish_job)(job, Status.FAILED, delete_job=True)
