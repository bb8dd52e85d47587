import re
from urllib.parse import quote

import pytest
from django.core.exceptions import ImproperlyConfigured

from reservo_site import environment
from tests.support.environment import ROOT
from tests.support.processes import Space

AWKWARD = ["xq/zj", "xq#zj", "xq?zj", "4711/zj", "4711#zj", "4711?zj=1", "xq@zj/zj", "xq,zj/zj", "[xq]:zj", "/zj"]


@pytest.mark.parametrize("password", [*AWKWARD, "xq%2Fzj"])
def test_any_password_is_read_once_it_is_percent_encoded(monkeypatch, tmp_path, password):
    monkeypatch.setenv("DATABASE_URL", f"postgres://me:{quote(password, safe='')}@db:5433/rooms?sslmode=require")
    monkeypatch.setenv("EMAIL_URL", f"smtp+tls://me@example.com:{quote(password, safe='')}@mail:587")
    database, mail = environment.database(tmp_path), environment.mail_server()
    assert [database[name] for name in ("USER", "PASSWORD", "HOST", "PORT")] == ["me", password, "db", 5433]
    assert (database["NAME"], database["OPTIONS"]["sslmode"]) == ("rooms", "require")
    assert [mail[f"EMAIL_HOST{name}"] for name in ("_USER", "_PASSWORD", "")] == ["me@example.com", password, "mail"]


@pytest.mark.parametrize("password", AWKWARD)
@pytest.mark.parametrize("user", ["me", "me@example.com"])
def test_a_password_that_would_end_the_host_early_is_refused_and_not_quoted(monkeypatch, tmp_path, user, password):
    monkeypatch.setenv("DATABASE_URL", f"postgres://{user}:{password}@db/rooms")
    monkeypatch.setenv("EMAIL_URL", f"smtps://{user}:{password}@mail")
    for read in (lambda: environment.database(tmp_path), environment.mail_server):
        with pytest.raises(ImproperlyConfigured, match="Percent-encode") as caught:
            read()
        assert not re.search("xq|zj|4711", str(caught.value))
        assert caught.value.__context__ is None


@pytest.mark.parametrize(
    ("url", "name", "value"),
    [
        ("postgres://me:a@b:c+d=@db/rooms", "PASSWORD", "a@b:c+d="),
        ("postgres://me:ab@db/rooms?application_name=a%40b", "HOST", "db"),
        ("postgres://me:ab@//var/run/postgresql/rooms", "HOST", "/var/run/postgresql"),
        ("sqlite:////srv/a@b/space.db", "NAME", "/srv/a@b/space.db"),
    ],
)
def test_a_well_formed_url_is_read_as_it_stands(monkeypatch, tmp_path, url, name, value):
    monkeypatch.setenv("DATABASE_URL", url)
    assert environment.database(tmp_path)[name] == value


@pytest.mark.parametrize("url", ["smtp://me:hunter2", "hunter2:x@mail", "imap://me:hunter2@mail"])
def test_a_malformed_url_is_named_and_not_quoted(monkeypatch, url):
    monkeypatch.setenv("EMAIL_URL", url)
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL must look like") as caught:
        environment.mail_server()
    assert caught.value.__context__ is None


def test_a_bad_setting_is_one_line(tmp_path):
    printed = Space(tmp_path, DATABASE_URL="postgres://me:hunter2/rooms").run("doctor", check=False)
    assert printed.startswith("DATABASE_URL must look like postgres://user:password@host:5432/name. ")
    assert (printed.count("\n"), "hunter2" in printed) == (1, False)


@pytest.mark.parametrize(
    ("url", "port", "encryption"),
    [
        ("smtps://mail", 465, ["SSL"]),
        ("smtps://mail:2465", 2465, ["SSL"]),
        ("smtps://mail:587", 587, ["SSL"]),
        ("smtp+tls://mail:465", 465, ["TLS"]),
        ("smtp+tls://mail:587", 587, ["TLS"]),
        ("smtp://mail", 25, []),
    ],
)
def test_mail_is_encrypted_as_the_scheme_says(monkeypatch, url, port, encryption):
    monkeypatch.setenv("EMAIL_URL", url)
    mail = environment.mail_server()
    assert (mail["EMAIL_PORT"], [way for way in ("SSL", "TLS") if mail.get(f"EMAIL_USE_{way}")]) == (port, encryption)


def test_compose_passes_on_the_models_settings():
    wanted = set(re.findall(r"`(RESERVO_\w*MODEL\w*)`", (ROOT / "docs/configuration.md").read_text()))
    assert wanted <= set(re.findall(r"\$\{(\w+)", (ROOT / "docs/docker/compose.yaml").read_text()))


@pytest.mark.parametrize(
    ("url", "hosts", "is_held"),
    [
        ("", ["localhost", "127.0.0.1", "[::1]"], False),
        ("", ["localhost", "rooms.example.com"], True),
        ("", ["192.168.1.20"], True),
        ("", ["*"], True),
        ("consolemail://", ["rooms.example.com"], False),
        ("smtp://mail", ["rooms.example.com"], False),
    ],
)
def test_with_no_server_mail_is_printed_only_on_loopback(monkeypatch, url, hosts, is_held):
    monkeypatch.setenv("EMAIL_URL", url)
    assert environment.mail_is_held(hosts) == is_held
