"""A Procrastinate worker that outlives a restart of the database."""

import asyncio
import logging
import signal

from django.conf import settings
from procrastinate.contrib.django import app
from procrastinate.contrib.django.django_connector import DjangoConnector

logger = logging.getLogger(__name__)

PAUSE_SECONDS = 1


async def work_until_stopped() -> None:
    work = asyncio.create_task(_work())
    for stop in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop, work.cancel)
    await asyncio.wait([work])


async def _work() -> None:
    """Procrastinate's worker ends when it loses the database, so it is started again until cancelled."""
    connector = app.connector
    assert isinstance(connector, DjangoConnector)
    while True:
        try:
            with app.replace_connector(connector.get_worker_connector()) as worker_app:
                async with worker_app.open_async():
                    await worker_app.run_worker_async(
                        concurrency=settings.RESERVO_TURNS_AT_ONCE,
                        delete_jobs="always",  # The turn's own row is the record.
                        fetch_job_polling_interval=1,
                        install_signal_handlers=False,
                    )
        except Exception as error:
            logger.error("The worker lost the database, and will try again: %s", error)
        await asyncio.sleep(PAUSE_SECONDS)
