"""Runs tests against a PostgreSQL of their own: `python -m tests.on_postgresql [pytest's arguments]`."""

import os
import subprocess
import sys

from tests.support.processes import Postgres

# Locks, constraints, transactions and queries that differ between the databases. `make soak` runs all the others too.
CLOSE_TO_THE_DATABASE = [
    "bookings/test_machine.py",
    "bookings/test_scenarios.py",
    "chat/test_turns.py",
    "bookings/staff/test_leavers.py",
    "bookings/availability/test_plan_limits.py",
    "bookings/billing/test_closing.py",
    "bookings/billing/test_racers.py",
    "review/test_search.py",
    "bookings/waitlist/test_racers.py",
    "bookings/waitlist/test_waitlist.py",
]

if not Postgres.programs():
    sys.exit("PostgreSQL is not installed.")

with Postgres() as postgres:
    tests = sys.argv[1:] or [f"tests/{name}" for name in CLOSE_TO_THE_DATABASE]
    command = [sys.executable, "-m", "pytest", "-m", "not any_database and not soak", *tests]
    sys.exit(subprocess.run(command, env=os.environ | {"TEST_DATABASE_URL": postgres.new_database()}).returncode)
