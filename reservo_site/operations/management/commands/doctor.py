from typing import Any

from django.core.management import BaseCommand, CommandError

from reservo_site.operations.doctor import EXAMINATIONS


class Command(BaseCommand):
    help = "Check the database, encoder, mail, background jobs and model, and say how to mend each."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        broken = []
        for name, examine in EXAMINATIONS.items():
            finding = examine()
            self.stdout.write(f"{finding.verdict:<7} {name}: {finding.text}")
            if finding.remedy:
                self.stdout.write(f"{'':<7} {finding.remedy}")
            if finding.verdict == "BROKEN":
                broken.append(name)
        if broken:
            raise CommandError(f"To mend: {', '.join(broken)}.")
