from typing import Any

from django.core.management import BaseCommand

from reservo_site.transfer.space_file.dumping import dump_space


class Command(BaseCommand):
    help = "Print the space as a TOML file that load_space takes."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(dump_space())
