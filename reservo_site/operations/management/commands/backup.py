from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.utils import timezone

from reservo_site.operations.database import back_up


class Command(BaseCommand):
    help = "Write a consistent copy of a SQLite space to one new file. The server may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="default: reservo-DATE-TIME.sqlite3, here")

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        file = file or Path(f"reservo-{timezone.localtime():%Y%m%d-%H%M%S}.sqlite3")
        back_up(file)
        self.stdout.write(f"The space is copied to {file}.")
