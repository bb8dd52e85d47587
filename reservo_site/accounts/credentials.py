"""One-time sign-in links and API tokens: secrets that are shown once and stored as digests."""

import hashlib
from datetime import datetime, timedelta

from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from reservo_site.accounts.models import ApiToken, SignInLink, User, new_secret

LINK_LIFETIME = timedelta(hours=1)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def make_sign_in_path(*, user: User, now: datetime) -> str:
    SignInLink.objects.filter(expires_at__lte=now).delete()
    secret = new_secret()
    SignInLink.objects.create(user=user, digest=_digest(secret), expires_at=now + LINK_LIFETIME)
    return reverse("accounts:link", args=[secret])


def redeem_sign_in_link(*, secret: str, now: datetime) -> User | None:
    links = SignInLink.objects.filter(digest=_digest(secret), expires_at__gt=now, user__is_active=True)
    link = links.select_related("user").first()
    # Zero rows deleted means that another request has just used it.
    return link.user if link and link.delete()[0] else None


def make_api_token(*, user: User, now: datetime, holder: str = ApiToken.Holder.PROGRAM) -> str:
    """A new token, which replaces the one that this holder had."""
    secret = new_secret()
    ApiToken.objects.update_or_create(user=user, holder=holder, defaults={"digest": _digest(secret), "created_at": now})
    return secret


def find_token(secret: str) -> ApiToken | None:
    return ApiToken.objects.filter(digest=_digest(secret), user__is_active=True).select_related("user").first()


def leave_to_assistant(token: ApiToken) -> None:
    """A program's token that an assistant shows becomes the assistant's. Refusing it would leave it able to confirm."""
    if token.holder != ApiToken.Holder.ASSISTANT:
        with transaction.atomic():
            token.user.api_tokens.filter(holder=ApiToken.Holder.ASSISTANT).exclude(pk=token.pk).delete()
            token.user.api_tokens.filter(pk=token.pk).update(holder=ApiToken.Holder.ASSISTANT)


def signed_in(request: HttpRequest) -> User:
    """The user of a view that requires one."""
    assert isinstance(request.user, User)
    return request.user
