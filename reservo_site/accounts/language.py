"""The language that a visitor chooses. Until they sign in it waits in the session, which no later visitor inherits."""

from django.http import HttpRequest

from reservo_site.accounts.models import User

CHOSEN = "chosen_language"


def remember_language(request: HttpRequest, language: str) -> None:
    if request.user.is_authenticated:
        User.objects.filter(pk=request.user.pk).update(language=language)
    else:
        request.session[CHOSEN] = language


def adopt_language(request: HttpRequest, user: User, **kwargs: object) -> None:
    """Runs on every way of signing in."""
    if language := request.session.pop(CHOSEN, ""):
        user.language = language
        user.save(update_fields=["language"])
