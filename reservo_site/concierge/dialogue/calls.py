"""The tool calls by which the supervisor gives an agenda out, and by which each specialist does its part."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from agents.messages import Json
from reservo_site.concierge.capabilities.quote import QuoteFact
from reservo_site.concierge.capabilities.terms.fees import priced_among
from reservo_site.concierge.capability import POLICY_AGENT, SUPERVISOR, registry
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.commands import CannotHandle
from reservo_site.concierge.dialogue.routing import Agenda, Work
from reservo_site.concierge.facts import Fact, Place, of_kind

MOST_REMARKS = 4
LONGEST_TASK = 2000
Call = tuple[str, Json]


def _calls(details: Details, task: str) -> list[Call]:
    """One for each option, with what the capability's tool takes of it."""
    capability = registry()[details.action or ""]
    more = dict.fromkeys(capability.slots & {"query", "part"}, task[:LONGEST_TASK])
    options = [details.but(**dict(option)) for option in details.options] or [details]
    return [(capability.tool.name, option.as_json(*capability.slots, "") | more) for option in options]


def opening_calls(details: Details, task: str, earlier: Sequence[Fact]) -> list[Call]:
    if details.cheapest and (quotes := of_kind(earlier, QuoteFact)):
        winner = min(quotes, key=lambda quote: quote.price_cents)
        details = details.but(room=winner.room, minutes=details.minutes or winner.known.minutes)
    return _calls(details, task)[: 1 if registry()[details.action or ""].proposes else None]


def next_calls(details: Details, task: str, facts: list[Fact], *, replies: int) -> list[Call]:
    """After `replies` rounds of calls: the next fallback to try, a handoff, or nothing."""
    untried = _calls(details, task)[replies:] if registry()[details.action or ""].proposes else []
    if untried and not any(fact.place in (Place.PROPOSAL, Place.QUESTION) for fact in facts):
        return untried[:1]
    if not details.then_ask:
        return []
    priced = priced_among(facts)
    context = priced[0].model_dump(include={"room", "tier", "minutes", "price_cents"}) if len(priced) == 1 else {}
    package = {"receiver": POLICY_AGENT, "reason": _("This is a question of policy."), "task": details.then_ask}
    return [("handoff_to_specialist", {**package, "context": context})]


def _part(work: Work) -> Json:
    return {"agent": work.agent, "task": work.task[:LONGEST_TASK], "context": work.details.as_json()}


def _unanswerable(command: CannotHandle) -> Json:
    return {"part": command.words[:LONGEST_TASK], "nearest": command.nearest, "of_the_space": command.of_the_space}


def delegating(agenda: Agenda) -> list[Call]:
    own = [chain[0] for chain in agenda.chains if chain[0].agent == SUPERVISOR]
    alone = [_part(chain[0]) for chain in agenda.chains if len(chain) == 1 and chain[0] not in own]
    chains = [chain for chain in agenda.chains if len(chain) > 1]
    calls: list[Call] = [("chain_subtasks", {"subtasks": [*map(_part, chain)]}) for chain in chains[:MOST_REMARKS]]
    if alone:
        calls.append(("route_to_agent", alone[0]) if len(alone) == 1 else ("split_into_subtasks", {"subtasks": alone}))
    for draft in agenda.questions[:MOST_REMARKS]:
        readings = [reading.as_json() for reading in draft.readings]
        calls.append(("ask_member", {"missing": draft.unclear, "known": draft.details.as_json(), "readings": readings}))
    left = [*agenda.unanswered, *(CannotHandle(work.task) for chain in chains[MOST_REMARKS:] for work in chain)]
    if left[MOST_REMARKS:]:  # One reply has room for only so many calls, so the last names all the rest.
        left[MOST_REMARKS - 1 :] = [CannotHandle(" … ".join(one.words for one in left[MOST_REMARKS - 1 :]))]
    calls += [("cannot_answer", _unanswerable(one)) for one in left]
    return calls + [call for work in own[:MOST_REMARKS] for call in _calls(work.details, work.task)]
