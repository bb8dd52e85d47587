"""The `reservo` command: any management command, with our settings."""

import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from reservo_site import __version__


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):  # Django would give its own.
        sys.stdout.write(f"Reservo {__version__}\n")
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reservo_site.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Commands print names, prices and whole files, which a narrower encoding would refuse or spoil.
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
