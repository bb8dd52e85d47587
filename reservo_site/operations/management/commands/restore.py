import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.utils import timezone

from reservo_site.operations.database import check_is_a_space, live_file, migrate, replace_database, taken_at
from reservo_site.operations.restore_losses import describe_losses


class Command(BaseCommand):
    help = "Put a backup in place of the SQLite space. What it replaces is kept in a folder beside it."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--no-input", "--noinput", action="store_false", dest="interactive", help="do not ask, as a script needs"
        )

    def handle(self, *args: Any, file: Path, interactive: bool, **options: Any) -> None:
        if file.resolve() == live_file().resolve():
            raise CommandError("That is the space's own database, not a backup.")
        check_is_a_space(file)
        self.stdout.write(f"This backup is from {timezone.localtime(taken_at(file)):%Y-%m-%d %H:%M}.")
        self.stdout.write("\n".join(describe_losses(file)))
        if interactive and not (sys.stdin and sys.stdin.isatty()):
            raise CommandError("Nothing was restored, as there is no terminal to ask in. Pass --no-input to go ahead.")
        if interactive and not _is_agreed():
            raise CommandError("Nothing was restored.")
        connection.close()
        aside = replace_database(file)
        migrate(backup=False)
        self.stdout.write(f"The space is restored from {file}. What it replaced is in {aside}.")


def _is_agreed() -> bool:
    try:
        return input("Type yes to restore it: ").strip().lower() == "yes"
    except (EOFError, KeyboardInterrupt):
        return False
