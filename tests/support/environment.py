import atexit
import os
import shutil
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOREIGN = ("RESERVO_", "ANTHROPIC_", "OPENAI_", "OTEL_", "DATABASE_URL", "EMAIL_URL", "PORT", "DJANGO_SETTINGS_MODULE")
KEPT = ("RESERVO_CACHE_DIR", "RESERVO_SOAK")
SOAK = bool(os.environ.get("RESERVO_SOAK"))  # `make soak` runs everything at full counts.


def clean_environment(**settings):
    """With no key, endpoint or setting of the machine's, so that a test can reach only what it starts."""
    inherited = {name: value for name, value in os.environ.items() if name in KEPT or not name.startswith(FOREIGN)}
    defaults = {"RESERVO_ENCODER": "off", "RESERVO_TURNS_PER_MINUTE": "100000", "NO_PROXY": "127.0.0.1,localhost"}
    defaults["NO_PROXY"] += "," + os.environ.get("NO_PROXY", "")
    return {**inherited, **defaults, **settings}


def run_folder():
    """For what the processes of one run share. The first to ask makes it, and those that it starts inherit it."""
    if "TEST_RUN_DIR" not in os.environ:
        os.environ["TEST_RUN_DIR"] = tempfile.mkdtemp(prefix="reservo-tests-")
        atexit.register(shutil.rmtree, os.environ["TEST_RUN_DIR"], ignore_errors=True)
    return Path(os.environ["TEST_RUN_DIR"])
