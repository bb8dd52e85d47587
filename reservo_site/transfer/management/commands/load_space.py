from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from reservo_site.transfer.space_file.loading import load_space
from reservo_site.transfer.space_file.schema import LARGEST_BYTES, BadSpaceFile


class Command(BaseCommand):
    help = "Bring the space up to a TOML file, all or nothing, and print what changed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="say what would change, and store nothing")

    def handle(self, *args: Any, file: Path, dry_run: bool, **options: Any) -> None:
        try:
            with file.open("rb") as stream:
                report = load_space(stream.read(LARGEST_BYTES + 1), dry_run=dry_run)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except BadSpaceFile as error:
            raise CommandError(f"Nothing was stored.\n{error}") from None
        self.stdout.write("\n".join([*(report.changes or ["Nothing to change."]), *report.notes]))
        if dry_run:
            self.stdout.write("Nothing was stored, as this is a dry run.")
