"""Answers the polls that would find nothing new, which is most of them, without loading a session or a member."""

import re

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.crypto import constant_time_compare, salted_hmac

from agents.messages import Json
from reservo_site.chat.models import Turn
from reservo_site.common.middleware import Handler

POLL = re.compile(r"/chat/turns/([0-9]{1,18})/")


def progress_mark(turn_id: int, progress: list[Json]) -> str:
    """What the page has been shown. It is signed, so nobody else can ask whether a turn has moved on."""
    return salted_hmac("chat.polling", f"{turn_id}{progress}", algorithm="sha256").hexdigest()[:32]


def skip_idle_polls(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        poll = POLL.fullmatch(request.path_info)
        if not (poll and _has_not_moved(int(poll[1]), seen=request.GET.get("seen", ""))):
            return get_response(request)
        response = HttpResponse(status=204)
        add_never_cache_headers(response)
        return response

    return middleware


def _has_not_moved(turn_id: int, *, seen: str) -> bool:
    # A turn that has ended has no lease, and one whose lease has run out needs the view to start it again.
    running = Turn.objects.filter(pk=turn_id, lease_until__gte=timezone.now()).values_list("progress", flat=True)
    return any(constant_time_compare(seen, progress_mark(turn_id, progress)) for progress in running)
