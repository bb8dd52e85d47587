"""Follows "Adding a capability" in docs/architecture.md, in a copy of the project."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.environment import clean_environment

ROOT = Path(__file__).parents[2]
FILE = re.compile(r"^`(capabilities/\S+)`[^`]*?\n\n```\w*\n(.*?)```", re.MULTILINE | re.DOTALL)


@pytest.mark.processes
@pytest.mark.any_database
def test_a_new_folder_is_all_that_a_new_request_needs(tmp_path):
    for name in ("agents", "reservo_site", "templates", "static"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "manage.py", tmp_path)
    concierge = tmp_path / "reservo_site/concierge"
    for path in [*concierge.rglob("examples.*.txt"), *concierge.rglob("languages/*/*.txt")]:
        lines = path.read_text().splitlines()  # Training on them all would take a minute.
        path.write_text("\n".join(line for n, line in enumerate(lines) if n % 25 == 0 or line.startswith("[")))
    for name, text in FILE.findall((ROOT / "docs/architecture.md").read_text()):
        (concierge / name).parent.mkdir(exist_ok=True)
        (concierge / name).write_text(text)

    def manage(*arguments):
        places = {"RESERVO_DATA_DIR": str(tmp_path / "data"), "RESERVO_CACHE_DIR": str(tmp_path / "cache")}
        environment = clean_environment() | places | {"RESERVO_ENCODER": "off"}
        command = [sys.executable, "manage.py", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True).stdout

    manage("migrate")
    manage("demo")
    assert "28 seats" in manage("ask", "--member", "pro", "how many seats does the whole space have?")
    assert "seats" in re.findall(r"enum:\s+- (\w+)", manage("spectacular"))
