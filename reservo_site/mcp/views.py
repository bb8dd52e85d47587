from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from reservo_site.accounts.credentials import find_token, leave_to_assistant
from reservo_site.common import formats
from reservo_site.common.errors import error_response


@csrf_exempt  # Only the token counts here, never a cookie.
@never_cache
def endpoint(request: HttpRequest) -> HttpResponse:
    if not settings.RESERVO_MCP:
        raise Http404
    scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
    token = find_token(secret.strip()) if scheme.lower() in ("bearer", "token") else None
    if token is None:
        response = error_response(request, _("That token is not valid."), status=401, code="not_authenticated")
        response.headers["WWW-Authenticate"] = "Bearer"
        return response
    from reservo_site.mcp.server import respond

    leave_to_assistant(token)
    with translation.override(token.user.language or formats.language()):
        return respond(request, token.user)
