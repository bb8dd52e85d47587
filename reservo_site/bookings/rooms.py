"""Finding rooms by name or by need."""

from collections.abc import Iterable, Sequence

from django.db.models import prefetch_related_objects
from django.utils.translation import gettext as _

from reservo_site.bookings.models import Room
from reservo_site.bookings.refusals import DoesNotFit, UnknownRoom
from reservo_site.common import formats
from reservo_site.common.reading import read_once
from reservo_site.common.text import fold


@read_once
def bookable_rooms() -> list[Room]:
    """Cheapest first."""
    return list(Room.objects.filter(is_active=True))


def find_room(name: str, *, among: list[Room] | None = None) -> Room:
    rooms = among or bookable_rooms()
    # A room's own name wins over another room's alias.
    for room in sorted(rooms, key=lambda room: fold(room.name) != fold(name)):
        if fold(name) in map(fold, room.name_list):
            return room
    if not rooms:
        raise UnknownRoom(_("There are no rooms to book yet."))
    raise UnknownRoom(
        _("There is no room by that name. You can choose %(rooms)s.") % {"rooms": formats.one_of(map(str, rooms))}
    )


def rooms_that_fit(*, people: int | None = None, equipment: Iterable[str] = ()) -> list[Room]:
    """Cheapest first."""
    wanted = {fold(name) for name in equipment}
    rooms = [room for room in bookable_rooms() if room.seats >= (people or 0)]
    if not wanted:
        return rooms
    prefetch_related_objects(rooms, "equipment")
    return [
        room for room in rooms if wanted <= {fold(name) for item in room.equipment.all() for name in item.name_list}
    ]


def with_seats_for(people: int, rooms: Sequence[Room]) -> list[Room]:
    """Those of `rooms` that are large enough, or a refusal if none is."""
    if rooms:
        check_seats(room=max(rooms, key=lambda room: room.seats), people=people)
    return [room for room in rooms if room.seats >= people]


def check_seats(*, room: Room, people: int | None) -> None:
    if people is None or people <= room.seats:
        return
    values = {"room": room, "seats": room.seats, "people": people}
    if larger := rooms_that_fit(people=people):
        values["rooms"] = formats.one_of(map(str, larger))
        raise DoesNotFit(_("%(room)s seats %(seats)d. For %(people)d people you could take %(rooms)s.") % values)
    raise DoesNotFit(_("%(room)s seats %(seats)d, and no room here takes %(people)d people.") % values)
