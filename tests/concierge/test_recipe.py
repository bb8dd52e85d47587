"""Follows the recipes of docs/architecture.md, in a copy of the project."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.environment import ROOT, clean_environment

FILE = re.compile(
    r"^`((?:reservo_site|templates)/\S+)`[^\n]*(?:\n[^\n]+)*\n\n```\w*\n(.*?)```", re.MULTILINE | re.DOTALL
)

pytestmark = pytest.mark.processes

# Reads an example as its tags say, which is what the network does once it has been refitted.
TALK = """
import json
from unittest.mock import patch
from django.test import Client
from reservo_site.accounts.models import User
from reservo_site.concierge.builtin.network.tagging import Tagging
from reservo_site.concierge.training.examples import all_examples, tagged

member, client = User.objects.get(username="pro"), Client(headers={"host": "localhost"})
client.force_login(member)
post = lambda route, **body: client.post(f"/api/v1/{route}", body, "application/json").json()
chat, examples = post("conversations/")["id"], all_examples()

def say(text):
    return post(f"conversations/{chat}/turns/", text=text)

def ask_for(name):
    text, clauses = tagged(next(one for one in examples if one.parts[0][0] == name))
    with patch("reservo_site.concierge.builtin.reader.tag", return_value=Tagging(clauses, [])):
        return say(text)

charged = lambda: list(member.charges.values_list("amount_cents", flat=True))
seen = {"seats": ask_for("seats")["answer"], "schema": client.get("/api/v1/schema/").content.decode()}
ask_for("locker")
seen["no"] = say("no")["answer"]
seen["first"], seen["asked"] = ask_for("locker"), ask_for("locker")
seen["pending"] = client.get("/api/v1/proposals/").json()["results"]
pages = f"/chat/{chat}/", f"/proposals/{seen['pending'][0]['id']}/"
seen["pages"] = [client.get(page).content.decode() for page in pages]
seen["before"], seen["yes"], seen["after"] = charged(), say("yes")["answer"], charged()
seen["undo"], seen["again"] = say("undo that")["answer"], ask_for("locker")["answer"]
seen["last"] = charged(), client.get(f"/chat/{chat}/").status_code
print(json.dumps(seen))
"""


@pytest.fixture
def manage(tmp_path):
    for name in ("agents", "reservo_site", "templates", "static"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "manage.py", tmp_path)
    files = FILE.findall((ROOT / "docs/architecture.md").read_text())
    assert len(files) == 6
    for name, text in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        with (tmp_path / name).open("x") as file:  # A recipe adds files, and edits none.
            file.write(text)

    def manage(*arguments):
        environment = clean_environment(RESERVO_DATA_DIR=str(tmp_path / "data"), RESERVO_ENCODER="auto")
        command = [sys.executable, "manage.py", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    manage("migrate")
    manage("demo")
    return manage


def test_new_files_are_all_that_a_new_request_needs_whether_it_reads_or_changes(manage):
    seen = json.loads(manage("shell", "-v0", "-c", TALK))
    assert "28 seats" in seen["seats"]
    assert {"seats", "locker"} <= set(re.findall(r"- (\w+)\n", seen["schema"]))

    assert seen["no"] == "All right, I have changed nothing."
    assert seen["asked"]["answer"] == "I can rent you a locker for this month, for $15.00. Shall I go ahead?"
    (proposal,) = seen["pending"]  # Asking twice replaced the first.
    assert (proposal["action"], proposal["price_cents"], proposal["room"], proposal["month"][-3:]) == (
        "locker",
        1500,
        None,
        "-01",
    )
    assert all("A locker for " in page and "$15.00" in page for page in seen["pages"])
    assert (seen["before"], seen["yes"], seen["after"]) == ([], "The locker is yours, for $15.00.", [1500])
    assert seen["undo"] == "I can't undo that. Please ask at reception."
    assert seen["again"] == "You already have a locker this month."
    assert seen["last"] == [[1500], 200]


@pytest.mark.soak
def test_one_command_teaches_it_to_the_network(manage):
    pytest.importorskip("torch")
    manage("train_reader")
    assert "28 seats" in manage("ask", "--member", "pro", "how many seats does the whole space have?")
    assert "I can rent you a locker" in manage("ask", "--member", "pro", "could I rent a locker?")
