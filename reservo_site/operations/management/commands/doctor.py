from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import translation

from reservo_site.operations.troubles import examine


class Command(BaseCommand):
    help = "Check the settings, database, encoder, mail, jobs, model and integrations, and say how to mend each."
    requires_system_checks = ()

    @translation.override("en")  # As every command's output is.
    def handle(self, *args: Any, **options: Any) -> None:
        broken = []
        for name, finding in examine():
            self.stdout.write(f"{finding.verdict:<7} {name}: {finding.text}")
            if finding.remedy:
                self.stdout.write(f"{'':<7} {finding.remedy}")
            if finding.verdict == "BROKEN" and name not in broken:
                broken.append(name)
        if broken:
            raise CommandError(f"To mend: {', '.join(broken)}.")
