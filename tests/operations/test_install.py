"""What we ship: the wheel, installed outside the checkout."""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx2
import pytest

from tests.support.environment import ROOT
from tests.support.processes import HTTP, Space, wait_until

pytestmark = [pytest.mark.download, pytest.mark.processes]


@pytest.fixture
def installed(tmp_path):
    """Its dependencies are borrowed from this environment; `.ci/run` also resolves them afresh."""
    built = subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT],
        capture_output=True,
        text=True,
    )
    assert built.returncode == 0, built.stderr
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    install = [
        "--python",
        tmp_path / "env/bin/python",
        "install",
        "-q",
        "--no-deps",
        "--no-index",
        *tmp_path.glob("*.whl"),
    ]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    (next(tmp_path.glob("env/lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return Path(tmp_path / "env/bin/reservo")


def test_the_wheel_serves_pages_static_files_and_both_languages(installed, tmp_path):
    with Space(tmp_path, command=[installed], RESERVO_LOG_LEVEL="INFO") as space:
        server = space.serve("--demo")
        link = wait_until(lambda: re.search(r"pro +(http\S+)", space.log.read_text()))[1]
        with httpx2.Client(follow_redirects=True, trust_env=False) as browser:
            assert "Mis reservas" in browser.get(link, headers={"Accept-Language": "es"}).text
            assert "My bookings" in browser.get(server.url).text
        for file in ("css/chat.css", "admin/css/base.css", "django_htmx/htmx-2.min.js"):
            assert HTTP.get(f"{server.url}/static/{file}").is_success
        assert space.run("--version") == f"Reservo {next(tmp_path.glob('*.whl')).name.split('-')[1]}\n"
        assert "$60.00" in space.run("ask", "--member", "pro", "Quote Focus for 3 hours")
        assert str(tmp_path) in space.run("shell", "-c", "import agents; print(agents.__file__)")
        assert re.search(r"INFO reservo_site.chat.running turn=\d+", space.log.read_text())
