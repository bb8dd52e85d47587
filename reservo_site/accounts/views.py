from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django.views.i18n import set_language

from reservo_site.accounts import credentials
from reservo_site.accounts.credentials import signed_in
from reservo_site.accounts.invitations import offer_password_reset
from reservo_site.accounts.models import ApiToken, User, new_secret


class ResetForm(forms.Form):
    email = forms.EmailField(
        label=gettext_lazy("Email address"), widget=forms.EmailInput({"autocomplete": "email", "autofocus": True})
    )


@require_GET
@never_cache
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    user = credentials.redeem_sign_in_link(secret=secret, now=timezone.now())
    if user is None:
        messages.error(request, _("That sign-in link has expired or was already used."))
        return redirect("accounts:sign_in")
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("admin:index" if user.is_staff else "chat:home")


def forgot_password(request: HttpRequest) -> HttpResponse:
    form = ResetForm(request.POST or None)
    if form.is_valid():
        offer_password_reset(form.cleaned_data["email"])
        messages.success(request, _("If that address is a member's, a link to set a password is on its way."))
        return redirect("accounts:sign_in")
    return render(request, "accounts/forgot_password.html", {"form": form})


@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    language = request.POST.get("language")
    if request.user.is_authenticated and language in dict(settings.LANGUAGES):
        User.objects.filter(pk=request.user.pk).update(language=language)
    return set_language(request)


@login_required
@never_cache
def account(request: HttpRequest, new_token: str = "") -> HttpResponse:
    token = ApiToken.objects.filter(user=signed_in(request)).first()
    return render(request, "accounts/account.html", {"token": token, "new_token": new_token})


@login_required
@require_POST
def make_token(request: HttpRequest) -> HttpResponse:
    return account(request, new_token=credentials.make_api_token(user=signed_in(request), now=timezone.now()))


@login_required
@require_POST
def revoke_token(request: HttpRequest) -> HttpResponse:
    credentials.revoke_api_token(user=signed_in(request))
    messages.success(request, _("The token no longer works."))
    return redirect("accounts:account")


@login_required
@require_POST
def reset_feed(request: HttpRequest) -> HttpResponse:
    User.objects.filter(pk=signed_in(request).pk).update(feed_key=new_secret())
    messages.success(request, _("Your calendar has a new address. The old one no longer works."))
    return redirect("accounts:account")
