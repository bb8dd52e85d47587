"""The facts of a change: its proposal, and its outcome after the member's yes. Each action words its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal, Self

from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from pydantic import Field

from agents.messages import Json
from agents.tools import Arguments, Outcome
from reservo_site.accounts.models import User
from reservo_site.bookings.models import Booking, Proposal
from reservo_site.bookings.prices import Price
from reservo_site.bookings.queries import own_booking
from reservo_site.bookings.refusals import Refusal
from reservo_site.bookings.supposing import supposing
from reservo_site.common import formats
from reservo_site.concierge.capability import Capability, registry
from reservo_site.concierge.details import Details, Number
from reservo_site.concierge.facts import BookingRow, Fact, Moment, Part, Place, StayRow, found
from reservo_site.concierge.prices import what_it_covers
from reservo_site.concierge.refusals import RefusalFact

MOST_CHANGED = 400  # By one request. It holds the longest series.


class Replacing(Arguments):
    """The arguments by which a change takes the place of those that are pending."""

    replaces: Number | None = Field(None, description="The id of the pending proposal that this changes.")
    replaces_all: bool = Field(False, description="Whether this takes the place of all the pending proposals.")


class ChangeFact(StayRow, Fact):
    action: str
    count: int
    dates: list[date]
    price_cents: int
    fee_cents: int
    free_until: Moment
    fee_percent: int
    title: str = ""
    guests: list[str] = []
    breakdown: list[dict[str, Any]] = []
    included_minutes: int = 0
    lost_minutes: int = 0  # Of included time, to a late cancellation.
    needs_approval: bool = False

    @classmethod
    def of_proposal(cls, proposal: Proposal, **more: Any) -> Self:
        shared = ChangeFact.model_fields.keys() - {"kind", *StayRow.model_fields}
        return cls.of(proposal.stays[0], **{name: getattr(proposal, name) for name in shared} | more)

    @property
    def words(self) -> Json:
        """The placeholders of its sentences."""
        amounts = {"price": formats.money(self.price_cents), "fee": formats.money(self.fee_cents)}
        return {"room": self.room, "when": self.when, "count": self.count, **amounts}

    @property
    def meeting(self) -> list[str]:
        """A sentence each for its extras, included time, title, guests and approval, if it has them."""
        title = _("Title: “%(title)s”.") % {"title": self.title}
        guests = _("Guests: %(guests)s.") % {"guests": ", ".join(self.guests)}
        covered = what_it_covers(Price.stored(self.breakdown, self.price_cents))
        named = [text for text, has_it in ((title, self.title), (guests, self.guests)) if has_it]
        return covered + named + self.approval

    @property
    def approval(self) -> list[str]:
        sentence = _("This room needs our staff's approval, and is held for you until they decide.")
        return [sentence] if self.needs_approval else []

    @property
    def change(self) -> "Change":
        capability = registry()[self.action]
        assert isinstance(capability, Change)
        return capability


class ProposalFact(ChangeFact):
    place = Place.PROPOSAL

    kind: Literal["proposal"] = "proposal"
    moved_from: BookingRow | None = None
    replaces: int | None = None
    replaces_all: bool | None = None
    extras_left_out: list[str] | None = None  # Of those that were waited for.

    @property
    def meeting(self) -> list[str]:
        if not self.extras_left_out:
            return super().meeting
        text = _("It comes without %(extras)s, which can no longer be ordered.")
        return [*super().meeting, text % {"extras": formats.all_of(self.extras_left_out)}]

    @classmethod
    def describe(cls, facts: Sequence[Self]) -> list[Part]:
        sentences = [fact.change.proposed(fact) for fact in facts]
        ask = ngettext("Shall I go ahead?", "Shall I go ahead with all of these?", len(facts))
        if len(facts) == 1:
            return [Part(f"{sentences[0]} {ask}")]
        return [Part("\n".join(f"• {sentence}" for sentence in sentences)), Part(ask)]


class OutcomeFact(ChangeFact):
    place = Place.OUTCOME

    kind: Literal["outcome"] = "outcome"
    booking_ids: list[int]

    @classmethod
    def of_done(cls, proposal: Proposal) -> Self:
        pending = dict(proposal.results.values_list("pk", "awaits_approval"))
        return cls.of_proposal(proposal, booking_ids=[*pending], needs_approval=any(pending.values()))

    @classmethod
    def describe(cls, facts: Sequence[Self]) -> list[Part]:
        return [Part("\n".join(fact.change.done(fact) for fact in facts), facts)]

    @property
    def focus(self) -> list[Details]:
        return [self.over(Details(action="bookings" if self.booking_ids else "waits", booking_ids=self.booking_ids))]


@dataclass(frozen=True, kw_only=True)
class Change(Capability):
    """A capability that proposes. Its name is the proposal's action, whose handler is in `bookings.proposals`."""

    proposed: Callable[[ProposalFact], str] = Fact.sentence
    done: Callable[[OutcomeFact], str]
    facts: tuple[type[Fact], ...] = (ProposalFact, OutcomeFact, RefusalFact)
    proposes: bool = True


@dataclass(frozen=True)
class Deed:
    """A write that needs no yes. A tool only returns it, and it is done when the answer is stored."""

    do: Callable[[], object]


def for_each_booking(known: Details, given: Replacing, propose: Callable[[Booking], Proposal], member: User) -> Outcome:
    """A proposal or a refusal for each of `known.booking_ids`."""
    facts: list[Fact] = []
    made: list[Proposal] = []
    ids = list(dict.fromkeys(known.booking_ids or [0]))
    for booking_id in ids[:MOST_CHANGED]:
        try:
            with supposing(made):
                made.append(propose(own_booking(member=member, booking_id=booking_id)))
            facts.append(proposal_fact(made[-1], given))
        except Refusal as refusal:
            facts.append(RefusalFact.of(refusal, known.but(booking_ids=[booking_id] if booking_id else [])))
    if left := member.bookings.filter(pk__in=ids[MOST_CHANGED:]).order_by("starts_at", "id"):
        message = _(
            "One yes changes at most %(most)d bookings, so I have left out the last %(count)d, from %(stay)s on."
        )
        values = {"most": MOST_CHANGED, "count": len(left), "stay": left[0].stay}
        facts.append(RefusalFact(reason="too_many_bookings", message=message % values))
    return found(*facts, proposals=made)


def proposal_fact(proposal: Proposal, given: Replacing | None = None) -> ProposalFact:
    more = given.model_dump(include=set(Replacing.model_fields), exclude_defaults=True) if given else {}
    if proposal.booking and proposal.action == Proposal.Action.MOVE:
        more["moved_from"] = BookingRow.of_booking(proposal.booking)
    if proposal.booking and proposal.action == Proposal.Action.EDIT:
        more["needs_approval"] = proposal.booking.awaits_approval
    if proposal.wait and proposal.is_offer:
        more["extras_left_out"] = [*map(str, proposal.wait.extras_missing_from(proposal.extras))]
    return ProposalFact.of_proposal(proposal, **more)
