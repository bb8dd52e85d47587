import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.utils import timezone

from reservo_site.operations.database import check_is_a_space, live_file, migrate, replace_database


class Command(BaseCommand):
    help = "Put a backup in place of the SQLite space. What it replaces is kept in the data folder."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.resolve() == live_file().resolve():
            raise CommandError("That is the space's own database, not a backup.")
        check_is_a_space(file)
        connection.close()
        aside = Path(tempfile.mkdtemp(prefix=f"replaced-{timezone.localtime():%Y%m%d-%H%M%S}-", dir=settings.DATA_DIR))
        replace_database(file, keeping_old_in=aside)
        migrate()
        self.stdout.write(f"The space is restored from {file}. What it replaced is in {aside}.")
