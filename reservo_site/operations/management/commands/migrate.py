from typing import Any

from django.core.management import CommandParser
from django.core.management.commands import migrate

from reservo_site.operations.backups import back_up_before_migrating


class Command(migrate.Command):
    help = "Update the database's tables. A SQLite space is backed up first."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-backup", action="store_false", dest="backup", help="do not back the space up first")

    def handle(self, *args: Any, backup: bool, **options: Any) -> None:
        only_looks = options["plan"] or options["check_unapplied"]
        if backup and not only_looks:
            back_up_before_migrating()
        super().handle(*args, **options)
