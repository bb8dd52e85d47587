from collections import Counter
from contextlib import ExitStack
from itertools import count

import pytest

from agents.providers.clients import CALLS_A_CLIENT, Clients

pytestmark = pytest.mark.any_database


def test_a_client_is_added_only_when_all_are_full_and_failed_calls_give_theirs_back():
    clients = Clients(count().__next__)
    for _ in range(3 * CALLS_A_CLIENT):
        with pytest.raises(TimeoutError), clients.lend():
            raise TimeoutError
    with ExitStack() as calls:
        lent = Counter(calls.enter_context(clients.lend()) for _ in range(2 * CALLS_A_CLIENT + 1))
    assert lent == {0: CALLS_A_CLIENT, 1: CALLS_A_CLIENT, 2: 1}
