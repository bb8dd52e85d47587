"""Errors in the form that the caller can show: JSON for the API, a line for htmx, a page otherwise."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def error_response(request: HttpRequest, message: str, *, status: int, code: str = "error") -> HttpResponse:
    if request.path.startswith(("/api/", "/mcp")):
        return JsonResponse({"detail": message, "code": code}, status=status)
    if is_htmx(request):
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    # Rendered without the request, so that it needs neither the session nor the database.
    return HttpResponse(render_to_string("error.html", {"message": message}), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, _("That request could not be read."), status=400, code="invalid")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, _("You don't have permission to do that."), status=403, code="forbidden")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, _("There is nothing at this address."), status=404, code="not_found")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _("This page is out of date. Reload it and try again.")
    return error_response(request, message, status=403, code="forbidden")


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        message = _("The database is not answering. Try again in a moment.")
        response = error_response(request, message, status=503, code="unavailable")
        response.headers["Retry-After"] = "5"
        return response
    return error_response(request, _("Something went wrong on our side. Please try again."), status=500)
