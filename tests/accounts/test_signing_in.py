import io
import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import Client

from reservo_site.accounts.credentials import make_sign_in_path
from reservo_site.accounts.models import User
from reservo_site.mail.models import Mail
from tests.support.space import NOW, client_for

PASSWORD = "a long dummy phrase"


def is_signed_in(client):
    return client.get("/bookings/").status_code == 200


def sign_in(username, password):
    return Client().post("/account/sign-in/", {"username": username, "password": password})


def test_a_sign_in_link_works_once_and_expires(pro, clock):
    used, late = make_sign_in_path(user=pro, now=NOW), make_sign_in_path(user=pro, now=NOW)
    first, second, third = Client(), Client(), Client()
    first.get(used)
    second.get(used)
    clock.shift(timedelta(hours=1))
    third.get(late)
    assert [is_signed_in(client) for client in (first, second, third)] == [True, False, False]


def test_the_demo_has_no_password_and_prints_fresh_links(space):
    printed = [io.StringIO(), io.StringIO()]
    for output in printed:
        call_command("demo", stdout=output)
    assert len(set(re.findall(r"/account/link/\S+", printed[0].getvalue() + printed[1].getvalue()))) == 6
    assert [user.has_usable_password() for user in User.objects.all()] == [False] * 3


def test_a_member_with_no_password_can_set_one_by_mail_once(pro):
    for _ in range(3):
        Client().post("/account/password/forgot/", {"email": "PRO@example.com"})
    link, client = re.search(r"/account/password/\S+", Mail.objects.get().body)[0], Client()
    client.post(client.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert is_signed_in(client)
    assert sign_in("pro", PASSWORD).status_code == 302
    assert "has expired" in Client().get(link, follow=True).text


def test_failed_sign_ins_pause_one_name_and_not_the_shared_address(pro, basic, clock):
    for member in (pro, basic):
        member.set_password(PASSWORD)
        member.save()
    for _ in range(5):
        sign_in("pro", "wrong")
    assert (sign_in("pro", PASSWORD).status_code, sign_in("basic", PASSWORD).status_code) == (429, 302)
    clock.shift(timedelta(minutes=6))
    assert sign_in("pro", PASSWORD).status_code == 302


def test_a_token_is_shown_once_and_can_be_revoked(pro):
    client = client_for(pro)
    token = client.post("/account/token/").context["new_token"]
    program = Client(headers={"Authorization": f"Token {token}"})
    assert token not in client.get("/account/").text
    assert program.get("/api/v1/bookings/").status_code == 200
    client.post("/account/token/revoke/")
    assert program.get("/api/v1/bookings/").status_code == 401


@pytest.mark.parametrize("address", ["/", "/rooms/", "/bookings/", "/statement/", "/account/"])
def test_a_chosen_language_follows_the_member_to_another_browser(pro, address):
    client_for(pro).post("/account/language/", {"language": "es"})
    assert "Mis reservas" in client_for(pro).get(address, headers={"Accept-Language": "en"}).text
