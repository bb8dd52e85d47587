"""When a room is free. Says nothing of who has it when it is not."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from reservo_site.accounts.models import User
from reservo_site.bookings.availability.candidates import Vacancies
from reservo_site.bookings.availability.plan_limits import Limits
from reservo_site.bookings.availability.supposing import bookings_given_up, stays_taken
from reservo_site.bookings.models import Block, Booking, Room, Slot, Space
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.stays import DAY, QUARTER, Span, Stay, instant, merged, next_quarter, quarters
from reservo_site.common import formats

MOST_ALTERNATIVES = 3


def busy_quarters(
    room: Room, start: datetime, end: datetime, ignoring: Booking | None = None, member: User | None = None
) -> set[datetime]:
    """Quarter hours that a new booking cannot use, counting the cleaning that must follow it.

    What is held on offer to `member` is not in their way.
    """
    cleaning = timedelta(minutes=room.cleaning_minutes)
    slots = Slot.objects.filter(room=room, starts_at__gte=start, starts_at__lt=end + cleaning)
    if given_up := bookings_given_up(ignoring):
        slots = slots.exclude(booking__in=given_up)
    if member:
        slots = slots.exclude(offer__member=member)
    spans = [(held - cleaning, held + QUARTER) for held in slots.values_list("starts_at", flat=True)]
    spans += [(stay.starts_at - cleaning, stay.held_until) for stay in stays_taken(ignoring) if stay.room == room]
    spans += Block.objects.filter(room=room, starts_at__lt=end, ends_at__gt=start).values_list("starts_at", "ends_at")
    return {quarter for a, b in spans for quarter in quarters(max(a, start), min(b, end))}


def is_free(stay: Stay, *, ignoring: Booking | None = None, member: User | None = None) -> bool:
    return not busy_quarters(stay.room, stay.starts_at, stay.ends_at, ignoring, member)


def free_gaps(
    *, room: Room, day: date, now: datetime, schedule: Schedule, ignoring: Booking | None = None
) -> list[Span]:
    busy = busy_quarters(room, instant(day), instant(day + DAY), ignoring)
    earliest = next_quarter(now)
    open_times = (one for start, end in schedule.open_spans(day, day) for one in quarters(max(start, earliest), end))
    return merged([(quarter, quarter + QUARTER) for quarter in open_times if quarter not in busy])


def as_clock_times(spans: list[Span]) -> list[tuple[str, str]]:
    return [(formats.clock(start), formats.clock(end).replace("00:00", "24:00")) for start, end in spans]


def find_alternatives(
    stay: Stay,
    *,
    now: datetime,
    rooms: Sequence[Room] | None = None,
    ignoring: Booking | None = None,
    member: User | None = None,
) -> list[Stay]:
    """The nearest times in the same room, the same time in another, and failing those the next days."""
    allows = Limits(member, now=now, moving=ignoring).allows if member else None

    def vacancies(among: Sequence[Room], within: list[Span]) -> Iterator[Stay]:
        free = Vacancies(rooms=among, within=within, minutes=stay.minutes, now=now, ignoring=ignoring)
        return filter(allows, (other for other in free if not (ignoring and other == ignoring.stay)))

    whole_day = (instant(stay.day), instant(stay.day + DAY))
    that_day = list(vacancies([stay.room], [whole_day]))
    found = [other for other in that_day if other.starts_at < stay.starts_at][-1:]
    found += [other for other in that_day if other.starts_at > stay.starts_at][:1]

    if rooms is None:
        rooms = sorted(bookable_rooms(), key=lambda room: room.seats < stay.room.seats)
    elsewhere = vacancies([room for room in rooms if room != stay.room], [(stay.starts_at, stay.ends_at)])
    found += sorted(elsewhere, key=lambda other: rooms.index(other.room))

    if len(found) < MOST_ALTERNATIVES:
        clock, length = formats.local(stay.starts_at).time(), stay.ends_at - stay.starts_at
        starts = [instant(stay.day + offset * DAY, clock) for offset in range(1, 8)]
        later = vacancies([stay.room], [(start, start + length) for start in starts])
        found += [other for other in later if other.starts_at in starts]
    return found[:MOST_ALTERNATIVES]


def nearest_allowed(stay: Stay, *, now: datetime, ignoring: Booking | None, member: User | None) -> list[Stay]:
    """For a stay that is too short, off the grid, past or out of hours: the likest in its room that can be had."""
    if stay.minutes <= 0:
        return []
    length = -(-max(stay.minutes, Space.load().shortest_minutes) // 15) * QUARTER
    starts_at = stay.starts_at - (stay.starts_at - instant(stay.day)) % QUARTER
    like = Stay(stay.room, starts_at, starts_at + length)
    span, allows = (like.starts_at, like.ends_at), Limits(member, now=now, moving=ignoring).allows if member else None
    free = Vacancies(rooms=[like.room], within=[span], minutes=like.minutes, now=now, ignoring=ignoring)
    itself = [one for one in filter(allows, free) if not (ignoring and one == ignoring.stay)]
    return itself or find_alternatives(like, now=now, rooms=[like.room], ignoring=ignoring, member=member)
