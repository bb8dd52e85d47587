"""What every tool returns."""

from datetime import datetime
from typing import TYPE_CHECKING, Self, Union

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from reservo_site.bookings.models import Proposal
from reservo_site.concierge.answer import Answer
from reservo_site.concierge.capability import fact_types
from reservo_site.concierge.changes import ChangeFact, ProposalFact, proposal_fact
from reservo_site.concierge.facts import Fact, Moment

if TYPE_CHECKING:
    AnyFact = Fact
else:
    AnyFact = Union[*(kind for kind in fact_types() if not issubclass(kind, ChangeFact))]


class Pending(BaseModel):
    """A change that is not made until the member confirms it."""

    id: int
    confirm_url: str = Field(description="Give this to the member, who confirms there once signed in.")
    expires_at: Moment
    change: ProposalFact

    @classmethod
    def of(cls, proposal: Proposal) -> Self:
        url = settings.RESERVO_URL + reverse("portal:proposal", args=[proposal.pk])
        return cls(id=proposal.pk, confirm_url=url, expires_at=proposal.expires_at, change=proposal_fact(proposal))


class Result(BaseModel):
    text: str = Field(description="The answer as the app words it, in the member's language.")
    facts: list[AnyFact]
    proposals: list[Pending]
    now: Moment = Field(description="The time at the space.")

    @classmethod
    def of(cls, answer: Answer, *, now: datetime) -> Self:
        pending = [*map(Pending.of, answer.proposals)]
        links = [_("Confirm it here: %(link)s") % {"link": one.confirm_url} for one in pending]
        return cls(text="\n".join([answer.text, *links]), facts=answer.facts, proposals=pending, now=now)
