import logging
from typing import Any

from django.core.management import BaseCommand, CommandError

from reservo_site.operations.jobs import JOBS

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Run each background job once: reminders, no-shows, offers, mail, backups. The server does this itself."

    def handle(self, *args: Any, **options: Any) -> None:
        failed = []
        for job in JOBS:
            try:
                job.run()
            except Exception:
                logger.exception("The %s job failed", job.name)
                failed.append(job.name)
        if failed:
            raise CommandError(f"These jobs failed: {', '.join(failed)}.")
