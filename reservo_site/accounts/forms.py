from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.forms import AuthenticationForm
from django.utils.translation import gettext_lazy as _

from reservo_site.accounts.models import User


def members_with(field: str, value: str) -> list[User]:
    """In any letter case, which SQLite's `iexact` knows for ASCII only."""
    alike = User.objects.filter(**{f"{field}__resembles": value})
    return [user for user in alike if getattr(user, field).casefold() == value.casefold()]


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("That username or email does not go with that password."),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = _("Username or email")

    def clean_username(self) -> str:
        """The username as it is stored, so that failures under any of its spellings count towards one pause."""
        typed: str = self.cleaned_data["username"]
        found = members_with("username", typed) or [user for user in members_with("email", typed) if user.is_active]
        return found[0].username if len(found) == 1 else typed


class StaffSignInForm(SignInForm, AdminAuthenticationForm):
    error_messages = {
        **SignInForm.error_messages,
        "invalid_login": _("That is not the username or email, and the password, of a staff account."),
    }


class ResetForm(forms.Form):
    email = forms.EmailField(
        label=_("Email address"), widget=forms.EmailInput({"autocomplete": "email", "autofocus": True})
    )


class MemberForm(forms.ModelForm[User]):
    """No two members may share what they sign in with. Those who already do can still be edited."""

    def clean_username(self) -> str:
        return self._unshared("username")

    def clean_email(self) -> str:
        return self._unshared("email")

    def _unshared(self, field: str) -> str:
        value: str = self.cleaned_data[field]
        if value and field in self.changed_data:
            for other in members_with(field, value):
                if other != self.instance:
                    raise forms.ValidationError(_("%(member)s already has this.") % {"member": other})
        return value
