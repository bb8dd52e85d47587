"""Rules for every request and response."""

from collections.abc import Callable
from pathlib import PurePosixPath

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.urls import is_valid_path
from django.utils.translation import gettext as _

from reservo_site.common.errors import error_response, is_htmx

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


def explain_wrong_method(get_response: Handler) -> Handler:
    """Signing in again, or switching language, opens the last address even if it only takes a form's post."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not isinstance(response, HttpResponseNotAllowed):
            return response
        if request.method == "GET" and not is_htmx(request):
            messages.info(request, _("Nothing has changed. Press the button again if you still want to."))
            above = (f"{path}/" for path in PurePosixPath(request.path).parents[:-1])
            return redirect(next(filter(is_valid_path, above), "/"))
        explained = error_response(request, _("That request could not be read."), status=405, code="method_not_allowed")
        explained.headers["Allow"] = response.headers["Allow"]
        return explained

    return middleware
