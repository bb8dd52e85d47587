from typing import Any

from reservo_site.accounts.models import User
from reservo_site.transfer.exports.tables import members_csv
from reservo_site.transfer.management.base import ExportCommand


class Command(ExportCommand):
    help = "Write the members to a file that import_members takes."

    def run(self, options: dict[str, Any]) -> bytes:
        return members_csv(User.objects.all())
