"""Single sign-on, against an OpenID provider on loopback."""

import pytest
from django.contrib.auth import get_user

from reservo_site.accounts.models import SignInDomain, User
from tests.support.identity import IdentityProvider, new_key
from tests.support.processes import HTTP, free_port

VERIFIED = {"email": "pro@example.com", "email_verified": True}


@pytest.fixture(autouse=True)
def identity(space, settings):
    with IdentityProvider() as server:
        for name, value in server.settings().items():
            setattr(settings, name, value)
        yield server


@pytest.fixture
def callback(client, identity):
    """Goes to the provider as someone with these claims, and gives the address that it sends them back to."""

    def callback(claims, *, wanted=""):
        identity.claims = claims
        return HTTP.get(client.get("/account/sso/", {"next": wanted}).url).headers["Location"]

    return callback


def refusal(client, address):
    page = client.get(address, follow=True)
    assert get_user(client).is_anonymous
    return " ".join(map(str, page.context["messages"]))


@pytest.mark.parametrize(
    "claims",
    [{**VERIFIED, "email": "PRO@Example.com"}, *({"email": "pro@example.com", "xms_edov": yes} for yes in (True, "1"))],
)
def test_a_member_signs_in_by_verified_address_and_goes_where_they_were_going(client, callback, pro, claims):
    assert client.get(callback(claims, wanted="/bookings/")).url == "/bookings/"
    assert get_user(client) == pro


def test_the_way_back_leads_to_no_other_site(client, callback):
    assert client.get(callback(VERIFIED, wanted="https://elsewhere.example/")).url == "/"


def test_an_address_that_the_id_token_leaves_out_comes_from_the_userinfo_endpoint(client, callback, identity, pro):
    identity.userinfo = VERIFIED
    client.get(callback({}))
    assert get_user(client) == pro


def test_a_wrong_state_a_denial_and_another_browsers_callback_sign_nobody_in(client, callback):
    assert "did not work" in refusal(client, callback(VERIFIED).replace("state=", "state=x"))
    assert "did not work" in refusal(client, callback(VERIFIED).replace("code=", "error=access_denied&x="))
    assert "did not work" in refusal(client, "/account/sso/callback/")
    address = callback(VERIFIED)
    client.cookies.clear()
    assert "did not work" in refusal(client, address)


def test_an_id_token_that_is_not_for_this_sign_in_is_refused(client, callback, identity):
    for wrong in ({"nonce": "other"}, {"aud": "other"}, {"iss": "https://other.example"}, {"exp": 1}):
        assert "did not work" in refusal(client, callback(VERIFIED | wrong)), wrong
    identity.signing_key = new_key()
    assert "did not work" in refusal(client, callback(VERIFIED))


def test_a_wrong_client_secret_is_named_in_the_log(client, callback, settings, caplog):
    settings.RESERVO_SSO_CLIENT_SECRET = "another-dummy"
    assert "did not work" in refusal(client, callback(VERIFIED))
    assert ("invalid_client" in caplog.text, "another-dummy" in caplog.text) == (True, False)


@pytest.mark.parametrize(
    "claims",
    [
        {**VERIFIED, "email_verified": False},
        {"email": "pro@example.com"},
        {"email_verified": True},
        {"email": "pro@example.com", "xms_edov": "0"},
    ],
)
def test_an_unverified_address_is_refused(client, callback, claims):
    assert "not verified" in refusal(client, callback(claims))


def test_a_deactivated_member_is_neither_signed_in_nor_made_again(client, callback):
    SignInDomain.objects.create(name="example.com")
    User.objects.filter(username="pro").update(is_active=False)
    assert "deactivated" in refusal(client, callback(VERIFIED))
    assert User.objects.filter(email="pro@example.com").count() == 1


def test_a_shared_address_signs_nobody_in(client, callback):
    User.objects.create_user("twin", "pro@example.com")
    assert "Several members" in refusal(client, callback(VERIFIED))


def test_a_staff_account_is_not_opened(client, callback, staff):
    assert "Staff sign in with their password" in refusal(client, callback({**VERIFIED, "email": staff.email}))


def test_only_a_domain_that_staff_list_makes_a_member_and_with_no_rights(client, callback, office):
    ana = {**VERIFIED, "email": "ana.o'neil@acme.example", "name": "Ana", "is_staff": True, "groups": ["Front desk"]}
    assert "No member has" in refusal(client, callback(ana))
    office.post("/admin/accounts/signindomain/add/", {"name": "Acme.example"})
    for address in ("ana@sub.acme.example", "ana@notacme.example"):
        assert "No member has" in refusal(client, callback({**ana, "email": address}))
    assert client.get(callback(ana), follow=True).status_code == 200
    made = get_user(client)
    assert (made.name, made.email, made.has_usable_password()) == ("Ana", ana["email"], False)
    assert (made.is_staff, made.is_superuser, made.get_all_permissions()) == (False, False, set())


def test_a_provider_that_is_down_leaves_the_password_form_and_doctor_says_so(client, settings, doctor):
    assert doctor("sso").startswith("ok")
    assert "/account/sso/callback/" in doctor("sso")
    settings.RESERVO_SSO_ISSUER = f"http://127.0.0.1:{free_port()}"
    assert "use your password" in refusal(client, "/account/sso/")
    assert doctor("sso").startswith("BROKEN: ConnectionError")


def test_it_is_offered_only_when_configured(client, office, settings):
    assert "/account/sso/?next=%2Frooms%2F" in client.get("/account/sign-in/?next=/rooms/").text
    assert "signindomain" in office.get("/admin/").text
    settings.RESERVO_SSO_ISSUER = ""
    assert "/account/sso/" not in client.get("/account/sign-in/").text
    assert "signindomain" not in office.get("/admin/").text
    assert {client.get(address).status_code for address in ("/account/sso/", "/account/sso/callback/")} == {404}
