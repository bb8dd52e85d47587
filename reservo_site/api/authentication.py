from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions

from reservo_site.accounts.credentials import user_with_token
from reservo_site.accounts.models import User


class TokenAuthentication(authentication.TokenAuthentication):
    """`Authorization: Token …`, checked against a digest instead of the stored key that DRF would keep."""

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := user_with_token(key):
            return user, None
        raise exceptions.AuthenticationFailed(_("That token is not valid."))
