import io
import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import Client

from reservo_site.accounts.credentials import make_sign_in_path
from reservo_site.accounts.models import User
from reservo_site.mail.models import Mail
from reservo_site.mail.outbox import deliver_mail
from tests.support.space import NOW, Chat, book, client_for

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
    page = client.post(client.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD}, follow=True)
    assert "Your new password is saved." in page.text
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
    token = client.post("/account/token/", follow=True).context["new_token"]
    program = Client(headers={"Authorization": f"Token {token}"})
    assert token not in client.get("/account/").text
    assert program.get("/api/v1/bookings/").status_code == 200
    client.post("/account/token/revoke/")
    assert program.get("/api/v1/bookings/").status_code == 401


@pytest.mark.parametrize("address", ["/", "/rooms/", "/bookings/", "/statement/", "/account/"])
def test_a_chosen_language_follows_the_member_to_another_browser(pro, address):
    client_for(pro).post("/account/language/", {"language": "es"})
    assert "Mis reservas" in client_for(pro).get(address, headers={"Accept-Language": "en"}).text


@pytest.fixture
def angela(space):
    return User.objects.create_user("Ángela", "Angela@example.com", PASSWORD, is_staff=True)


@pytest.mark.parametrize("page", ["/account/sign-in/", "/admin/login/"])
@pytest.mark.parametrize(
    ("name", "status"), [("ángela", 302), ("ÁNGELA", 302), ("angela@EXAMPLE.com", 302), ("ngel", 200), ("(", 200)]
)
def test_signing_in_takes_the_name_or_the_email_in_any_case(angela, page, name, status):
    assert Client().post(page, {"username": name, "password": PASSWORD}).status_code == status


def test_failures_under_every_spelling_count_towards_one_pause(angela):
    for name in ("Ángela", "ángela", "ÁNGELA", "angela@example.com", "ANGELA@example.com"):
        sign_in(name, "wrong")
    assert sign_in("áNgela", PASSWORD).status_code == 429


def test_an_address_that_two_members_share_signs_neither_in(angela):
    User.objects.create_user("eva", angela.email, PASSWORD)
    assert (sign_in(angela.email, PASSWORD).status_code, sign_in("EVA", PASSWORD).status_code) == (200, 302)


def test_staff_cannot_give_a_member_the_name_or_address_of_another(angela, pro, office):
    for page in ("add", f"{pro.pk}/change"):
        form = office.post(f"/admin/accounts/user/{page}/", {"username": "ángela", "email": "angela@example.com"})
        assert form.text.count("Ángela already has this.") == 2


def test_a_second_reset_is_sent_once_the_pause_is_over(pro, clock):
    def ask_and_deliver():
        for _ in range(3):
            Client().post("/account/password/forgot/", {"email": pro.email})
        return deliver_mail(now=NOW)

    assert (ask_and_deliver(), ask_and_deliver()) == (1, 0)
    assert deliver_mail(now=NOW + timedelta(minutes=2)) == 1


def test_a_changed_password_is_confirmed(angela):
    form = {"old_password": PASSWORD, "new_password1": "another dummy phrase", "new_password2": "another dummy phrase"}
    assert "Your new password is saved." in client_for(angela).post("/account/password/", form, follow=True).text


def test_the_page_with_a_new_token_can_be_reloaded(pro):
    client = client_for(pro)
    page = client.post("/account/token/", follow=True)
    assert (page.request["REQUEST_METHOD"], page.request["PATH_INFO"]) == ("GET", "/account/")
    assert "You have a token" in client.get("/account/").text


def test_an_address_that_only_takes_a_post_leads_to_the_page_above_it(staff, office):
    booking, chat = book(staff, "Focus", "03-03 10:00", "11:00"), Chat(staff)
    turn = chat.say("hello")["id"]
    for address, page in {
        f"/bookings/{booking.pk}/cancel/": "/bookings/",
        "/account/token/revoke/": "/account/",
        "/account/sign-out/": "/account/",
        f"/chat/turns/{turn}/person/": f"/chat/{chat.id}/",
        f"/admin/chat/turn/{turn}/replay/": f"/admin/chat/turn/{turn}/change/",
    }.items():
        response = office.get(address, follow=True)
        assert (response.request["PATH_INFO"], response.text.count("Press the button again")) == (page, 1)
    assert "could not be read" in office.post("/bookings/").text
