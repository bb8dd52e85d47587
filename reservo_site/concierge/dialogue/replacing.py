"""Which pending proposals a new answer withdraws."""

from collections.abc import Sequence

from reservo_site.bookings.action import action_of
from reservo_site.bookings.models import Proposal
from reservo_site.concierge.capabilities.question import QuestionFact
from reservo_site.concierge.changes import ProposalFact
from reservo_site.concierge.details import Details
from reservo_site.concierge.facts import Fact, Offer, StayRow, of_kind
from reservo_site.concierge.refusals import RefusalFact
from reservo_site.concierge.situation import Situation


def replaced_by(
    new: Sequence[Proposal], facts: Sequence[Fact], situation: Situation, named: Sequence[int | None] = ()
) -> list[Proposal]:
    """Those that its requests name, those that clash with its proposals, and earlier picks of the same alternatives."""
    requests: list[Details | ProposalFact] = [f.known for f in facts if isinstance(f, RefusalFact | QuestionFact)]
    requests += of_kind(facts, ProposalFact)
    ids = {*named, *(request.replaces for request in requests)}
    if any(request.replaces_all for request in requests):
        ids |= {proposal.pk for proposal in situation.just_proposed}
    known = [*facts, *(fact for exchange in situation.recent for fact in exchange.facts)]
    offers = [{row.label for row in offer.stays} for offer in of_kind(known, Offer)]

    def supersedes(fresh: Proposal, old: Proposal) -> bool:
        if old.booking_id or fresh.booking_id or not (old.room and fresh.room):
            return action_of(old).subject == action_of(fresh).subject
        this, that = fresh.stay, old.stay
        if any({StayRow.of(this).label, StayRow.of(that).label} <= offer for offer in offers):
            return True
        return this.room == that.room and this.starts_at < that.ends_at and that.starts_at < this.ends_at

    return [old for old in situation.open_proposals if old.pk in ids or any(supersedes(p, old) for p in new)]
