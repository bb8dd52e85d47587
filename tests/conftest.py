import gc
import os
from unittest.mock import patch

import pytest
import time_machine
from django.db import connection
from django.test import TransactionTestCase
from django.utils import translation
from hypothesis import HealthCheck, settings as hypothesis_settings

from reservo_site.accounts.models import User
from reservo_site.concierge.providers import remote_model
from reservo_site.operations.demo.space import load_demo_space
from reservo_site.operations.troubles import checks
from tests.support import databases
from tests.support.harbour import load_harbour
from tests.support.provider import Provider
from tests.support.space import NOW, Chat, client_for

pytest_plugins = ["tests.support.waiting"]

gc.set_threshold(20_000)  # At the default, a fifth of the time of migrating goes on collecting.
hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything that a test can need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome, report.longrepr = "failed", f"Skipped, which CI does not allow: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """On SQLite, each worker starts from a copy of the migrated database, and goes back to it in place of a flush."""
    if connection.vendor != "sqlite":
        yield False
        return

    def start_again(test=None):
        databases.copy(databases.migrated(), connection.settings_dict["TEST"]["NAME"])

    start_again()
    with patch.object(TransactionTestCase, "_fixture_teardown", start_again):
        yield True


@pytest.fixture(autouse=True)
def english():
    with translation.override("en"):
        yield


@pytest.fixture
def clock():
    with time_machine.travel(NOW.timestamp(), tick=False) as traveller:
        yield traveller


@pytest.fixture
def space(db, clock):
    databases.load_once(load_demo_space)


@pytest.fixture
def pro(space):
    return User.objects.get(username="pro")


@pytest.fixture
def basic(space):
    return User.objects.get(username="basic")


@pytest.fixture
def staff(space):
    return User.objects.get(username="staff")


@pytest.fixture
def office(staff):
    return client_for(staff)


@pytest.fixture
def chat(pro):
    return Chat(pro)


@pytest.fixture
def people(db, clock):
    """The harbour example, in place of the demo."""
    return load_harbour()


@pytest.fixture
def doctor():
    def examine(topic):
        finding = checks()[topic].test()
        return f"{finding.verdict}: {finding.text} {finding.remedy}"

    return examine


@pytest.fixture
def provider():
    with Provider() as server:
        yield server


@pytest.fixture(params=["anthropic", "openai"])
def llm(request, provider, settings):
    """The product, configured for the loopback provider through one of the real SDKs."""
    for name, value in provider.settings(request.param).items():
        setattr(settings, name, value)
    remote_model(settings.RESERVO_MODEL)  # As a server does at its start, since importing an SDK takes seconds.
    return provider
