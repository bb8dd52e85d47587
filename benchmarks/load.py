"""100 members in mid-turn at all times, with 2 s a model call. Provider, members and server share the machine."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.support import report, scratch_folder
from tests.support.processes import Member, Postgres, Space
from tests.support.provider import FANOUT, Provider

MEMBERS, TURNS_EACH, CALL_SECONDS, POLL_SECONDS = 100, 5, 2, 1


def turn_seconds(member: Member, route: str) -> float | None:
    """Sent and polled as the page does. None if anything went wrong."""
    started = time.monotonic()
    answer = member.post(route, {"text": FANOUT}, Prefer="respond-async")
    while answer.is_success and answer.json()["status"] in ("queued", "running"):
        time.sleep(POLL_SECONDS)
        answer = member.get(f"turns/{answer.json()['id']}/")
    is_right = answer.is_success and answer.json()["answer"].startswith("Focus comes to $60.00")
    return time.monotonic() - started if is_right else None


def measure(name: str, **settings: str) -> None:
    with (
        Provider(CALL_SECONDS) as provider,
        Space(scratch_folder(), **provider.settings("anthropic"), **settings) as space,
    ):
        tokens = space.with_members(MEMBERS)
        server = space.serve()
        if "RESERVO_WORKERS" in settings:
            space.start("worker")
        members = [(member := Member(token, server), member.open_conversation()) for token in tokens]
        lone = min(turn_seconds(*members[0]) for _ in range(3))

        def keep_asking(number: int) -> list[float | None]:
            time.sleep(lone * number / MEMBERS)  # They arrive over the length of one turn.
            return [turn_seconds(*members[number]) for _ in range(TURNS_EACH)]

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
