from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from reservo_site.common.errors import error_response, is_htmx
from reservo_site.common.middleware import Handler


def member_language(get_response: Handler) -> Handler:
    """A member's chosen language wins over the browser's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if language := getattr(request.user, "language", ""):
            translation.activate(language)
            request.LANGUAGE_CODE = language
        return get_response(request)

    return middleware


def report_expired_sign_in(get_response: Handler) -> Handler:
    """htmx would follow the redirect and swap the sign-in page into the conversation."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        redirected_to = response.headers.get("Location")
        if redirected_to and is_htmx(request) and redirected_to.startswith(reverse("accounts:sign_in")):
            return error_response(request, _("Your sign-in has expired. Your message is kept."), status=401)
        if redirected_to and is_htmx(request) and redirected_to.startswith(reverse("admin:login")):
            return HttpResponseClientRefresh()
        return response

    return middleware
