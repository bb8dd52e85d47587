"""What the people who run a space are told."""

import html
import io
from contextlib import suppress

from django.core.management import CommandError, call_command


def doctor():
    output = io.StringIO()
    with suppress(CommandError):
        call_command("doctor", stdout=output)
    return output.getvalue()


def where_shown(text, office):
    places = {"doctor": doctor(), "home": html.unescape(office.get("/admin/", secure=True).text)}
    return [place for place, shown in places.items() if text in shown]


BOTH = ["doctor", "home"]
