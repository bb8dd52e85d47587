import pytest
from django.http import HttpResponse
from django.test import Client

from reservo_site.operations.proxy import believe_trusted_proxy
from tests.support.processes import HTTP, Space
from tests.support.troubles import BOTH, where_shown

HTTPS = {"X-Forwarded-Proto": "https"}


@pytest.mark.processes
def test_behind_a_trusted_proxy_https_is_served_and_plain_http_is_redirected(tmp_path):
    with Space(tmp_path, RESERVO_URL="https://rooms.example.com", RESERVO_TRUSTED_PROXY="localhost") as space:
        address, host = f"{space.migrated().serve().url}/account/sign-in/", {"Host": "rooms.example.com"}
        secure, plain = (
            HTTP.get(address, headers={**host, "X-Forwarded-Proto": "https"}),
            HTTP.get(address, headers=host),
        )
    assert (secure.status_code, plain.headers["Location"]) == (200, "https://rooms.example.com/account/sign-in/")
    assert "Secure" in secure.headers["Set-Cookie"]


@pytest.mark.parametrize(
    ("trusted", "peer", "forwarded_for", "seen"),
    [
        ("localhost", "::1", "192.0.2.1", (True, "192.0.2.1")),
        ("10.0.0.0/8", "10.1.2.3", "198.51.100.9, 192.0.2.1", (True, "192.0.2.1")),
        ("10.0.0.1, 10.0.0.2", "::ffff:10.0.0.2", "192.0.2.1:5000", (True, "192.0.2.1")),
        ("*", "10.0.0.1", "[2001:db8::1]:5000", (True, "2001:db8::1")),
        ("*", "", "2001:db8::1", (True, "2001:db8::1")),
        ("10.0.0.1", "10.0.0.1", "[unknown", (True, "10.0.0.1")),
        ("10.0.0.1", "10.0.0.2", "192.0.2.1", (False, "10.0.0.2")),
        ("", "127.0.0.1", "192.0.2.1", (False, "127.0.0.1")),
    ],
)
def test_only_a_trusted_proxy_is_believed(rf, settings, trusted, peer, forwarded_for, seen):
    settings.RESERVO_TRUSTED_PROXY = trusted
    request = rf.get("/", REMOTE_ADDR=peer, headers={**HTTPS, "X-Forwarded-For": forwarded_for})
    believe_trusted_proxy(lambda request: HttpResponse())(request)
    assert (request.is_secure(), request.META["REMOTE_ADDR"]) == seen


@pytest.mark.parametrize(
    ("peer", "headers", "status", "text"),
    [("10.0.0.2", HTTPS, 503, "10.0.0.2 is not trusted"), ("10.0.0.1", {}, 301, "10.0.0.1 did not say")],
)
def test_what_would_redirect_for_ever_is_reported(office, settings, clock, peer, headers, status, text):
    settings.SECURE_SSL_REDIRECT, settings.RESERVO_TRUSTED_PROXY = True, "10.0.0.1"
    assert Client(REMOTE_ADDR=peer).get("/", headers=headers).status_code == status
    assert where_shown(text, office) == BOTH
    clock.shift(16 * 60)
    assert where_shown(text, office) == []
