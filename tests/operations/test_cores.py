import os
import subprocess
import sys

import pytest

from reservo_site.operations.cores import Reading, best_core
from tests.support.environment import ROOT

pytestmark = pytest.mark.any_database

START = Reading(clock=10, ours=5, idle={0: 100, 1: 100, 2: 100})
BUSY_THEN_QUIET = """
import os, threading, time
from dataclasses import replace
from reservo_site.operations import cores

take, share = cores.Reading.take, 1  # So that the machine's other work cannot decide the test.
cores.Reading.take = lambda: replace(take(), ours=share * time.monotonic())
everywhere = os.sched_getaffinity(0)
threading.Thread(target=cores.keep_to_one_core, daemon=True).start()
while len(os.sched_getaffinity(0)) > 1:
    time.sleep(0.05)
share = 0
while os.sched_getaffinity(0) != everywhere:
    time.sleep(0.05)
"""


@pytest.mark.parametrize(
    ("ours", "idle", "current", "wanted"),
    [
        pytest.param(0.1, [0.9, 1, 1], None, None, id="quiet"),
        pytest.param(0.1, [0.9, 1, 1], 0, None, id="quiet again"),
        pytest.param(0.9, [0.2, 0.7, 1], None, 1, id="takes the idlest that it may use"),
        pytest.param(0.9, [0, 1, 1], 0, 0, id="stays on a core that it has to itself"),
        pytest.param(0.5, [0, 1, 1], 0, 1, id="leaves a shared core"),
        pytest.param(0.5, [0, 0.3, 1], 0, 0, id="unless the other is no better"),
    ],
)
def test_the_choice_of_core(ours, idle, current, wanted):
    after = Reading(12, 5 + 2 * ours, {core: 100 + 2 * share for core, share in enumerate(idle)})
    assert best_core(START, after, allowed={0, 1}, current=current) == wanted


def test_the_kernel_chooses_where_idle_time_is_not_reported():
    before, after = (Reading(clock, clock, {0: 0, 1: 0}) for clock in (1, 2))
    assert best_core(before, after, allowed={0, 1}, current=None) is None


@pytest.mark.skipif(sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="It needs Linux and two cores.")
def test_a_busy_process_keeps_to_one_core_and_lets_go_when_it_is_quiet():
    done = subprocess.run([sys.executable, "-c", BUSY_THEN_QUIET], cwd=ROOT, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
