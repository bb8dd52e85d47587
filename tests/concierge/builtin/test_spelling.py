import subprocess
import sys

from tests.support.environment import ROOT, clean_environment

TIES = "from reservo_site.concierge.builtin.tokens import _spelling_targets; print(_spelling_targets('es'))"


def test_every_process_settles_a_tie_in_spelling_alike(tmp_path):
    def ties(seed):
        environment = clean_environment(RESERVO_DATA_DIR=str(tmp_path), PYTHONHASHSEED=seed)
        command = [sys.executable, "manage.py", "shell", "-v0", "-c", TIES]
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, check=True).stdout

    assert ties("1") == ties("2") != b""
