"""What any page may show of the space. Each part costs its queries once a page, and only if it is used."""

from functools import cached_property

from django.http import HttpRequest

from reservo_site.bookings.models import Picture, Room, Space
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.bookings.space.hours import Schedule
from reservo_site.common.brand import DEFAULT_ACCENT, Brand


class Venue:
    @cached_property
    def space(self) -> Space:
        return Space.load()

    @cached_property
    def brand(self) -> Brand:
        space = self.space
        return Brand(space.name, space.accent.lower() or DEFAULT_ACCENT, Picture.path_of(space.logo_id))

    @cached_property
    def rooms(self) -> dict[str, Room]:
        return {room.name: room for room in bookable_rooms()}

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule.load()


def load_brand() -> Brand:
    return Venue().brand


def venue(request: HttpRequest) -> dict[str, Venue]:
    """The context processor."""
    return {"venue": Venue()}
