import pytest

from reservo_site.operations.doctor import EXAMINATIONS


@pytest.fixture
def doctor():
    def examine(topic):
        finding = EXAMINATIONS[topic]()
        return f"{finding.verdict}: {finding.text} {finding.remedy}"

    return examine
