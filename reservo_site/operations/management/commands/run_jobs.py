from typing import Any

from django.core.management import BaseCommand

from reservo_site.operations.jobs import JOBS


class Command(BaseCommand):
    help = "Run each background job once: overdue turns, reminders, mail and retention. The server does this itself."

    def handle(self, *args: Any, **options: Any) -> None:
        for job in JOBS:
            job.run()
