"""Changing the day, time, length or room of bookings."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils.translation import gettext as _, gettext_lazy
from pydantic import Field

from agents.tools import Outcome, tool
from reservo_site.bookings import proposals
from reservo_site.bookings.availability import rules
from reservo_site.bookings.models import Booking, Price, Proposal
from reservo_site.bookings.refusals import DoesNotFit, Refusal, RoomTaken
from reservo_site.bookings.rooms import check_seats, find_room, rooms_that_fit
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats
from reservo_site.concierge.capabilities.booking import own_clash
from reservo_site.concierge.capabilities.question import QuestionFact
from reservo_site.concierge.changes import Change, ChangeFact, ProposalFact, Replacing, for_each_booking, totals_of
from reservo_site.concierge.details import BookingIds, Details, Minutes, Needs
from reservo_site.concierge.facts import BookingRow, Fact, StayRow, found
from reservo_site.concierge.prices import new_price, what_it_covers
from reservo_site.concierge.refusals import facts_of_refusal, offering_what_fits
from reservo_site.concierge.situation import Situation


class NewStay(Needs):
    shift_minutes: Minutes | None = Field(None, description="Start this much later; earlier if negative.")
    extra_minutes: Minutes | None = Field(None, description="Last this much longer; shorter if negative.")


class MoveRequest(Replacing, NewStay):
    booking_ids: BookingIds = Field([], description="One, or several that change alike.")


@tool
def move_booking(situation: Situation, given: MoveRequest) -> Outcome:
    """Propose moving, lengthening or shortening bookings of the member's. What is left out stays as it is."""
    known, now = Details.of("move", given), situation.now
    if any(known.booking_ids) and not given.as_json(*NewStay.model_fields):
        return found(QuestionFact(missing=["date", "start"], known=known))

    def propose(booking: Booking) -> Proposal:
        stay = new_stay(booking, given)
        with offering_what_fits(stay, situation, people=given.people, moving=booking):
            return proposals.propose_move(booking=booking, stay=stay, now=now)

    return for_each_booking(known, given, propose, situation, _refused)


def _refused(refusal: Refusal, known: Details, situation: Situation) -> list[Fact]:
    clash = own_clash(refusal, refusal.stay, known, situation) if isinstance(refusal, RoomTaken) else []
    return clash or facts_of_refusal(refusal, known, situation)


def new_stay(booking: Booking, given: NewStay) -> Stay:
    old = booking.stay
    room = find_room(given.room) if given.room else old.room
    if not given.room and (given.people or given.equipment):
        fitting = rooms_that_fit(people=given.people, equipment=given.equipment)
        if given.equipment and not fitting:
            raise DoesNotFit(_("No room here has the seats and equipment for that. Ask me which rooms there are."))
        if room not in fitting:  # With no head count, it is no smaller than the one that they have.
            room = min(fitting, key=lambda one: one.seats < (given.people or room.seats), default=room)
    check_seats(room=room, people=given.people)
    start = datetime.combine(given.date or old.day, given.start or formats.local(old.starts_at).time())
    start += timedelta(minutes=given.shift_minutes or 0)  # By the wall clock, as members mean it.
    minutes = (given.minutes or old.minutes) + (given.extra_minutes or 0)
    return rules.stay_at(room=room, day=start.date(), start=start.time(), end=given.end, minutes=minutes)


def _hours(row: StayRow) -> str:
    return f"{formats.clock(row.start)}–{formats.clock(row.end)}"


def _what_changes(old: StayRow, new: StayRow) -> str:
    if old.room != new.room:
        both = _("I can move %(room)s on %(when)s to %(new_room)s on %(new_when)s.")
        return _("I can move %(room)s on %(when)s to %(new_room)s.") if old.when == new.when else both
    if formats.day(old.start) != formats.day(new.start):
        return _("I can move %(room)s on %(when)s to %(new_when)s.")
    if old.start != new.start:
        return _("I can move %(room)s on %(when)s to %(hours)s.")
    longer = _("I can extend %(room)s on %(when)s until %(end)s.")
    return longer if new.end > old.end else _("I can end %(room)s on %(when)s earlier, at %(end)s.")


def _proposed(fact: ProposalFact) -> str:
    old, new = fact.moved_from, fact.stay
    assert old
    values = {"new_room": new.room, "new_when": new.when, "hours": _hours(new), "end": formats.clock(new.end)}
    text = _what_changes(old, new) % {"room": old.room, "when": old.when, **values}
    covered = what_it_covers(Price.stored(fact.breakdown))
    return " ".join([text, new_price(fact.price_cents, old.price_cents), *covered, *_approval(fact)])


def _line(fact: ChangeFact) -> str:
    if not (isinstance(fact, ProposalFact) and fact.moved_from):
        return _("%(room)s, %(when)s: %(price)s.") % fact.words
    old = fact.moved_from
    when = _hours(fact.stay) if formats.day(old.start) == formats.day(fact.stay.start) else fact.stay.when
    text = f"{old.label} → {when if old.room == fact.room else fact.stay.label}: {formats.money(fact.price_cents)}."
    return " ".join([text, *_approval(fact)])


def _all_proposed(facts: Sequence[ProposalFact]) -> str:
    before = sum(fact.moved_from.price_cents for fact in facts if fact.moved_from)
    text = _("I can move %(count)d bookings, which would then fall %(span)s.") % totals_of(facts)
    return " ".join([text, new_price(sum(fact.price_cents for fact in facts), before)])


def _approval(fact: ProposalFact) -> list[str]:
    if not (fact.moved_from and fact.moved_from.awaits_approval):
        at_stake = _(
            "This change needs our staff's approval. You give up what you have now, "
            "and if they say no, the booking is cancelled at no charge."
        )
        return [at_stake] if fact.needs_approval else []
    return fact.approval or [_("That room needs no approval, so the booking would no longer wait for it.")]


def _done(fact: ChangeFact) -> str:
    if fact.needs_approval:
        return " ".join([_("Requested: %(room)s on %(when)s, for %(price)s.") % fact.words, *fact.approval])
    return _("Changed: you now have %(room)s on %(when)s, for %(price)s.") % fact.words


CAPABILITY = Change(
    name="move",
    tool=move_booking,
    did=gettext_lazy("Prepared a change"),
    offer=gettext_lazy("change the day, time or room of your bookings"),
    adds=lambda proposal: {"moved_from": proposal.booking and BookingRow.of_booking(proposal.booking)},
    proposed=_proposed,
    done=_done,
    line=_line,
    all_proposed=_all_proposed,
    all_done=lambda facts: _("I have moved %(count)d bookings. They now cost %(price)s in all.") % totals_of(facts),
    card_says_all=False,
)
