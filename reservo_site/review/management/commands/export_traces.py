from argparse import ArgumentParser
from datetime import date
from typing import Any

from django.core.management import BaseCommand

from reservo_site.bookings.stays import instant
from reservo_site.chat.models import Turn
from reservo_site.review.export import as_json_lines


class Command(BaseCommand):
    help = "Print turns with their traces as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--since", type=date.fromisoformat, metavar="YYYY-MM-DD")

    def handle(self, *args: Any, since: date | None, **options: Any) -> None:
        turns = Turn.objects.filter(created_at__gte=instant(since)) if since else Turn.objects.all()
        for line in as_json_lines(turns):
            self.stdout.write(line)
