"""Runs tests against a PostgreSQL of their own: `python -m tests.on_postgresql [pytest's arguments]`.

With no arguments, it runs those marked `both_databases`.
"""

import os
import subprocess
import sys

from tests.support.processes import Postgres

if not Postgres.programs():
    sys.exit("PostgreSQL is not installed.")

with Postgres() as postgres:
    chosen = sys.argv[1:] or ["-m", "both_databases"]
    command = [sys.executable, "-m", "pytest", "-m", "not (sqlite_only or processes or slow or soak)", *chosen]
    sys.exit(subprocess.run(command, env=os.environ | {"TEST_DATABASE_URL": postgres.new_database()}).returncode)
