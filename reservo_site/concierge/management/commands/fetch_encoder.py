from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from reservo_site.concierge.builtin.network.pieces import REPOSITORY, download_encoder, encoder_folder, encoder_pieces
from reservo_site.concierge.builtin.warmup import engine_status


class Command(BaseCommand):
    help = "Download the pretrained encoder (470 MB) once. The built-in engine then knows rarer words."

    def handle(self, *args: Any, **options: Any) -> None:
        if not encoder_folder():
            if settings.RESERVO_ENCODER != "auto":
                raise CommandError(f"{engine_status()} Unset RESERVO_ENCODER to download it.")
            try:
                download_encoder()
            except Exception as error:  # The hub's client has many errors for being offline.
                raise CommandError(f"Could not download {REPOSITORY}: {error}") from error
        if not ((folder := encoder_folder()) and encoder_pieces(folder)):
            raise CommandError(f"The files in {encoder_folder()} are damaged. Delete them and run this again.")
        self.stdout.write(engine_status())
