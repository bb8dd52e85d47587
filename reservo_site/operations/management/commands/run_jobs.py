import logging
from typing import Any

from django.core.management import BaseCommand, CommandError

from reservo_site.operations.background import all_jobs, run_job

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Run each background job once: reminders, no-shows, offers, mail, backups. The server does this itself."

    def handle(self, *args: Any, **options: Any) -> None:
        failed = []
        for job in all_jobs():
            try:
                run_job(job)
            except Exception:
                logger.exception("The %s job failed", job.name)
                failed.append(job.name)
        if failed:
            raise CommandError(f"These jobs failed: {', '.join(failed)}.")
