"""The largest files that an import takes: previewed, stored, and imported a second time."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from itertools import islice, product

from benchmarks.support import milliseconds, report, set_up

ROWS = 5000


def members_file() -> bytes:
    rows = (f"member{n},member{n}@example.com,Member {n},pro" for n in range(ROWS))
    return "\n".join(["username,email,name,plan", *rows]).encode()


def bookings_file() -> bytes:
    """Back to back in the three rooms from tomorrow on, for 200 members."""
    from django.utils import timezone

    days = [timezone.localdate() + timedelta(days=n) for n in range(1, 180)]
    hours = islice(product(days, range(8, 20), ["Focus", "Studio", "Boardroom"]), ROWS)
    rows = (f"member{n % 200},{room},{day},{hour}:00,{hour + 1}:00,Sync" for n, (day, hour, room) in enumerate(hours))
    return "\n".join(["member,room,date,start,end,title", *rows]).encode()


def measure(what: str, importer: Callable[..., object], most: float) -> None:
    def seconds(verdict: str, *, dry_run: bool) -> float:
        reports = []
        elapsed = milliseconds(lambda: reports.append(importer(dry_run=dry_run)))
        assert [line.verdict for line in reports[0].lines] == [verdict] * ROWS
        return elapsed / 1000

    preview, stored, again = seconds("new", dry_run=True), seconds("new", dry_run=False), seconds("same", dry_run=False)
    report(f"Importing {ROWS:,} {what}, s", stored, most, f"preview {preview:.2f} s, a second time {again:.2f} s")


def main() -> None:
    set_up()
    from django.utils import timezone

    from reservo_site.transfer.imports.bookings import import_bookings
    from reservo_site.transfer.imports.members import import_members

    measure("members", partial(import_members, members_file()), 9)
    measure("bookings", partial(import_bookings, bookings_file(), by=None, now=timezone.now()), 9)


if __name__ == "__main__":
    main()
