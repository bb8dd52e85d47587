from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from reservo_site.concierge.builtin.learning import shipped
from reservo_site.concierge.builtin.learning.encoder import REPOSITORY, download_encoder, encoder_folder
from reservo_site.concierge.builtin.warmup import engine_status


class Command(BaseCommand):
    help = "Download the sentence encoder (470 MB) once, and prepare the built-in engine with it."

    def handle(self, *args: Any, **options: Any) -> None:
        if not encoder_folder():
            if settings.RESERVO_ENCODER != "auto":
                raise CommandError(f"{engine_status()} Unset RESERVO_ENCODER to download it.")
            try:
                download_encoder()
            except Exception as error:  # The hub's client has many errors for being offline.
                raise CommandError(f"Could not download {REPOSITORY}: {error}") from error
        self.stdout.write("Preparing the engine. The first time, this takes a few minutes.")
        shipped.load(None)
        if shipped.load(encoder_folder()).encoder is None:
            raise CommandError(f"The files in {encoder_folder()} are damaged. Delete them and run this again.")
        self.stdout.write(engine_status())
