from typing import Any

from django.core.management import BaseCommand

from reservo_site.concierge.training.stating import restate


class Command(BaseCommand):
    help = "Write after each of the built-in engine's examples what its tags now mean. For developers."

    def handle(self, *args: Any, **options: Any) -> None:
        restate()
        self.stdout.write("Read the changes with git diff. A meaning that is wrong is a fault in the tags or the code.")
