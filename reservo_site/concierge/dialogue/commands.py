"""What understanding a message ends in. There are no others, whatever the kind of request."""

from dataclasses import dataclass, field, replace

from reservo_site.bookings.which_bookings import Selection
from reservo_site.concierge.dialogue.slots import Slots


@dataclass(frozen=True, kw_only=True)
class Request:
    action: str  # A capability's name.
    words: str = field(compare=False)  # The member's own, which become the specialist's task.
    variants: tuple[Slots, ...] = (Slots(),)  # One for each room, day or time asked about.
    selection: Selection | None = None
    wants_the_cheapest: bool = False
    clues: tuple[str, ...] = field(default=(), compare=False)  # Its uncommon words, which a booking's title may have.

    @property
    def is_bare(self) -> bool:
        """It gives no value of its own."""
        return [replace(said, joint="", whether=None, any_room=False) for said in self.variants] == [Slots()]


@dataclass(frozen=True, kw_only=True)
class Start(Request):
    """A new request. It takes what it leaves unsaid from the one before, as far as that makes sense."""

    follows_on: bool = False  # "And Studio?", "the same on Friday".
    any_of_the_rooms: bool = False  # "A room", "all the rooms": not the one just spoken of.
    compares_plans: bool = False


@dataclass(frozen=True, kw_only=True)
class Set(Request):
    """Sets or corrects slots of the request in focus."""

    only: bool = False  # Of several that are pending, the others go.


@dataclass(frozen=True, kw_only=True)
class Choose(Request):
    """Picks among the state's options, from 0, and may set slots of them."""

    options: tuple[int, ...]
    only: bool = False


@dataclass(frozen=True, kw_only=True)
class AskFee(Request):
    """A question of policy on what missing or cancelling would cost, which has a figure if it is about something."""


@dataclass(frozen=True)
class Clarify:
    """Asks which of two readings is meant."""

    readings: tuple[Request, Request]


@dataclass(frozen=True)
class CannotHandle:
    words: str = field(compare=False)
    nearest: str | None = None  # The capability that would have been started, but for these words.
    of_the_space: bool = False  # Reception may know what to do with it.


Command = Start | Set | Choose | AskFee | Clarify | CannotHandle
