from argparse import ArgumentParser
from datetime import date
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from reservo_site.bookings.billing.month_closing import check_over, close_month, earlier_months_warning, preview_month
from reservo_site.bookings.forms import month_from
from reservo_site.bookings.refusals import Refusal
from reservo_site.common import formats


class Command(BaseCommand):
    help = "Close a month that is over: number each payer's statement and mail it. Running it again is safe."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("month", metavar="YYYY-MM")
        parser.add_argument("--dry-run", action="store_true", help="list the statements, and store nothing")

    def handle(self, *args: Any, month: str, dry_run: bool, **options: Any) -> None:
        if (first := month_from(month)) is None:
            raise CommandError(f"“{month}” is not a month. Write it as YYYY-MM, such as 2027-03.")
        try:
            check_over(first, now=timezone.now())
        except Refusal as refusal:
            raise CommandError(refusal.message) from None
        if warning := earlier_months_warning(first):
            self.stderr.write(warning, self.style.WARNING)
        if dry_run:
            self._preview(first)
        else:
            count = close_month(first, by=None, now=timezone.now())
            self.stdout.write(f"{month} is closed. Statements issued now: {count}.")

    def _preview(self, month: date) -> None:
        for draft in preview_month(month, now=timezone.now()):
            self.stdout.write(f"{draft.payer}: {formats.money(draft.total_cents)}")
        self.stdout.write("Nothing was stored, as this is a dry run.")
