"""Changing the day, time, length or room of bookings."""

from datetime import datetime, timedelta

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from agents.tools import Outcome, tool
from reservo_site.bookings import proposals, rules
from reservo_site.bookings.models import Booking, Proposal
from reservo_site.bookings.prices import Price
from reservo_site.bookings.rooms import check_seats, find_room, rooms_that_fit
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats
from reservo_site.concierge.capabilities.question import QuestionFact
from reservo_site.concierge.capability import BOOKING_AGENT
from reservo_site.concierge.changes import Change, OutcomeFact, ProposalFact, Replacing, for_each_booking
from reservo_site.concierge.details import BookingIds, Count, Details, Minutes, Number, When
from reservo_site.concierge.facts import found
from reservo_site.concierge.prices import what_it_covers
from reservo_site.concierge.refusals import offering_what_fits
from reservo_site.concierge.situation import Situation


class NewStay(When):
    people: Count | None = None
    shift_minutes: Minutes | None = Field(None, description="Start this much later; earlier if negative.")
    extra_minutes: Minutes | None = Field(None, description="Last this much longer; shorter if negative.")


class MoveRequest(Replacing, NewStay):
    booking_id: Number | None = None
    booking_ids: BookingIds = Field([], description="Several that change alike, in place of booking_id.")


@tool
def move_booking(situation: Situation, given: MoveRequest) -> Outcome:
    """Propose moving, lengthening or shortening bookings of the member's. What is left out stays as it is."""
    known, now = Details.of("move", given), situation.now
    if any(known.booking_ids) and not given.as_json(*NewStay.model_fields):
        return found(QuestionFact(missing=["date", "start"], known=known))

    def propose(booking: Booking) -> Proposal:
        stay = new_stay(booking, given)
        with offering_what_fits(stay, now=now, people=given.people, moving=booking, member=booking.member):
            return proposals.propose_move(booking=booking, stay=stay, now=now)

    return for_each_booking(known, given, propose, situation.member)


def new_stay(booking: Booking, given: NewStay) -> Stay:
    old = booking.stay
    room = find_room(given.room) if given.room else old.room
    if not given.room and given.people and given.people > room.seats:
        room = next(iter(rooms_that_fit(people=given.people)), room)
    check_seats(room=room, people=given.people)
    start = datetime.combine(given.date or old.day, given.start or formats.local(old.starts_at).time())
    start += timedelta(minutes=given.shift_minutes or 0)  # By the wall clock, as members mean it.
    minutes = (given.minutes or old.minutes) + (given.extra_minutes or 0)
    return rules.stay_at(room=room, day=start.date(), start=start.time(), end=given.end, minutes=minutes)


def _proposed(fact: ProposalFact) -> str:
    words = fact.words | {"old": fact.moved_from and fact.moved_from.label}
    text = _("I can change %(old)s to %(room)s on %(when)s. The new price is %(price)s.") % words
    return " ".join([text, *what_it_covers(Price.stored(fact.breakdown, fact.price_cents)), *_approval(fact)])


def _approval(fact: ProposalFact) -> list[str]:
    if not (fact.moved_from and fact.moved_from.awaits_approval):
        at_stake = _(
            "This change needs our staff's approval. You give up what you have now, "
            "and if they say no, the booking is cancelled at no charge."
        )
        return [at_stake] if fact.needs_approval else []
    return fact.approval or [_("That room needs no approval, so the booking would no longer wait for it.")]


def _done(fact: OutcomeFact) -> str:
    if fact.needs_approval:
        return " ".join([_("Requested: %(room)s on %(when)s, for %(price)s.") % fact.words, *fact.approval])
    return _("Changed: you now have %(room)s on %(when)s, for %(price)s.") % fact.words


CAPABILITY = Change(
    name="move",
    tool=move_booking,
    agents=(BOOKING_AGENT,),
    did=gettext_lazy("Prepared a change"),
    offer=gettext_lazy("change the day, time or room of your bookings"),
    proposed=_proposed,
    done=_done,
)
