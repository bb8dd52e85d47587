from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, views as auth
from django.contrib.auth.decorators import login_required
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils import timezone
from django.utils.translation import gettext as _, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django.views.i18n import set_language

from reservo_site.accounts import credentials
from reservo_site.accounts.credentials import signed_in
from reservo_site.accounts.forms import ResetForm, SignInForm
from reservo_site.accounts.invitations import offer_password_reset
from reservo_site.accounts.language import CHOSEN, remember_language
from reservo_site.accounts.models import ApiToken, User, new_secret

NEW_TOKEN = "new_token"  # A cookie carries it to the page that shows it, so that the database never holds it.


class SignIn(auth.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        sso = {"has_sso": bool(settings.RESERVO_SSO_ISSUER), "provider": settings.RESERVO_SSO_NAME}
        return super().get_context_data(**kwargs) | sso


class ChangePassword(SuccessMessageMixin[Any], auth.PasswordChangeView):
    template_name = "accounts/password.html"
    extra_context = {"validlink": True}
    success_url = reverse_lazy("accounts:account")
    success_message = gettext_lazy("Your new password is saved.")


class SetPassword(SuccessMessageMixin[Any], auth.PasswordResetConfirmView):
    template_name = "accounts/password.html"
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy("chat:home")
    success_message = ChangePassword.success_message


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
        offer_password_reset(form.cleaned_data["email"], language=request.session.get(CHOSEN, ""))
        messages.success(
            request, _("If that address is a member's, a link to set a password leaves within two minutes.")
        )
        return redirect("accounts:sign_in")
    return render(request, "accounts/forgot_password.html", {"form": form})


@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    if (language := request.POST.get("language", "")) in dict(settings.LANGUAGES):
        remember_language(request, language)
    return set_language(request)


@login_required
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    member, new_token = signed_in(request), request.COOKIES.get(NEW_TOKEN, "")
    context: dict[str, object] = {"tokens": {token.holder: token for token in member.api_tokens.all()}}
    if settings.RESERVO_MCP:
        context["mcp_url"] = request.build_absolute_uri(reverse("mcp"))
    if new_token and (shown := credentials.find_token(new_token)) and shown.user == member:
        context |= {"new_token": new_token, "shown_token": shown}
    response = render(request, "accounts/account.html", context)
    if new_token:
        response.delete_cookie(NEW_TOKEN)
    return response


@login_required
@require_POST
def make_token(request: HttpRequest) -> HttpResponse:
    secret = credentials.make_api_token(user=signed_in(request), holder=_holder(request), now=timezone.now())
    response = redirect(reverse("accounts:account", fragment="token"))
    response.set_cookie(NEW_TOKEN, secret, max_age=60, secure=request.is_secure(), httponly=True, samesite="Strict")
    return response


@login_required
@require_POST
def revoke_token(request: HttpRequest) -> HttpResponse:
    signed_in(request).api_tokens.filter(holder=_holder(request)).delete()
    messages.success(request, _("The token no longer works."))
    return redirect("accounts:account")


def _holder(request: HttpRequest) -> str:
    if (holder := request.POST.get("holder", ApiToken.Holder.PROGRAM)) not in ApiToken.Holder.values:
        raise BadRequest
    return holder


@login_required
@require_POST
def reset_feed(request: HttpRequest) -> HttpResponse:
    User.objects.filter(pk=signed_in(request).pk).update(feed_key=new_secret())
    messages.success(request, _("Your calendar has a new address. The old one no longer works."))
    return redirect("accounts:account")
