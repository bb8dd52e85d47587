"""Rules for every request and response."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from reservo_site.common.errors import error_response

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
LARGEST_UPLOAD_BYTES = 4 * 1024 * 1024


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def refuse_malformed_requests(get_response: Handler) -> Handler:
    """Turn away oversized bodies unread, and NUL in an address, which PostgreSQL cannot even look up."""

    def middleware(request: HttpRequest) -> HttpResponse:
        upload = request.content_type == "multipart/form-data"
        limit = LARGEST_UPLOAD_BYTES if upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        size = request.META.get("CONTENT_LENGTH", "")
        if str(size).isdecimal() and int(size) > limit:
            message = _("That is too large. The most that can be sent is %(size)d kB.") % {"size": limit // 1024}
            return error_response(request, message, status=413, code="too_large")
        if "%00" in request.get_full_path():
            return error_response(request, _("That address is not valid."), status=400, code="invalid")
        return get_response(request)

    return middleware
