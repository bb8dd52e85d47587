"""Which pending proposals a new answer withdraws."""

from collections.abc import Sequence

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
        if Proposal.Action.EDIT in {old.action} ^ {fresh.action}:  # A move and an edit of one booking can both stand.
            return False
        if old.booking_id or fresh.booking_id:
            return old.booking_id == fresh.booking_id
        if any({StayRow.of(fresh.stays[0]).label, StayRow.of(old.stays[0]).label} <= offer for offer in offers):
            return True
        return fresh.room_id == old.room_id and fresh.starts_at < old.ends_at and old.starts_at < fresh.ends_at

    return [old for old in situation.open_proposals if old.pk in ids or any(supersedes(p, old) for p in new)]
