from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from reservo_site.transfer.imports.bookings import import_bookings
from reservo_site.transfer.imports.report import Report
from reservo_site.transfer.management.base import ImportCommand


class Command(ImportCommand):
    help = "Import bookings from a file with the columns member, room, date, start, end and title."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--as-recorded", action="store_true", help="also take the past, closed hours and leavers")

    def run(self, content: bytes, options: dict[str, Any], **shared: Any) -> Report:
        return import_bookings(content, as_recorded=options["as_recorded"], by=None, now=timezone.now(), **shared)
