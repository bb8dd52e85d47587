from typing import Any

from drf_spectacular.authentication import TokenScheme
from drf_spectacular.openapi import AutoSchema

from reservo_site.api.serializers import ErrorSerializer

ERRORS = {
    "GET": (400, 401, 403, 404, 503),
    "POST": (400, 401, 403, 404, 409, 413, 415, 429, 503),
    "DELETE": (400, 401, 403, 404, 503),
}


class TokenAuthenticationScheme(TokenScheme):  # type: ignore[no-untyped-call]
    target_class = "reservo_site.api.authentication.TokenAuthentication"
    priority = 0


class Schema(AutoSchema):
    """Adds the error body, which every route shares."""

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        describe: Any = self._get_response_for_code
        errors = {str(code): describe(ErrorSerializer, str(code)) for code in ERRORS[self.method]}
        return {**errors, **super()._get_response_bodies(direction)}
