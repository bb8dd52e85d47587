"""A broken rule is an answer for the member, and not a mistake for the model to retry."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from functools import wraps
from itertools import groupby
from typing import Literal, Self, TypeVar

from django.utils.translation import gettext as _

from agents.tools import Arguments, Outcome
from reservo_site.accounts.models import User
from reservo_site.bookings.availability import find_alternatives
from reservo_site.bookings.models import Booking
from reservo_site.bookings.proposals import Skipped
from reservo_site.bookings.refusals import Refusal, RoomTaken
from reservo_site.bookings.rooms import rooms_that_fit
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats
from reservo_site.concierge.details import Details
from reservo_site.concierge.facts import Offer, Place, StayRow, found, numbered
from reservo_site.concierge.situation import Situation

Args = TypeVar("Args", bound=Arguments)
Function = Callable[[Situation, Args], Outcome]

# What a refusal shows to be no use, and so is not carried into the member's next try.
FORGOTTEN = {"unknown_room": ("room",), "too_late": ("room", "date", "start", "end", "minutes")}


class RefusalFact(Offer):
    place = Place.NOTE

    kind: Literal["refusal"] = "refusal"
    reason: str
    message: str
    alternatives: list[StayRow] | None = None
    dates: list[date] | None = None  # Of a series, which goes ahead without them.
    is_their_own: bool | None = None  # What is in the way, which then comes into focus.

    @classmethod
    def of(cls, refusal: Refusal, known: Details) -> Self:
        alternatives = (
            [*map(StayRow.of, refusal.alternatives)]
            if refusal.reason in ("taken", "nothing_fits", "short_notice")
            else None
        )
        return cls(reason=refusal.reason, message=refusal.message, known=known, alternatives=alternatives)

    @classmethod
    def of_skipped(cls, skipped: Iterable[Skipped]) -> list[Self]:
        """One for each date, but one for all that lie too far ahead."""
        groups = groupby(skipped, lambda entry: (entry.refusal.reason, entry.refusal.message))
        return [
            cls(reason=reason, message=message, alternatives=[], dates=[entry.day for entry in entries])
            for (reason, message), entries in groups
        ]

    def sentence(self) -> str:
        if self.dates:
            first, last = formats.day(self.dates[0]), formats.day(self.dates[-1])
            if first == last and first in self.message:
                return _("%(why)s That date is left out.") % {"why": self.message}
            which = first if first == last else _("%(first)s to %(last)s") % {"first": first, "last": last}
            return _("%(why)s Left out: %(dates)s.") % {"why": self.message, "dates": which}
        if self.alternatives:
            heading = (
                _("You can have the room without it:")
                if self.reason == "short_notice"
                else _("These are free instead:")
            )
            offer = numbered(f"{self.message} {heading}", (row.label for row in self.alternatives))
            return "\n".join([offer, _("Or I can put you on the waitlist for it.")]) if self.can_wait else offer
        if self.reason == "no_booking":
            return " ".join([self.message, _("Ask me for your bookings to see what you have.")])
        return self.message

    @property
    def can_wait(self) -> bool:
        return (
            self.reason == "taken"
            and self.known.action == "book"
            and bool(self.known.room)
            and not (self.known.is_a_series or self.is_their_own)
        )

    @property
    def stays(self) -> list[StayRow]:
        return self.alternatives or []

    @property
    def has_card(self) -> bool:
        return bool(self.stays) or self.can_wait

    @property
    def focus(self) -> list[Details]:
        known = self.known.but(shift_minutes=None, extra_minutes=None, **dict.fromkeys(FORGOTTEN.get(self.reason, ())))
        return [known] if known.action and not self.is_their_own else []


def refusals_as_facts(action: str) -> Callable[[Function[Args]], Function[Args]]:
    def decorate(function: Function[Args]) -> Function[Args]:
        @wraps(function)
        def answering(situation: Situation, given: Args) -> Outcome:
            try:
                return function(situation, given)
            except Refusal as refusal:
                return found(RefusalFact.of(refusal, Details.of(action, given)))

        return answering

    return decorate


@contextmanager
def offering_what_fits(
    stay: Stay,
    *,
    now: datetime,
    people: int | None,
    equipment: Sequence[str] = (),
    moving: Booking | None = None,
    member: User | None = None,
) -> Iterator[None]:
    """If the room is taken, the alternatives leave out the rooms that would not do."""
    try:
        yield
    except RoomTaken as taken:
        if taken.alternatives and (people or equipment):
            rooms = rooms_that_fit(people=people, equipment=equipment)
            taken.alternatives = find_alternatives(stay, now=now, rooms=rooms, ignoring=moving, member=member)
        raise
