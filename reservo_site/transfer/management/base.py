from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from reservo_site.transfer.imports.report import Report
from reservo_site.transfer.imports.sheets import UnreadableFile
from reservo_site.transfer.imports.tables import LARGEST_BYTES
from reservo_site.transfer.imports.values import DAY_FIRST, MONTH_FIRST


class ImportCommand(BaseCommand):
    """Prints a line for each row. The good rows are stored even when others are not, and then it exits with 1."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="CSV or XLSX")
        parser.add_argument("--dry-run", action="store_true", help="say what would happen, and store nothing")
        parser.add_argument(
            "--date-order", choices=[DAY_FIRST, MONTH_FIRST], default="", help="for dates like 03/04/2027"
        )

    def run(self, content: bytes, options: dict[str, Any], **shared: Any) -> Report:
        raise NotImplementedError

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        shared = {"dry_run": options["dry_run"], "date_order": options["date_order"]}
        try:
            with file.open("rb") as stream:
                report = self.run(stream.read(LARGEST_BYTES + 1), options, **shared)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except UnreadableFile as error:
            raise CommandError(error) from None
        for line in report.lines:
            where = f"Line {line.number}" if line.verdict == "wrong" else line.label
            self.stdout.write(f"{where}: {line.text}" + (f" [{line.figures}]" if line.figures else ""))
        for note in report.notes:
            self.stdout.write(note)
        self.stdout.write(report.summary + (" Nothing was stored, as this is a dry run." if options["dry_run"] else ""))
        if report.problems:
            raise CommandError(f"Lines left out: {', '.join(str(line.number) for line in report.problems[:50])}.")


class ExportCommand(BaseCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a new CSV file")

    def run(self, options: dict[str, Any]) -> bytes:
        raise NotImplementedError

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        content = self.run(options)
        try:
            with file.open("xb") as stream:
                stream.write(content)
        except OSError as error:
            raise CommandError(f"Cannot create {file}: {error.strerror}.") from None
        self.stdout.write(f"Written to {file}.")
