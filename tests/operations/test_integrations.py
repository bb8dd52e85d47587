"""Bad settings, and an install with none of the extras."""

import sys

import pytest

from reservo_site.operations import integrations
from reservo_site.operations.checks import check_integrations
from tests.support.processes import Space

SSO = {"RESERVO_SSO_ISSUER": "https://id.example", "RESERVO_SSO_CLIENT_ID": "id", "RESERVO_SSO_CLIENT_SECRET": "dummy"}
OTEL = {"OTEL_ENDPOINT": "http://collector.example:4318"}
WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["mcp", "authlib", "joserfc", "opentelemetry.sdk", "opentelemetry.exporter"]))
from reservo_site.cli import main
main()
"""
TOUR = """
from django.core.management import call_command
from django.test import Client
for command in (["check"], ["migrate"], ["demo"], ["doctor"], ["ask", "--member=pro", "Quote Focus for 3 hours"]):
    call_command(*command)
print([Client(HTTP_HOST="localhost").get(page).status_code for page in ("/account/sign-in/", "/account/sso/", "/mcp")])
"""


def problems_with(settings, values):
    for name, value in values.items():
        setattr(settings, name, value)
    return [(problem.is_serious(), f"{problem.msg} {problem.hint}") for problem in check_integrations()]


@pytest.mark.parametrize(
    ("values", "cause", "stops_the_start"),
    [
        (SSO | {"RESERVO_SSO_ISSUER": "http://id.example"}, "https address", True),
        (SSO | {"RESERVO_SSO_ISSUER": "https://[id"}, "https address", True),
        (SSO | {"RESERVO_SSO_CLIENT_SECRET": ""}, "RESERVO_SSO_CLIENT_SECRET is not", True),
        ({"OTEL_ENDPOINT": "collector:4318"}, "OTEL_EXPORTER_OTLP_ENDPOINT is not an address", False),
        (OTEL | {"OTEL_PROTOCOL": "grpc"}, "http/protobuf", False),
    ],
)
def test_a_bad_setting_is_named(settings, values, cause, stops_the_start):
    [(is_serious, text)] = problems_with(settings, values)
    assert (is_serious, cause in text) == (stops_the_start, True)


def test_a_missing_extra_is_named_only_when_it_is_wanted(settings, monkeypatch, doctor):
    monkeypatch.setattr(integrations.metadata, "distributions", lambda name: [])
    assert check_integrations() == []
    assert len(problems_with(settings, {"RESERVO_MCP": True, **SSO, **OTEL})) == 3
    for topic, extra in (("mcp", "[mcp]"), ("sso", "[sso]"), ("telemetry", "[otel]")):
        assert doctor(topic).startswith("BROKEN")
        assert extra in doctor(topic)


@pytest.mark.processes
def test_the_product_works_with_none_of_the_extras(tmp_path, pytestconfig):
    space = Space(tmp_path, command=[sys.executable, "-c", WITHOUT_EXTRAS], PYTHONPATH=str(pytestconfig.rootpath))
    printed = space.migrated().run("shell", "-c", TOUR)
    assert all(text in printed for text in ("$60.00", "[200, 404, 404]", "Off, until RESERVO_MCP"))
