import pytest

from tests.support.processes import HTTP, Space

pytestmark = [pytest.mark.processes, pytest.mark.any_database]


def test_behind_a_trusted_proxy_https_is_served_and_plain_http_is_redirected(tmp_path):
    with Space(tmp_path, RESERVO_URL="https://rooms.example.com", RESERVO_TRUSTED_PROXY="127.0.0.1") as space:
        address, host = f"{space.serve().url}/account/sign-in/", {"Host": "rooms.example.com"}
        secure, plain = (
            HTTP.get(address, headers={**host, "X-Forwarded-Proto": "https"}),
            HTTP.get(address, headers=host),
        )
    assert (secure.status_code, plain.headers["Location"]) == (200, "https://rooms.example.com/account/sign-in/")
    assert "Secure" in secure.headers["Set-Cookie"]
