"""Answers the polls of a turn that is still running, which is most of them, without loading a session or a member.

The address that the member's page was given is signed, and opens nothing but which specialists are at work.
Any other poll goes on to the view.
"""

import json
import re
import zlib

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.cache import add_never_cache_headers
from django.utils.crypto import constant_time_compare, salted_hmac
from django_htmx.http import retarget

from agents.messages import Json
from reservo_site.chat.models import Turn
from reservo_site.common.middleware import Handler

POLL = re.compile(r"/chat/turns/([0-9]{1,18})/")


def progress_mark(turn_id: int, progress: list[Json]) -> str:
    """The page's right to follow the turn, and what it has been shown."""
    return f"{_signature(turn_id)}.{zlib.crc32(json.dumps(progress, sort_keys=True).encode())}"


def answer_early_polls(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        poll = POLL.fullmatch(request.path_info)
        news = poll and _news_of(int(poll[1]), seen=request.GET.get("seen", ""))
        return news or get_response(request)

    return middleware


def _signature(turn_id: int) -> str:
    return salted_hmac("chat.polling", str(turn_id), algorithm="sha256").hexdigest()[:32]


def _news_of(turn_id: int, *, seen: str) -> HttpResponse | None:
    if not constant_time_compare(seen.partition(".")[0], _signature(turn_id)) or not (row := _running(turn_id)):
        return None
    language, progress = row[0], json.loads(row[1])
    if seen == progress_mark(turn_id, progress):
        response = HttpResponse(status=204)
    else:
        with translation.override(language):
            shown = render_to_string("chat/progress.html", {"turn": Turn(pk=turn_id, progress=progress)})
        response = retarget(HttpResponse(shown), "this")
    add_never_cache_headers(response)
    return response


def _running(turn_id: int) -> tuple[str, str] | None:
    """A turn that has ended has no lease, and one whose lease has run out needs the view to start it again."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:  # Every waiting page asks each second, and the ORM would triple the cost.
        cursor.execute("SELECT language, progress FROM chat_turn WHERE id = %s AND lease_until >= %s", [turn_id, now])
        row: tuple[str, str] | None = cursor.fetchone()
    return row
