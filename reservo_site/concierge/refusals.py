"""A broken rule is an answer for the member, and not a mistake for the model to retry."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import wraps
from itertools import groupby
from typing import Literal, Self, TypeVar

from django.utils.translation import gettext as _, ngettext

from agents.tools import Arguments, Outcome
from reservo_site.bookings.actions.book_series import Skipped
from reservo_site.bookings.availability.free import find_alternatives, nearest_allowed
from reservo_site.bookings.models import Booking
from reservo_site.bookings.refusals import InThePast, OffGrid, Refusal, RoomTaken, SpaceClosed, TooShort
from reservo_site.bookings.rooms import rooms_that_fit
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats
from reservo_site.concierge.details import Details
from reservo_site.concierge.facts import Fact, Offer, Place, StayRow, found
from reservo_site.concierge.parts import Caption, Listing, Part
from reservo_site.concierge.situation import Situation

Args = TypeVar("Args", bound=Arguments)
Function = Callable[[Situation, Args], Outcome]

MOST_NAMED = 5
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
    bookings: list[StayRow] | None = None  # The first that they do have, where they named one that they do not.

    @classmethod
    def of(cls, refusal: Refusal, known: Details) -> Self:
        has_some = refusal.alternatives or refusal.reason in ("taken", "nothing_fits", "short_notice")
        in_time = sorted(refusal.alternatives, key=lambda stay: stay.starts_at)
        alternatives = [*map(StayRow.of, in_time)] if has_some else None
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
        if self.known.instead_of:
            return " ".join([self.message, _("So I have not proposed cancelling the other yet.")])
        return " ".join([self.message, _("You have no upcoming bookings.")]) if self.bookings == [] else self.message

    def parts(self) -> list[Part]:
        if self.bookings:
            heading = " ".join([self.message, ngettext("Your next one is:", "Your next ones are:", len(self.bookings))])
            return [Listing(heading, [self], [row.label for row in self.bookings])]
        wait = [Caption(_("I can also put you on the waitlist for it."))] * self.can_wait
        if not self.alternatives:
            return [*super().parts(), *wait]
        instead = ngettext("I can offer this instead:", "I can offer these instead:", len(self.alternatives))
        heading = _("You can have the room without it:") if self.reason == "short_notice" else instead
        return [Listing(f"{self.sentence()} {heading}", [self], [row.label for row in self.alternatives], True), *wait]

    def without_alternatives(self) -> Self:
        return self.model_copy(update={"alternatives": self.alternatives and []})

    @classmethod
    def confirms(cls, facts: Sequence[Self], *, opposite: bool) -> bool | None:
        is_a_no = (facts[0].known.action, facts[0].reason) in {("booking", "no_booking"), ("search", "nothing_fits")}
        return False if is_a_no and not opposite else None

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


def facts_of_refusal(refusal: Refusal, known: Details, situation: Situation) -> list[Fact]:
    fact = RefusalFact.of(refusal, known)
    if refusal.reason != "no_booking" or any(known.booking_ids):
        return [fact]
    return [fact.model_copy(update={"bookings": [StayRow.of(one.stay) for one in situation.bookings[:MOST_NAMED]]})]


def refusals_as_facts(action: str) -> Callable[[Function[Args]], Function[Args]]:
    def decorate(function: Function[Args]) -> Function[Args]:
        @wraps(function)
        def answering(situation: Situation, given: Args) -> Outcome:
            try:
                return function(situation, given)
            except Refusal as refusal:
                return found(*facts_of_refusal(refusal, Details.of(action, given), situation))

        return answering

    return decorate


@contextmanager
def offering_what_fits(
    stay: Stay,
    situation: Situation,
    *,
    people: int | None,
    equipment: Sequence[str] = (),
    moving: Booking | None = None,
) -> Iterator[None]:
    """If the room is taken, the alternatives leave out the rooms that would not do.

    If the time is not allowed, they are the nearest that are.
    """
    member, now = situation.member, situation.now
    try:
        yield
    except (SpaceClosed, InThePast, OffGrid, TooShort) as refusal:
        refusal.alternatives = nearest_allowed(stay, now=now, ignoring=moving, member=member)
        raise
    except RoomTaken as taken:
        if taken.stay and taken.alternatives and (people or equipment):
            rooms = rooms_that_fit(people=people, equipment=equipment)
            taken.alternatives = find_alternatives(stay, now=now, rooms=rooms, ignoring=moving, member=member)
        raise
