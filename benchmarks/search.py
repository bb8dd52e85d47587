"""A search to the horizon in 50 rooms with 100,000 bookings, against a plain quote's turn."""

import random
import statistics
from datetime import time

from benchmarks.support import milliseconds, report, set_up

ROOMS, BOOKINGS, ROUNDS = 50, 100_000, 15
SEARCH, QUOTE = "When is the first free two hours in any room?", "How much is Studio for two hours?"


def fill_calendar() -> None:
    """One-hour bookings in 93% of the open hours. No two free hours meet, so the last days are the only answer."""
    from django.utils import timezone

    from reservo_site.accounts.models import User
    from reservo_site.bookings.availability.candidates import bookable_days
    from reservo_site.bookings.models import Booking, Room, Slot
    from reservo_site.bookings.stays import QUARTER, instant, quarters

    Room.objects.bulk_create(
        Room(name=f"Room {number}", seats=6, rate_cents=3000 + 50 * number)
        for number in range(Room.objects.count(), ROOMS)
    )
    days, rooms = bookable_days(timezone.now())[:-2], list(Room.objects.all())
    hours = [(room, instant(day, time(hour))) for day in days for room in rooms for hour in range(8, 20)]
    free = set(random.Random(0).sample(range(0, len(hours), 3), len(hours) - BOOKINGS))
    member = User.objects.get(username="basic")
    terms = {"member": member, "price_cents": 1000, "free_cancellation_minutes": 120, "fee_percent": 50}
    bookings = Booking.objects.bulk_create(
        Booking(room=room, starts_at=at, ends_at=at + 4 * QUARTER, held_until=at + 4 * QUARTER, **terms)
        for number, (room, at) in enumerate(hours)
        if number not in free
    )
    Slot.objects.bulk_create(
        Slot(booking_id=booking.pk, room_id=booking.room_id, starts_at=quarter)
        for booking in bookings
        for quarter in quarters(booking.starts_at, booking.held_until)
    )


def compare(calendar: str) -> None:
    from django.utils import timezone

    from reservo_site.accounts.models import User
    from reservo_site.bookings.availability.search import Window, free_stays
    from reservo_site.bookings.rooms import bookable_rooms
    from tests.support.space import Chat, facts

    member, now = User.objects.get(username="pro"), timezone.now()
    asked = {"rooms": bookable_rooms(), "window": Window.between(now=now), "minutes": 120, "now": now}
    rounds = []
    for _ in range(ROUNDS):
        quoting, searching = Chat(member), Chat(member)
        works = [
            lambda chat=quoting: chat.say(QUOTE),
            lambda chat=searching: chat.say(SEARCH),
            lambda: free_stays(**asked),
            lambda: free_stays(**asked, cheapest_first=True),
        ]
        rounds.append([milliseconds(work) for work in works])
    quote, search, earliest, cheapest = map(statistics.median, zip(*rounds, strict=True))
    detail = f"{search:.0f} ms and {quote:.0f} ms; free_stays {earliest:.0f} ms, cheapest first {cheapest:.0f} ms"
    if facts(Chat(member).say(SEARCH), "options"):
        report(f"A search's turn with {calendar}, over a quote's", search / quote, 3, detail)
    else:
        print(f"MISS A search's turn with {calendar} gave no options  {detail}", flush=True)


def main() -> None:
    set_up()
    from django.db import transaction

    from reservo_site.bookings.models import Room

    with transaction.atomic():
        fill_calendar()
    compare("every room full until the last two days")
    Room.objects.create(name="Annex", seats=6, rate_cents=2000)
    compare("one more room that is free")


if __name__ == "__main__":
    main()
