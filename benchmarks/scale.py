"""A turn, and staff's lists, as the database and the conversation grow. Sizes are measured in alternation."""

import copy
import statistics
import uuid
from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from benchmarks.support import median_ms, milliseconds, report, scratch_folder, set_up

MESSAGE = "Is Studio free tomorrow? Book Focus tomorrow from 10 to 11. What if I don't show up?"
SEEDS = [MESSAGE, "Quote Focus 3h and tell me the cancellation policy", "Do you have showers?", "hello"]
PAGES = [
    *("chat/turn/", "chat/turn/?outcome__exact=unanswered", "chat/turn/?agent=policy_agent", "review/queuedturn/"),
    *("chat/conversation/", "agents/agentrun/", "agents/handoff/", "bookings/booking/", "chat/turn/overview/"),
]
ROUNDS = 6


def clone(row: object, **changes: object) -> object:
    twin = copy.copy(row)
    twin.pk, twin._state = None, copy.copy(row._state)
    twin._state.adding, twin._state.fields_cache = True, {}
    twin.__dict__.update(changes)
    return twin


def add_turns(count: int) -> None:
    """Copies of real turns with their traces, spread over the last thirty days."""
    from agents.models import AgentRun, Handoff, Trace
    from reservo_site.chat.models import Conversation, Turn
    from reservo_site.review.tallies import count_turn

    seeds = list(
        Turn.objects.select_related("trace", "conversation")
        .prefetch_related("trace__runs__handoff")
        .order_by("id")[: len(SEEDS)]
    )
    for _ in range(count // 1000):
        sources = seeds * (1000 // len(seeds))
        conversations = Conversation.objects.bulk_create(clone(seed.conversation) for seed in sources[:200])
        traces = Trace.objects.bulk_create(clone(seed.trace) for seed in sources)
        pairs = [
            (run, clone(run, trace_id=t.pk))
            for seed, t in zip(sources, traces, strict=True)
            for run in seed.trace.runs.all()
        ]
        AgentRun.objects.bulk_create(twin for _, twin in pairs)
        Handoff.objects.bulk_create(
            clone(run.handoff, run_id=twin.pk) for run, twin in pairs if hasattr(run, "handoff")
        )
        turns = Turn.objects.bulk_create(
            clone(
                seed,
                trace_id=trace.pk,
                conversation_id=conversations[n // 5].pk,
                created_at=seed.created_at - timedelta(days=n % 29 + 1),
            )
            for n, (seed, trace) in enumerate(zip(sources, traces, strict=True))
        )
    for turn in turns[:116]:  # The totals have one row for each day and kind, however many turns they count.
        count_turn(Turn, turn)


def add_bookings(count: int) -> None:
    """Back to back in the three rooms, through the past years, each with its slots and its charge."""
    from django.utils import timezone

    from reservo_site.accounts.models import User
    from reservo_site.bookings.models import Booking, Charge, Room, Slot
    from reservo_site.bookings.stays import QUARTER, round_down

    rooms, member, now = list(Room.objects.all()), User.objects.get(username="pro"), round_down(timezone.now())
    for first in range(0, count, 5000):
        times = [(rooms[n % 3], now - (n // 3 + 1) * 8 * QUARTER) for n in range(first, first + 5000)]
        terms = {"member": member, "price_cents": 1000, "free_cancellation_minutes": 120, "fee_percent": 50}
        bookings = Booking.objects.bulk_create(
            Booking(
                room=room,
                starts_at=at,
                ends_at=at + 2 * QUARTER,
                held_until=at + 2 * QUARTER,
                uid=uuid.uuid4(),
                **terms,
            )
            for room, at in times
        )
        Slot.objects.bulk_create(
            Slot(booking=b, room=b.room, starts_at=b.starts_at + n * QUARTER) for b in bookings for n in (0, 1)
        )
        Charge.objects.bulk_create(
            Charge(
                booking=b,
                member=member,
                room=b.room,
                kind="booking",
                amount_cents=1000,
                day=b.stay.day,
                starts_at=b.starts_at,
                ends_at=b.ends_at,
                posted_at=now,
            )
            for b in bookings
        )


def alternate(
    files: dict[str, Path], works: dict[str, Callable[[], object]], runs: int
) -> dict[tuple[str, str], float]:
    from django.db import connection

    found = defaultdict(list)
    for _ in range(ROUNDS):
        for size, file in files.items():
            connection.close()
            connection.settings_dict["NAME"] = str(file)
            for name, work in works.items():
                work()
                found[size, name].append(median_ms(work, runs))
    return {key: statistics.median(values) for key, values in found.items()}


def main() -> None:
    set_up()
    from django.db import transaction

    from reservo_site.accounts.models import User
    from reservo_site.operations.database import copy_database, live_file
    from tests.support.space import Chat, client_for

    member = User.objects.get(username="pro")
    office, chat, live = client_for(User.objects.get(username="staff")), Chat(member), live_file()
    for text in SEEDS:
        chat.say(text)
    files = {size: Path(scratch_folder(), "space.sqlite3") for size in ("empty", "1,000")}
    copy_database(live, files["empty"])
    add_turns(1000)
    copy_database(live, files["1,000"])
    with transaction.atomic():
        add_turns(99_000)
        add_bookings(100_000)

    def page(address: str) -> Callable[[], object]:
        def get() -> None:
            assert office.get(f"/admin/{address}").status_code == 200

        return get

    ms = alternate(
        {"small": files["1,000"], "large": live},
        {address: page(address) for address in PAGES if "booking/" not in address},
        2,
    )
    ratios = {name: ms["large", name] / ms["small", name] for _, name in ms}
    worst = max(ratios, key=ratios.__getitem__)
    report(
        "Slowest list or overview with 100,000 turns, over 1,000",
        ratios[worst],
        5,
        f"{worst} {ms['large', worst]:.0f} ms",
    )

    ms = alternate({"small": files["empty"], "large": live}, {"turn": lambda: chat.say(MESSAGE)}, 15)
    detail = f"{ms['large', 'turn']:.0f} ms and {ms['small', 'turn']:.0f} ms"
    report(
        "A turn with 100,000 bookings and turns, over an empty space",
        ms["large", "turn"] / ms["small", "turn"],
        1.2,
        detail,
    )

    long = Chat(member)
    for _ in range(199):
        long.say(MESSAGE)
    second, late = [], []
    for _ in range(40):
        short = Chat(member)
        short.say(MESSAGE)
        second.append(milliseconds(lambda short=short: short.say(MESSAGE)))
        late.append(milliseconds(lambda: long.say(MESSAGE)))
    report("Turn 200 of a conversation, over turn 2", statistics.median(late) / statistics.median(second), 1.2)


if __name__ == "__main__":
    main()
