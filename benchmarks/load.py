"""100 members in mid-turn at all times, with 2 s a model call. Provider, members and server share the machine."""

import os
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.support import report, scratch_folder
from tests.support.processes import Postgres, Space
from tests.support.provider import FANOUT, Provider

MEMBERS, TURNS_EACH, CALL_SECONDS, POLL_SECONDS = 100, 5, 2, 1
LINKS = """
from django.utils import timezone
from reservo_site.accounts.credentials import make_sign_in_path
for user in User.objects.filter(username__startswith="member"):
    print(make_sign_in_path(user=user, now=timezone.now()))
"""


class Browser:
    """Signs in by link, and then sends and polls just as the chat page does.

    It uses `http.client`, since a fuller client would take a fifth of a core from the server.
    """

    def __init__(self, port: int, link: str) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=90)
        self.cookies, self.headers, self.conversation = SimpleCookie(), {}, ""
        self.request("GET", link)
        self.request("GET", "/")
        self.headers |= {"HX-Request": "true", "X-CSRFToken": self.cookies["csrftoken"].value}
        self.headers["Content-Type"] = "application/x-www-form-urlencoded"

    def request(self, method: str, path: str, **form: str) -> str:
        self.connection.request(method, path, urlencode(form).encode() or None, self.headers)
        answer = self.connection.getresponse()
        text = answer.read().decode()
        if answer.status >= 400:
            raise HTTPException(answer.status)
        for cookie in answer.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        self.headers["Cookie"] = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        self.conversation = self.conversation or answer.getheader("HX-Push-Url", "//").split("/")[-2]
        return text

    def turn_seconds(self) -> float | None:
        """None if anything went wrong."""
        started = time.monotonic()
        try:
            shown = self.request("POST", "/chat/send/", text=FANOUT, conversation=self.conversation)
            while poll := re.search(r'hx-get="([^"]+seen=[^"]+)"', shown):
                time.sleep(POLL_SECONDS)
                shown = self.request("GET", poll[1]) or shown
        except (HTTPException, OSError):
            return None
        return time.monotonic() - started if "Focus comes to $60.00" in shown else None


def cpu_seconds(space: Space) -> float:
    """What its processes have used so far. Linux only."""
    rows = [Path(f"/proc/{process.pid}/stat").read_text().split() for process in space.processes]
    return sum(int(row[13]) + int(row[14]) for row in rows) / os.sysconf("SC_CLK_TCK")


def measure(name: str, **settings: str) -> None:
    with (
        Provider(CALL_SECONDS) as provider,
        Space(scratch_folder(), **provider.settings("anthropic"), **settings) as space,
    ):
        space.with_members(MEMBERS)
        links = space.run("shell", "-v0", "-c", LINKS).split()
        server = space.serve()
        if "RESERVO_WORKERS" in settings:
            space.start("worker")
        members = [Browser(server.port, link) for link in links]
        lone = min(member.turn_seconds() for member in members[:3])

        def keep_asking(number: int) -> list[float | None]:
            time.sleep(lone * number / MEMBERS)  # They arrive over the length of one turn.
            return [members[number].turn_seconds() for _ in range(TURNS_EACH)]

        cpu_before = cpu_seconds(space)
        with ThreadPoolExecutor(MEMBERS) as pool:
            times = [seconds for turns in pool.map(keep_asking, range(MEMBERS)) for seconds in turns]
        cpu_ms = (cpu_seconds(space) - cpu_before) * 1000 / len(times)
    report(f"Errors in {len(times)} turns of {MEMBERS} members, {name}", times.count(None), 0)
    slow = statistics.quantiles(filter(None, times), n=20)[-1]
    detail = f"{slow:.1f} s and {lone:.1f} s, at {cpu_ms:.0f} ms of our CPU a turn"
    report(f"95th percentile over a lone turn, {name}", slow / lone, 1.5, detail)


def main() -> None:
    measure("one process on SQLite")
    if not Postgres.programs():
        print("     PostgreSQL is not installed, so workers were not measured.")
        return
    with Postgres() as postgres:
        measure("web and worker on PostgreSQL", DATABASE_URL=postgres.new_database(), RESERVO_WORKERS="1")


if __name__ == "__main__":
    main()
