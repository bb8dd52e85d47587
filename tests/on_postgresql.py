"""Runs the tests that depend on the database against a PostgreSQL of their own: `python -m tests.on_postgresql`."""

import os
import subprocess
import sys

from tests.support.processes import Postgres

if not Postgres.programs():
    sys.exit("PostgreSQL is not installed.")
# What these test is above the database, and they are slow, so they run on PostgreSQL only when named.
LEFT_OUT = (
    [] if sys.argv[1:] else ["--ignore=tests/browser", "--ignore=tests/concierge", "--ignore=tests/test_every_route.py"]
)

with Postgres() as postgres:
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-n",
        "2",
        "-m",
        "not any_database and not soak",
        *LEFT_OUT,
        *sys.argv[1:],
    ]
    sys.exit(subprocess.run(command, env=os.environ | {"TEST_DATABASE_URL": postgres.new_database()}).returncode)
