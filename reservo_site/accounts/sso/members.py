"""Which member a provider's claims stand for. Of the claims, only the address and the name are ever read."""

import re
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from reservo_site.accounts.forms import MemberForm, members_with
from reservo_site.accounts.models import SignInDomain, User
from reservo_site.common.text import one_line

VERIFIED = ("email_verified", "xms_edov")  # Microsoft sends only the second.
YES = (True, "true", "1")  # Providers differ, and Microsoft sends both the first and the last.


class NotAdmitted(Exception):
    """Its text is for the person who is signing in."""


class NewcomerForm(MemberForm):
    class Meta:
        model = User
        fields = ["username", "name", "email"]


def member_for(claims: Mapping[str, Any]) -> User:
    address = _verified_address(claims)
    if not (known := members_with("email", address)):
        return _admit(address, name=str(claims.get("name") or ""))
    match [user for user in known if user.is_active]:
        case []:
            raise NotAdmitted(_("That account has been deactivated. Please ask our staff."))
        case [user] if user.is_staff_account:
            raise NotAdmitted(_("Staff sign in with their password."))
        case [user]:
            return user
        case _several:
            raise NotAdmitted(_("Several members share that address. Sign in with your username and password."))


def _verified_address(claims: Mapping[str, Any]) -> str:
    address = str(claims.get("email") or "")
    is_verified = any(claims.get(claim) in YES for claim in VERIFIED)
    # Outside ASCII, two different addresses can fold to the same letters.
    if not (address and address.isascii() and is_verified):
        raise NotAdmitted(_("Your provider has not verified your email address."))
    return address.lower()


def _admit(address: str, *, name: str) -> User:
    username = re.sub(r"[^\w.@+-]", "_", address)
    form = NewcomerForm({"username": username, "name": one_line(name)[:150], "email": address})
    if not (SignInDomain.objects.filter(name=address.rpartition("@")[2]).exists() and form.is_valid()):
        raise NotAdmitted(_("No member has the address %(address)s. Please ask our staff.") % {"address": address})
    form.instance.set_unusable_password()
    return form.save()
