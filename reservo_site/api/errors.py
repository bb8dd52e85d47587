"""Every error is `{detail, code}`, with `reason` for a broken rule and `errors` for bad fields."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework import exceptions, views
from rest_framework.response import Response

from reservo_site.bookings.refusals import NotAManager, Refusal, RoomTaken
from reservo_site.bookings.signals import turned_away
from reservo_site.chat.intake import NotAccepted, TooManyMessages
from reservo_site.common.text import one_line
from reservo_site.concierge.facts import StayRow


def refusal_response(refusal: Refusal, *, status: int) -> Response:
    body = {"detail": refusal.message, "code": refusal.reason, "reason": refusal.reason}
    return Response({**body, "alternatives": [StayRow.of(stay).as_json() for stay in refusal.alternatives]}, status)


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RoomTaken) and error.stay:
        turned_away.send(RoomTaken, stay=error.stay, now=timezone.now())
    if isinstance(error, Refusal):
        return refusal_response(error, status={RoomTaken: 409, NotAManager: 403}.get(type(error), 400))
    if isinstance(error, NotAccepted):
        headers = {"Retry-After": "60"} if isinstance(error, TooManyMessages) else {}
        return Response({"detail": str(error), "code": error.code}, error.status, headers=headers)
    if isinstance(error, RecursionError):  # Python's parser raises it at some 900 levels, and DRF lets it through.
        error = exceptions.ParseError(_("The JSON is nested too deeply."))
    response = views.exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError) and isinstance(response.data, dict):
        errors = {name: _flattened(problems) for name, problems in response.data.items()}
        detail = " ".join(f"{name}: {' '.join(problems)}" for name, problems in errors.items())
        response.data = {"detail": detail, "code": "invalid", "errors": errors}
    else:
        response.data = {"detail": response.data["detail"], "code": response.data["detail"].code}
    return response


def _flattened(problems: Any) -> list[str]:
    """A list's problems come nested, by the place of each wrong item."""
    if isinstance(problems, dict):
        return [text for nested in problems.values() for text in _flattened(nested)]
    return [one_line(problem) for problem in problems]
