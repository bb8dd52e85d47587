import asyncio
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from reservo_site.operations.background import start_background_work
from reservo_site.operations.database import migrate
from reservo_site.operations.process import allow_many_open_files


class Command(BaseCommand):
    help = "Run turns, mail and reminders for the web processes. Needs PostgreSQL and RESERVO_WORKERS=1."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.RESERVO_WORKERS:
            raise CommandError("Set RESERVO_WORKERS=1, here and for the web processes, and DATABASE_URL.")
        from reservo_site.operations.worker import work_until_stopped  # It needs Procrastinate among the apps.

        allow_many_open_files()
        migrate()
        start_background_work()
        self.stdout.write(f"This worker answers up to {settings.RESERVO_TURNS_AT_ONCE} turns at once.")
        self.stdout.flush()
        asyncio.run(work_until_stopped())
