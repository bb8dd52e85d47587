import logging

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from reservo_site.accounts.sso.members import NotAdmitted, member_for

logger = logging.getLogger(__name__)

NEXT = "sso_next"


@require_GET  # A link, because the content security policy lets no form lead to another site.
@never_cache
def start(request: HttpRequest) -> HttpResponse:
    if not settings.RESERVO_SSO_ISSUER:
        raise Http404
    from reservo_site.accounts.sso.provider import ProviderError, send_to_provider

    wanted = request.GET.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(wanted, request.get_host(), require_https=request.is_secure())
    request.session[NEXT] = wanted if is_ours else ""
    try:
        return send_to_provider(request)
    except ProviderError as error:
        return _failed(request, error)


@require_GET
@never_cache
def finish(request: HttpRequest) -> HttpResponse:
    if not settings.RESERVO_SSO_ISSUER:
        raise Http404
    from reservo_site.accounts.sso.provider import ProviderError, claims_in

    try:
        member = member_for(claims_in(request))
    except ProviderError as error:
        return _failed(request, error)
    except NotAdmitted as refusal:
        return _back_to_sign_in(request, str(refusal))
    wanted = request.session.pop(NEXT, "")
    login(request, member, backend="django.contrib.auth.backends.ModelBackend")
    return HttpResponseRedirect(wanted or reverse(settings.LOGIN_REDIRECT_URL))


def _failed(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.warning("Single sign-on failed: %r", str(error))
    return _back_to_sign_in(request, _("Single sign-on did not work. Try again, or use your password."))


def _back_to_sign_in(request: HttpRequest, message: str) -> HttpResponse:
    messages.error(request, message)
    wanted = request.session.get(NEXT)
    return redirect(reverse("accounts:sign_in", query={"next": wanted} if wanted else None))
