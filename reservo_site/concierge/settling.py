"""The member's yes, no or pick, by button or in words. Code settles these; no model can."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from django.utils.translation import gettext as _

from agents.messages import Json
from reservo_site.bookings import proposals as proposing
from reservo_site.bookings.actions import lock_room
from reservo_site.bookings.models import Proposal
from reservo_site.bookings.queries import own_booking
from reservo_site.bookings.refusals import ProposalClosed, Refusal, TermsChanged
from reservo_site.bookings.rooms import find_room
from reservo_site.bookings.stays import Stay
from reservo_site.concierge import wording
from reservo_site.concierge.builtin.state import details_of
from reservo_site.concierge.compose import Answer
from reservo_site.concierge.facts import proposal_fact, refusal_fact
from reservo_site.concierge.situation import Situation


def confirm(chosen: Sequence[Proposal], situation: Situation) -> Answer:
    """Call this in a transaction."""
    facts, offers = [], []
    for room in sorted({proposal.room for proposal in chosen}, key=lambda room: room.pk):
        lock_room(room)  # In one order, so that two members who confirm the same rooms cannot deadlock.
    if _is_confirmed(chosen):
        return Answer(_("That had already been confirmed. Ask me if you would like to change it."))
    # Cancelling and moving go first, since they may free what the booking needs.
    for proposal in sorted(chosen, key=lambda proposal: proposal.action == Proposal.Action.BOOK):
        try:
            done = proposing.confirm_proposal(proposal=proposal, now=situation.now)
        except Refusal as refusal:
            facts.append(refusal_fact(refusal, details_of(proposal).but(replaces=None).as_json()))
            stale = isinstance(refusal, ProposalClosed) and proposal.status_at(situation.now) == "expired"
            if stale:
                facts[-1]["message"] = _("That proposal had expired, so I have done nothing.")
            if stale or isinstance(refusal, TermsChanged):
                with suppress(Refusal):
                    offers.append(proposing.propose_again(proposal, now=situation.now))
        else:
            outcome = {key: value for key, value in proposal_fact(done).items() if key != "moved_from"}
            facts.append({**outcome, "kind": "outcome", "booking_ids": [b.pk for b in done.results.all()]})
    return _answer(facts, offers + _others(chosen, situation))


def decline(chosen: Sequence[Proposal], situation: Situation) -> Answer:
    proposing.close_proposals(chosen)
    if _is_confirmed(chosen):
        return Answer(_("That had already been confirmed. Ask me if you would like to change it."))
    return _answer([], _others(chosen, situation), opening=_("All right, I have changed nothing."))


def pick_alternative(alternative: Json, known: Json, situation: Situation) -> Answer:
    member, now = situation.member, situation.now
    try:
        times = (datetime.fromisoformat(alternative[key]) for key in ("start", "end"))
        stay = Stay(find_room(alternative["room"]), *times)
        if known.get("action") == "move":
            booking = own_booking(member=member, booking_id=known["booking_ids"][0])
            return _answer([], [proposing.propose_move(booking=booking, stay=stay, now=now)])
        return _answer([], [proposing.propose_booking(member=member, stays=[stay], now=now)])
    except Refusal as refusal:
        return _answer([refusal_fact(refusal, known)], [])


def call_a_person(situation: Situation) -> Answer:
    return _answer([{"kind": "person"}], [])


def ask_again(awaited: list[Json]) -> Answer:
    return _answer(awaited, [])


def remind(proposals: Sequence[Proposal]) -> Answer:
    """For a yes that comes after other talk, and so confirms nothing."""
    return _answer([], list(proposals), opening=_("Just to be sure:"))


def _is_confirmed(chosen: Sequence[Proposal]) -> bool:
    confirmed = Proposal.objects.filter(pk__in=[proposal.pk for proposal in chosen], status=Proposal.Status.CONFIRMED)
    return bool(chosen) and confirmed.count() == len(chosen)


def _others(chosen: Sequence[Proposal], situation: Situation) -> list[Proposal]:
    """When a button settles one of the last answer's proposals, the rest are asked about again."""
    shown = situation.still_open(situation.just_proposed)
    return [proposal for proposal in shown if proposal not in chosen] if set(chosen) & set(shown) else []


def _answer(facts: list[Json], proposals: list[Proposal], *, opening: str = "") -> Answer:
    paragraphs = [opening, *wording.describe([*facts, *map(proposal_fact, proposals)])]
    return Answer("\n\n".join(filter(None, paragraphs)), facts, proposals)
