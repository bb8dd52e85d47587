import pytest

from tests.support.harbour import load_harbour


@pytest.fixture
def people(db, clock):
    return load_harbour()
