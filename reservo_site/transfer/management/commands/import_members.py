from argparse import ArgumentParser
from typing import Any

from reservo_site.transfer.imports.members import import_members
from reservo_site.transfer.imports.report import Report
from reservo_site.transfer.management.base import ImportCommand


class Command(ImportCommand):
    help = "Import members from a file with the columns username, email, name, plan and language."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--invite", action="store_true", help="mail each new member a link to set a password")

    def run(self, content: bytes, options: dict[str, Any], **shared: Any) -> Report:
        return import_members(content, send_invitations=options["invite"], **shared)
