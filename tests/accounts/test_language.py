import pytest

from reservo_site.accounts.credentials import make_sign_in_path
from reservo_site.accounts.models import User
from reservo_site.mail.models import Mail
from tests.support.space import NOW, book


def choose(client, language):
    client.post("/account/language/", {"language": language})


@pytest.mark.parametrize("earlier", ["", "en"])
def test_the_language_chosen_before_signing_in_is_that_of_mail(client, pro, earlier):
    pro.language = earlier
    pro.set_password("a long phrase")
    pro.save()
    choose(client, "es")
    client.post("/account/sign-in/", {"username": "pro", "password": "a long phrase"})
    book(User.objects.get(pk=pro.pk), "Focus", "03-04 10:00", "11:00")
    assert Mail.objects.get().body.startswith("Hola")


def test_a_choice_does_not_pass_to_the_next_member_at_that_browser(client, pro, basic):
    User.objects.update(language="")
    choose(client, "es")
    for member in (pro, basic):
        client.get(make_sign_in_path(user=member, now=NOW))
        client.post("/account/sign-out/")
        member.refresh_from_db()
    assert (pro.language, basic.language) == ("es", "")


def test_a_password_link_comes_once_in_the_language_chosen_and_changes_no_account(client, pro):
    for language in ("en", "es"):
        choose(client, language)
        client.post("/account/password/forgot/", {"email": pro.email})
    mail = Mail.objects.get()
    assert ("contraseña" in mail.subject, "contraseña" in mail.body) == (True, True)
    assert User.objects.get(pk=pro.pk).language == pro.language
