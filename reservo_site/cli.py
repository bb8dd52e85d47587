"""The `reservo` command: any management command, with our settings."""

import os

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reservo_site.settings")
    execute_from_command_line()
