from typing import Any

from reservo_site.accounts.models import User
from reservo_site.bookings.imports.command import ExportCommand
from reservo_site.bookings.imports.exports import members_csv


class Command(ExportCommand):
    help = "Write the members to a file that import_members takes."

    def run(self, options: dict[str, Any]) -> bytes:
        return members_csv(User.objects.all())
