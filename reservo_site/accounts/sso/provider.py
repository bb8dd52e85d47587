"""The exchange with the provider. Authlib checks the state, PKCE, nonce, signature, issuer, audience and expiry."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import DjangoOAuth2App, OAuth
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from joserfc.errors import JoseError

TIMEOUT_SECONDS = 10


class ProviderError(Exception):
    pass


@contextmanager
def _provider() -> Iterator[DjangoOAuth2App]:
    """Made afresh each time: sign-ins are rare, and so no endpoint or key is ever stale."""
    try:
        yield OAuth().register(
            "sso",
            client_id=settings.RESERVO_SSO_CLIENT_ID,
            client_secret=settings.RESERVO_SSO_CLIENT_SECRET,
            server_metadata_url=f"{settings.RESERVO_SSO_ISSUER}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email profile",
                "code_challenge_method": "S256",
                "default_timeout": TIMEOUT_SECONDS,
            },
        )
    except (AuthlibBaseError, JoseError, OSError, RuntimeError) as error:  # The last, for an incomplete discovery.
        raise ProviderError(f"{type(error).__name__}: {error}") from error


def send_to_provider(request: HttpRequest) -> HttpResponse:
    with _provider() as provider:
        return provider.authorize_redirect(request, request.build_absolute_uri(reverse("accounts:sso_callback")))


def claims_in(callback: HttpRequest) -> Mapping[str, Any]:
    with _provider() as provider:
        token = provider.authorize_access_token(callback)
        if not (claims := token.get("userinfo")):
            raise ProviderError("The provider sent no ID token.")
        return dict(claims) if "email" in claims else provider.userinfo(token=token)


def check_provider() -> None:
    with _provider() as provider:
        issuer = provider.load_server_metadata().get("issuer", "")
        if issuer.rstrip("/") != settings.RESERVO_SSO_ISSUER:
            raise ProviderError(f"The provider calls itself {issuer!r}.")
        provider.fetch_jwk_set()
