"""The product's settings, with nothing taken from the machine but TEST_DATABASE_URL."""

import os
import tempfile

from tests.support.environment import clean_environment, run_folder

_folder = tempfile.mkdtemp(dir=run_folder())
_wanted = clean_environment(RESERVO_DATA_DIR=_folder, DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""))
os.environ.clear()
os.environ.update(_wanted)

from reservo_site.settings import *  # noqa: E402, F403
from reservo_site.settings import DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}  # Threads cannot share one in memory.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"  # It need not outlive a power cut.
else:
    DATABASES["default"]["OPTIONS"]["pool"]["timeout"] = 120  # The racers outnumber the pool, and queue for it.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or every test's client would index all static files.
