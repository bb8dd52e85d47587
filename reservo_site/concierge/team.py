"""The supervisor and the specialists: who they are, what they are told, and their tools."""

from pathlib import Path
from string import Template

from django.conf import settings
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from agents.interface import Agent
from agents.records import compact
from agents.team import Team
from reservo_site.bookings.pricing import extras_on_offer
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.common import formats
from reservo_site.concierge.capability import BOOKING_AGENT, POLICY_AGENT, PRICING_AGENT, SUPERVISOR, registry
from reservo_site.concierge.changes import proposal_fact
from reservo_site.concierge.details import Details
from reservo_site.concierge.situation import Situation

PROMPTS = Path(__file__).parent / "prompts"
LONGEST_EXCERPT = 500

AGENT_LABELS = {
    SUPERVISOR: _("Supervisor"),
    BOOKING_AGENT: _("Booking agent"),
    POLICY_AGENT: _("Policy agent"),
    PRICING_AGENT: _("Pricing agent"),
}


def _prompt(name: str) -> str:
    return (PROMPTS / f"{name}.md").read_text(encoding="utf-8").strip()


def _agent(name: str, field: str) -> Agent:
    tools = tuple(capability.tool for capability in registry().values() if name in capability.agents)
    return Agent(name, field, f"{_prompt(name)}\n\n{_prompt('everyone')}", tools)


TEAM = Team(
    supervisor=_agent(SUPERVISOR, "Reads the message and gives out its parts."),
    specialists=[
        _agent(
            BOOKING_AGENT,
            "Rooms, one quote, free times, the member's bookings and any change to them, the waitlist, checking in.",
        ),
        _agent(
            POLICY_AGENT,
            "House rules, facilities, opening hours, cancellation terms, and wishes that only staff can serve.",
        ),
        _agent(
            PRICING_AGENT,
            "Comparing or explaining prices, what a change would cost, tax, extras, plans, and the member's charges.",
        ),
    ],
    context=Details,
)


def briefing(situation: Situation) -> str:
    """What every agent is told. It holds nothing that the member said."""
    now = formats.local(situation.now)
    return Template(_prompt("briefing")).substitute(
        now=f"{now:%A %Y-%m-%d %H:%M}",
        zone=settings.TIME_ZONE,
        currency=settings.RESERVO_CURRENCY,
        language=dict(settings.LANGUAGES)[formats.language()],
        plan=situation.plan.name,
        extras=", ".join(f"{extra.slug} ({extra})" for extra in extras_on_offer()) or "none",
        rooms=", ".join(room.name for room in bookable_rooms()),
    )


def conversation_so_far(situation: Situation) -> str:
    """What the supervisor alone is told: a fixed number of recent exchanges, each cut to a fixed length."""
    if not situation.recent:
        return ""
    exchanges = [
        {"member": Truncator(said.text).chars(LONGEST_EXCERPT), "answer": Truncator(said.answer).chars(LONGEST_EXCERPT)}
        for said in situation.recent
    ]
    pending = [{"id": proposal.pk, **proposal_fact(proposal).as_json()} for proposal in situation.open_proposals[-5:]]
    known = [details.as_json() for fact in situation.last_facts for details in fact.focus][:3]
    return Template(_prompt("conversation")).substitute(
        exchanges="\n".join(map(compact, exchanges)), pending=compact(pending), known=compact(known)
    )
