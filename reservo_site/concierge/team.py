"""The supervisor and the specialists: who they are, what they are told, and their tools."""

from pathlib import Path
from string import Template
from typing import Any

from django.conf import settings
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from agents.interface import Agent
from agents.records import compact
from agents.team import Team
from agents.tools import Tool
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.common import formats
from reservo_site.concierge.details import Details
from reservo_site.concierge.facts import proposal_fact
from reservo_site.concierge.situation import Situation
from reservo_site.concierge.tools.account import get_booking, get_statement, list_bookings
from reservo_site.concierge.tools.changes import book_room, cancel_booking, move_booking
from reservo_site.concierge.tools.documents import search_docs
from reservo_site.concierge.tools.rooms import check_availability, get_quote, list_rooms
from reservo_site.concierge.tools.talking import ask_for_person, ask_member, cannot_answer

PROMPTS = Path(__file__).parent / "prompts"
LONGEST_EXCERPT = 500

AGENT_LABELS = {
    "supervisor": _("Supervisor"),
    "booking_agent": _("Booking agent"),
    "policy_agent": _("Policy agent"),
    "pricing_agent": _("Pricing agent"),
}


def _prompt(name: str) -> str:
    return (PROMPTS / f"{name}.md").read_text(encoding="utf-8").strip()


def _agent(name: str, description: str, *tools: Tool[Situation, Any]) -> Agent:
    return Agent(name, description, f"{_prompt(name)}\n\n{_prompt('everyone')}", (*tools, ask_member, cannot_answer))


TEAM = Team(
    supervisor=_agent("supervisor", "Reads the message and gives out its parts.", ask_for_person),
    specialists=[
        _agent(
            "booking_agent",
            "Rooms, one quote, free hours, the member's bookings, and booking, moving or cancelling.",
            list_rooms,
            get_quote,
            check_availability,
            list_bookings,
            get_booking,
            book_room,
            move_booking,
            cancel_booking,
        ),
        _agent("policy_agent", "House rules, facilities and opening hours.", search_docs),
        _agent(
            "pricing_agent",
            "Comparing the prices of rooms, plans or lengths, and the member's charges.",
            get_quote,
            get_statement,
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
    pending = [{"id": proposal.pk, **proposal_fact(proposal)} for proposal in situation.open_proposals[-5:]]
    known = [fact["known"] for fact in situation.recent[-1].facts if fact.get("known")][:3]
    return Template(_prompt("conversation")).substitute(
        exchanges="\n".join(map(compact, exchanges)), pending=compact(pending), known=compact(known)
    )
