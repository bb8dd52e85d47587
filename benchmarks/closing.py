"""Closing a month of 2,000 members and 50,000 lines, whole and after being killed half-way."""

import os
import shutil
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path

from benchmarks.support import report, scratch_folder, set_up

MEMBERS, LINES, MONTH = 2000, 50_000, date(2025, 3, 1)
COMMAND = [
    sys.executable,
    str(Path(__file__).parents[1] / "manage.py"),
    "close_month",
    "--skip-checks",
    f"{MONTH:%Y-%m}",
]


def fill() -> None:
    from reservo_site.accounts.models import User
    from reservo_site.bookings.models import Booking, Charge, Plan, Room
    from reservo_site.bookings.pricing import Pricer
    from reservo_site.bookings.stays import instant

    room, hour = Room.objects.get(name="Focus"), timedelta(hours=1)
    breakdown = Pricer(Plan.objects.get(name="pro")).price(room, 60).breakdown
    members = User.objects.bulk_create(User(username=f"m{n}", email=f"m{n}@example.com") for n in range(MEMBERS))
    for day in (MONTH + timedelta(days=n) for n in range(LINES // MEMBERS)):
        start = instant(day) + 10 * hour
        stay = {"room": room, "starts_at": start, "ends_at": start + hour, "breakdown": breakdown}
        terms = {"held_until": start, "price_cents": 2000, "free_cancellation_minutes": 0, "fee_percent": 0}
        bookings = Booking.objects.bulk_create(Booking(member=member, **stay, **terms) for member in members)
        Charge.objects.bulk_create(
            Charge(booking=b, member=b.member, kind="booking", amount_cents=2000, day=day, posted_at=start, **stay)
            for b in bookings
        )


def main() -> None:
    set_up()
    from django.db import connection

    from reservo_site.bookings.models import IssuedStatement
    from reservo_site.mail.models import Mail

    fill()
    connection.close()
    copy = shutil.copytree(os.environ["RESERVO_DATA_DIR"], scratch_folder(), dirs_exist_ok=True)
    started = time.perf_counter()
    whole = subprocess.Popen(COMMAND, env=os.environ | {"RESERVO_DATA_DIR": copy}, stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(whole.pid, 0)
    assert status == 0
    report(f"Closing a month of {MEMBERS:,} members and {LINES:,} lines, s", time.perf_counter() - started, 60)
    report("Its peak memory, MB", usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), 300)

    with subprocess.Popen(COMMAND) as doomed:
        while IssuedStatement.objects.count() < MEMBERS // 2 and doomed.poll() is None:
            time.sleep(0.05)
        doomed.kill()
    before = IssuedStatement.objects.count()
    subprocess.run(COMMAND, check=True, stdout=subprocess.DEVNULL)
    numbers = set(IssuedStatement.objects.values_list("number", flat=True))
    wrong = len(numbers ^ set(range(1, MEMBERS + 1))) + abs(Mail.objects.count() - MEMBERS)
    report("Gaps and repeats after a kill", wrong, 0, f"killed after {before:,} statements")


if __name__ == "__main__":
    main()
