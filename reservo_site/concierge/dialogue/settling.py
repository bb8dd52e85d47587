"""The member's yes, no or pick, by button or in words. Code settles these; no model can."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from enum import Enum, auto
from functools import partial

from django.utils.translation import gettext as _

from reservo_site.bookings import proposals as proposing
from reservo_site.bookings.action import turn_of
from reservo_site.bookings.availability.supposing import supposing
from reservo_site.bookings.drafts import price_together
from reservo_site.bookings.locks import lock_room
from reservo_site.bookings.models import Proposal
from reservo_site.bookings.queries import own_booking
from reservo_site.bookings.refusals import ProposalClosed, Refusal, TermsChanged
from reservo_site.bookings.rooms import find_room
from reservo_site.bookings.stays import Stay
from reservo_site.common import formats
from reservo_site.concierge import passing_on
from reservo_site.concierge.answer import Answer
from reservo_site.concierge.capabilities.extras import counted
from reservo_site.concierge.capabilities.person import PersonFact
from reservo_site.concierge.capabilities.question import QuestionFact
from reservo_site.concierge.capability import facts_in, registry
from reservo_site.concierge.changes import OutcomeFact, ProposalFact
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.replacing import replaced_by
from reservo_site.concierge.dialogue.state import details_of
from reservo_site.concierge.facts import Offer, StayRow, of_kind
from reservo_site.concierge.refusals import RefusalFact
from reservo_site.concierge.situation import Exchange, Situation


class Assent(Enum):
    YES = auto()
    YES_AND = auto()  # A yes with a change, a question, a condition or anything not understood.
    NO = auto()
    NEITHER = auto()


def settlement(assent: Assent, situation: Situation) -> Callable[[], Answer] | None:
    """What a plain yes or no does, to be called in a transaction. None for a message that needs a model."""
    proposed = situation.just_proposed
    if assent is Assent.NO and (proposed or situation.awaited):
        return partial(decline, proposed, situation)
    if assent is Assent.NO and situation.offering:
        return partial(Answer.of, opening=_("All right, I will not pass it on."))
    if assent is not Assent.YES:
        return None
    if proposed:
        return partial(confirm, proposed, situation)
    if situation.offering:
        return partial(pass_on, situation.offering[0], situation)
    offered = [(row, offer) for offer in of_kind(situation.awaited, Offer) for row in offer.stays]
    if len(offered) == 1 == len(situation.awaited):
        return partial(pick_alternative, *offered[0], situation)
    if situation.awaited:
        return partial(Answer.of, situation.awaited)
    return partial(Answer.of, [], situation.asked_about, opening=_("Just to be sure:"))  # Other talk came between.


def confirm(chosen: Sequence[Proposal], situation: Situation) -> Answer:
    """All of them or none. Call this in a transaction."""
    for room in sorted({proposal.room for proposal in chosen if proposal.room}, key=lambda room: room.pk):
        lock_room(room)  # In one order, so that two members who confirm the same rooms cannot deadlock.
    if _is_confirmed(chosen):
        return Answer.of(opening=_("That had already been confirmed. Ask me if you would like to change it."))
    try:
        done = proposing.confirm_together(proposals=chosen, now=situation.now)
    except Refusal as refusal:
        return _nothing_written(chosen, refusal, situation)
    return Answer.of([*map(OutcomeFact.of_done, done)], _others(chosen, situation))


def _nothing_written(chosen: Sequence[Proposal], refusal: Refusal, situation: Situation) -> Answer:
    """Says why, and offers again what can still be had. Half a swap is not offered."""
    now, failed = situation.now, refusal.proposal or chosen[0]
    if not isinstance(refusal, ProposalClosed):
        proposing.close_proposals([failed], status=Proposal.Status.FAILED)
    rest = [proposal for proposal in chosen if proposal != failed and proposal.status == Proposal.Status.PENDING]
    with supposing(one for one in rest if turn_of(one.action) < turn_of(failed.action)):
        why, offers = _what_holds_now(failed, refusal, now)
    is_a_swap = failed.action == "book" and not offers
    for proposal in sorted(rest, key=lambda proposal: turn_of(proposal.action)):
        if is_a_swap and proposal.action == "cancel":
            continue
        try:
            with supposing(offers):
                offers.append(proposing.propose_again(proposal, now=now))
        except Refusal as also:
            why.append(RefusalFact.of(also, details_of(proposal).but(replaces=None)))
    price_together(offers, now=now)
    opening = _("These go together, so I have done none of them.") if rest else ""
    return replace(Answer.of(why, offers + _others(chosen, situation), opening=opening), replaced=rest)


def _what_holds_now(proposal: Proposal, refusal: Refusal, now: datetime) -> tuple[list[RefusalFact], list[Proposal]]:
    """Why nothing was written, and the proposal that can stand in its place."""
    has_expired = isinstance(refusal, ProposalClosed) and proposal.status_at(now) == Proposal.Status.EXPIRED
    if has_expired:
        refusal = ProposalClosed(_("That proposal had expired, so I have done nothing."))
    why = [RefusalFact.of(refusal, details_of(proposal).but(replaces=None))]
    is_about_terms = has_expired or isinstance(refusal, TermsChanged)
    try:
        if proposal.count > 1 and (has_expired or not isinstance(refusal, ProposalClosed)):
            first = proposal.stay
            rest, skipped = proposing.propose_series(
                member=proposal.member,
                rooms=[first.room],
                days=[stay.day for stay in proposal.stays],
                start=formats.local(first.starts_at).time(),
                minutes=first.minutes,
                now=now,
                **proposal.meeting,
            )
            if not is_about_terms:
                why = [RefusalFact(reason=refusal.reason, message=_("I have booked none of those dates yet."))]
            return [*why, *RefusalFact.of_skipped(skipped)], [rest]
        if is_about_terms:
            return why, [proposing.propose_again(proposal, now=now)]
    except Refusal as still:
        if is_about_terms:
            why.append(RefusalFact.of(still, details_of(proposal).but(replaces=None)))
    return why, []


def decline(chosen: Sequence[Proposal], situation: Situation) -> Answer:
    proposing.close_proposals(chosen)
    if _is_confirmed(chosen):
        return Answer.of(opening=_("That had already been confirmed. Ask me if you would like to change it."))
    return Answer.of([], _others(chosen, situation), opening=_("All right, I have changed nothing."))


def pick_alternative(row: StayRow, offer: Offer, situation: Situation) -> Answer:
    member, now, known = situation.member, situation.now, offer.known
    try:
        stay = Stay(find_room(row.room), row.start, row.end)
        given_up = [own_booking(member=member, booking_id=pk) for pk in known.instead_of]
        made = [proposing.propose_cancellation(booking=booking, now=now) for booking in given_up]
        with supposing(made):
            made.append(_proposal_for(stay, known, situation))
    except Refusal as refusal:
        return Answer.of([RefusalFact.of(refusal, row.over(known))])
    replaced = replaced_by(made, [offer], situation, named=[known.replaces])
    beside = situation.standing if offer in situation.awaited else []
    if made[1:]:
        price_together(made, now=now)
    return replace(Answer.of([], [one for one in beside if one not in replaced] + made), replaced=replaced)


def _proposal_for(stay: Stay, known: Details, situation: Situation) -> Proposal:
    member, now = situation.member, situation.now
    if known.booking_ids:
        booking = own_booking(member=member, booking_id=known.booking_ids[0])
        return proposing.propose_move(booking=booking, stay=stay, now=now)
    extras = counted(known.extras, known.people) or {}
    return proposing.propose_booking(
        member=member, stays=[stay], now=now, title=known.title or "", guests=known.guests, extras=extras
    )


def request(details: Details, situation: Situation) -> Answer:
    """What a card's button asks for, with all that the card knew and nothing that was said since."""
    capability = registry()[details.action or ""]
    outcome = capability.tool.call(situation, details.as_json(*capability.slots))
    proposals = of_kind(outcome.values, Proposal)
    facts = [fact for fact in facts_in([outcome.content]) if not isinstance(fact, ProposalFact)]
    return replace(Answer.of(facts, proposals), replaced=replaced_by(proposals, [], situation))


def pass_on(offering: Exchange, situation: Situation) -> Answer:
    """What the last answer still waits for is asked again."""
    if offering.facts != situation.last_facts:
        return Answer.of([passing_on.accepted(offering)])
    return Answer.of([passing_on.accepted(offering), *of_kind(situation.awaited, QuestionFact)], situation.standing)


def call_a_person(situation: Situation) -> Answer:
    return Answer.of([PersonFact()])


def _is_confirmed(chosen: Sequence[Proposal]) -> bool:
    confirmed = Proposal.objects.filter(pk__in=[proposal.pk for proposal in chosen], status=Proposal.Status.CONFIRMED)
    return bool(chosen) and confirmed.count() == len(chosen)


def _others(chosen: Sequence[Proposal], situation: Situation) -> list[Proposal]:
    """When a button settles one of the last answer's proposals, the rest are asked about again."""
    shown = situation.standing
    return [proposal for proposal in shown if proposal not in chosen] if set(chosen) & set(shown) else []
