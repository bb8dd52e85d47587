from argparse import ArgumentParser
from datetime import date
from typing import Any

from reservo_site.bookings.forms import FIRST_DAY, LAST_DAY
from reservo_site.bookings.models import Booking
from reservo_site.transfer.exports.tables import bookings_csv
from reservo_site.transfer.management.base import ExportCommand


class Command(ExportCommand):
    help = "Write the bookings to a file that import_bookings takes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--first-day", type=date.fromisoformat, default=FIRST_DAY, metavar="YYYY-MM-DD")
        parser.add_argument("--last-day", type=date.fromisoformat, default=LAST_DAY, metavar="YYYY-MM-DD")

    def run(self, options: dict[str, Any]) -> bytes:
        return bookings_csv(Booking.objects.filter(starts_at__date__range=(options["first_day"], options["last_day"])))
