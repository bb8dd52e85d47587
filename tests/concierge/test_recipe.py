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
pytestmark = [pytest.mark.processes, pytest.mark.any_database]

# Answers an example as its tags say, which is what the network does once it has been refitted.
AS_TAGGED = """
from unittest.mock import patch
from django.core.management import call_command
from reservo_site.concierge.builtin.network.tagging import Tagging
from reservo_site.concierge.training.examples import all_examples, tagged
text, clauses = tagged(next(one for one in all_examples() if one.parts[0][0] == "seats"))
with patch("reservo_site.concierge.builtin.reader.tag", return_value=Tagging(clauses, [])):
    call_command("ask", text, member="pro")
"""


@pytest.fixture
def manage(tmp_path):
    for name in ("agents", "reservo_site", "templates", "static"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "manage.py", tmp_path)
    for name, text in FILE.findall((ROOT / "docs/architecture.md").read_text()):
        (path := tmp_path / "reservo_site/concierge" / name).parent.mkdir(exist_ok=True)
        path.write_text(text)

    def manage(*arguments):
        environment = clean_environment(RESERVO_DATA_DIR=str(tmp_path / "data"), RESERVO_ENCODER="auto")
        command = [sys.executable, "manage.py", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    manage("migrate")
    manage("demo")
    return manage


def test_a_new_folder_is_all_that_a_new_request_needs(manage):
    assert "28 seats" in manage("shell", "-c", AS_TAGGED)
    assert "seats" in re.findall(r"enum:\s+- (\w+)", manage("spectacular"))


@pytest.mark.soak
def test_one_command_teaches_it_to_the_network(manage):
    pytest.importorskip("torch")
    manage("train_reader")
    assert "28 seats" in manage("ask", "--member", "pro", "how many seats does the whole space have?")
