"""Threads that book rooms all at once, on our SQLite backend and on Django's, with the same options."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import time as clock
from itertools import product

from benchmarks.support import report, set_up

OURS, STOCK = "reservo_site.common.sqlite", "django.db.backends.sqlite3"
RUSHES = [(32, 5), (100, 5), (100, 30)]  # Threads, and the bookings of each. The last outlasts SQLite's timeout.
ROUNDS = 3


def book_at_once(engine: str, threads: int, each: int) -> list[float | None]:
    """The seconds that each booking took, or None where the database refused it and its thread gave up."""
    from django.db import OperationalError, connection, connections
    from django.utils import timezone

    from reservo_site.accounts.models import User
    from reservo_site.bookings.actions.book import book_room
    from reservo_site.bookings.availability.candidates import bookable_days
    from reservo_site.bookings.models import Room
    from reservo_site.bookings.stays import Stay, instant

    member, now, first = User.objects.get(username="basic"), timezone.now(), Room.objects.count()
    days = bookable_days(now)[2:][:each]
    rooms = Room.objects.bulk_create(Room(name=f"Room {first + n}", seats=6, rate_cents=3000) for n in range(threads))
    connections.settings["default"]["ENGINE"] = engine  # For the connections that the new threads open.

    def keep_booking(room: Room) -> list[float | None]:
        times: list[float | None] = []
        try:
            for day in days:
                stay, started = Stay(room, instant(day, clock(9)), instant(day, clock(10))), time.perf_counter()
                book_room(member=member, stay=stay, by=member, now=now)
                times.append(time.perf_counter() - started)
        except OperationalError:
            times.append(None)
        connection.close()
        return times

    with ThreadPoolExecutor(threads) as pool:
        return [seconds for times in pool.map(keep_booking, rooms) for seconds in times]


def summary(rounds: list[list[float | None]]) -> str:
    times = [seconds for one in rounds for seconds in one]
    taken = [*filter(None, times)]
    cuts, worsts = statistics.quantiles(taken, n=20), [max(filter(None, one)) for one in rounds]
    return (
        f"{times.count(None)} errors in {len(times)}, median {cuts[9]:.2f} s, 95th percentile {cuts[-1]:.2f} s, "
        f"a round's worst {min(worsts):.2f} to {max(worsts):.2f} s"
    )


def main() -> None:
    set_up()
    book_at_once(OURS, 1, 1)  # The first booking loads templates and translations.
    for threads, each in RUSHES:
        rounds: dict[str, list[list[float | None]]] = {OURS: [], STOCK: []}
        for _, engine in product(range(ROUNDS), rounds):
            rounds[engine].append(book_at_once(engine, threads, each))
        errors = sum(one.count(None) for one in rounds[OURS])
        report(f"Errors among {threads} writers of {each} bookings on SQLite", errors, 0, summary(rounds[OURS]))
        print(f"     On Django's own backend: {summary(rounds[STOCK])}", flush=True)


if __name__ == "__main__":
    main()
