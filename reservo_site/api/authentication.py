from typing import Any

from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from reservo_site.accounts.credentials import find_token
from reservo_site.accounts.models import ApiToken, User

# A chat turn is not among them, since it may be a yes.
ROUTES_THAT_ONLY_PROPOSE = {"booking-series", "booking-edit", "booking-move", "booking-cancel", "booking-release"}


class TokenAuthentication(authentication.TokenAuthentication):
    """`Authorization: Token …`, checked against a digest instead of the stored key that DRF would keep."""

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        """An assistant is stopped here, so that no view's own permissions can let it through."""
        found = super().authenticate(request)
        if found and is_assistants(found[1]) and not _only_reads_or_proposes(request):
            message = _("An assistant's token only reads and proposes. A program needs an API token of its own.")
            raise exceptions.PermissionDenied(message, code="assistant_token")
        return found

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        if token := find_token(key):
            return token.user, token
        raise exceptions.AuthenticationFailed(_("That token is not valid."))


def is_assistants(auth: object) -> bool:
    return isinstance(auth, ApiToken) and auth.holder == ApiToken.Holder.ASSISTANT


def _only_reads_or_proposes(request: Request) -> bool:
    route = request.resolver_match
    return request.method in SAFE_METHODS or (route is not None and route.url_name in ROUTES_THAT_ONLY_PROPOSE)
