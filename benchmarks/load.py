"""100 members in mid-turn at all times, with 2 s a model call. Provider, members and server share the machine."""

import re
import ssl
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2

from benchmarks.support import report, scratch_folder
from tests.support.processes import Postgres, Space
from tests.support.provider import FANOUT, Provider

MEMBERS, TURNS_EACH, CALL_SECONDS, POLL_SECONDS = 100, 5, 2, 1
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Loading certificates for each browser would take seconds.
LINKS = """
from django.utils import timezone
from reservo_site.accounts.credentials import make_sign_in_path
for user in User.objects.filter(username__startswith="member"):
    print(make_sign_in_path(user=user, now=timezone.now()))
"""


class Browser:
    """Signs in by link, and then sends and polls just as the chat page does."""

    def __init__(self, url: str, link: str) -> None:
        self.client = httpx2.Client(base_url=url, follow_redirects=True, timeout=90, trust_env=False, verify=NO_TLS)
        self.client.get(link)
        self.client.headers.update({"HX-Request": "true", "X-CSRFToken": self.client.cookies["csrftoken"]})
        self.conversation = ""

    def turn_seconds(self) -> float | None:
        """None if anything went wrong."""
        started = time.monotonic()
        answer = self.client.post("/chat/send/", data={"text": FANOUT, "conversation": self.conversation})
        self.conversation = self.conversation or answer.headers.get("HX-Push-Url", "//").split("/")[-2]
        shown = answer.text
        while answer.is_success and (poll := re.search(r'hx-get="([^"]+seen=[^"]+)"', shown)):
            time.sleep(POLL_SECONDS)
            answer = self.client.get(poll[1])
            shown = answer.text or shown
        return time.monotonic() - started if answer.is_success and "Focus comes to $60.00" in shown else None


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
        members = [Browser(server.url, link) for link in links]
        lone = min(members[0].turn_seconds() for _ in range(2))

        def keep_asking(number: int) -> list[float | None]:
            time.sleep(lone * number / MEMBERS)  # They arrive over the length of one turn.
            return [members[number].turn_seconds() for _ in range(TURNS_EACH)]

        with ThreadPoolExecutor(MEMBERS) as pool:
            times = [seconds for turns in pool.map(keep_asking, range(MEMBERS)) for seconds in turns]
    report(f"Errors in {len(times)} turns of {MEMBERS} members, {name}", times.count(None), 0)
    slow = statistics.quantiles(filter(None, times), n=20)[-1]
    report(f"95th percentile over a lone turn, {name}", slow / lone, 1.5, f"{slow:.1f} s and {lone:.1f} s")


def main() -> None:
    measure("one process on SQLite")
    if not Postgres.programs():
        print("     PostgreSQL is not installed, so workers were not measured.")
        return
    with Postgres() as postgres:
        measure("web and worker on PostgreSQL", DATABASE_URL=postgres.new_database(), RESERVO_WORKERS="1")


if __name__ == "__main__":
    main()
