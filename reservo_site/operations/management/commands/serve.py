import os
import signal
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.core.servers.basehttp import get_internal_wsgi_application
from waitress.server import create_server

from reservo_site.common.middleware import LARGEST_UPLOAD_BYTES
from reservo_site.concierge.builtin.warmup import fetch_when_warming_up
from reservo_site.operations.database import migrate
from reservo_site.operations.models import Incident
from reservo_site.operations.process import allow_many_open_files


class Command(BaseCommand):
    help = "Migrate the database and serve Reservo."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: loopback)")
        parser.add_argument("--port", type=int, default=settings.RESERVO_PORT, help="default: PORT, or 8000")
        parser.add_argument("--threads", type=int, default=16, help="requests served at once (default: 16)")
        parser.add_argument("--demo", action="store_true", help="load the demo space and print its sign-in links")
        parser.add_argument("--fetch-encoder", action="store_true", help="download the encoder while serving")

    def handle(self, *args: Any, host: str, port: int, threads: int, demo: bool, **options: Any) -> None:
        if not os.environ.get("RESERVO_URL"):
            settings.RESERVO_URL = f"http://127.0.0.1:{port}"
        allow_many_open_files()
        migrate()
        Incident.clear(Incident.UNTRUSTED_PROXY, Incident.SILENT_PROXY)  # The settings may have been mended.
        if demo:
            call_command("demo", activity=True, stdout=self.stdout)
        if options["fetch_encoder"]:
            fetch_when_warming_up.set()
        application = get_internal_wsgi_application()  # Loading it starts the background jobs, which need the tables.

        try:
            server = create_server(
                application,
                host=host,
                port=port,
                threads=threads,
                connection_limit=1000,
                asyncore_use_poll=True,
                max_request_body_size=4 * LARGEST_UPLOAD_BYTES,  # Below this, Django's refusal names the limit.
                clear_untrusted_proxy_headers=False,  # `operations.proxy` decides whom to believe.
            )
        except (OSError, ValueError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}. Choose another --port, or PORT.") from None
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        self.stdout.write(f"Reservo is at {settings.RESERVO_URL}. Ctrl-C stops it.")
        self.stdout.flush()
        server.run()
