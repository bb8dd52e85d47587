import pytest

from tests.support.processes import Postgres, Space


@pytest.fixture(scope="session")
def postgres():
    if not Postgres.programs():
        pytest.skip("PostgreSQL is not installed.")
    with Postgres() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def deployment(request, tmp_path):
    """With the parameter `workers`, PostgreSQL with turns on workers."""
    settings = {"RESERVO_LEASE_SECONDS": "3"}
    if request.param != "sqlite":
        settings["DATABASE_URL"] = request.getfixturevalue("postgres").migrated_database()
    if request.param == "workers":
        settings["RESERVO_WORKERS"] = "1"
    with Space(tmp_path, **settings) as space:
        space.has_workers = request.param == "workers"
        yield space
