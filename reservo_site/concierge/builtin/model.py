"""The engine behind the model interface: given messages and tools, it returns tool calls and text."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from agents.interface import ModelRequest, Reply
from agents.messages import Json, Text, ToolUse
from agents.records import opening_data
from reservo_site.concierge.builtin.reader import Reader
from reservo_site.concierge.capabilities.policy.fees import priced_among
from reservo_site.concierge.capabilities.quote import QuoteFact
from reservo_site.concierge.capability import POLICY_AGENT, SUPERVISOR, facts_in, registry
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.commands import CannotHandle
from reservo_site.concierge.dialogue.routing import Agenda, Work
from reservo_site.concierge.facts import Fact, Place, bullets, describe, of_kind
from reservo_site.concierge.situation import Situation

MOST_REMARKS = 4
LONGEST_TASK = 2000
Call = tuple[str, Json]


class BuiltinModel:
    """One instance serves one turn."""

    name = "builtin"
    is_remote = False

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._ids = itertools.count(1)
        self._planned = False
        self._readers: dict[str, Reader] = {}

    def reader_of(self, text: str) -> Reader:
        """The search for a yes and the supervisor's plan share one reading of the message."""
        if text not in self._readers:
            self._readers[text] = Reader(text, self._situation)
        return self._readers[text]

    def sees_a_request_in(self, text: str) -> bool:
        return bool(self.reader_of(text).agenda.chains)

    def complete(self, request: ModelRequest) -> Reply:
        opening = request.messages[0]
        task = next(block.text for block in opening.blocks if isinstance(block, Text))
        replies = len(request.messages) // 2
        if request.agent.name == SUPERVISOR:
            self._planned, reader = True, self.reader_of(task)
            calls = [] if replies else _delegate(reader.agenda)
            words = "" if calls else _small_talk(reader.meaning.talk)
        else:
            facts = facts_in(result.content for said in request.messages for result in said.results)
            calls = self._specialist_calls(request.agent.name, task, opening_data(opening), facts, replies)
            words = "" if calls else "\n\n".join(part.text for part in describe(facts))
        if calls:
            return Reply(tuple(ToolUse(f"call_{next(self._ids)}", name, given) for name, given in calls), "tool_use")
        return Reply((Text(words),))

    def _specialist_calls(self, agent: str, task: str, data: Json, facts: list[Fact], replies: int) -> list[Call]:
        wanted = [Details.model_validate(data.get("context", {}))]
        if agent == POLICY_AGENT:  # After a handoff, the context is about the thing that was priced.
            wanted = [wanted[0] if wanted[0].action else Details(action="policy")]
        elif not self._planned:  # Another model wrote this task, and its words are all that can be relied on.
            chains = Reader(task, replace(self._situation, recent=())).agenda.chains
            wanted = [work.details for chain in chains for work in chain if work.agent != POLICY_AGENT]
        if not wanted:
            return [] if replies else [("cannot_answer", {"part": task})]
        if replies:
            return _next_calls(wanted[-1], task, facts, replies=replies)
        earlier = facts_in(data.get("earlier_results", []))
        return [call for details in wanted for call in _opening_calls(details, task, earlier)]


def _calls(details: Details, task: str) -> list[Call]:
    """One for each option, with what the capability's tool takes of it."""
    capability = registry()[details.action or ""]
    more = {"query": task} if "query" in capability.slots else {}
    options = [details.but(**dict(option)) for option in details.options] or [details]
    return [(capability.tool.name, option.as_json(*capability.slots, "") | more) for option in options]


def _opening_calls(details: Details, task: str, earlier: Sequence[Fact]) -> list[Call]:
    if details.cheapest and (quotes := of_kind(earlier, QuoteFact)):
        winner = min(quotes, key=lambda quote: quote.price_cents)
        details = details.but(room=winner.room, minutes=details.minutes or winner.known.minutes)
    return _calls(details, task)[: 1 if registry()[details.action or ""].proposes else None]


def _next_calls(details: Details, task: str, facts: list[Fact], *, replies: int) -> list[Call]:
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


def _delegate(agenda: Agenda) -> list[Call]:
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
    calls += [("cannot_answer", {"part": one.words[:LONGEST_TASK], "nearest": one.nearest}) for one in left]
    return calls + [call for work in own[:2] for call in _calls(work.details, work.task)]


def _small_talk(kind: str) -> str:
    replies = {
        "hello": _("Hello! I can quote, book, move or cancel a meeting room, or tell you our house rules."),
        **dict.fromkeys(("thanks", "yes"), _("You're welcome! Write whenever you need a room.")),
        **dict.fromkeys(("no", "retract", "unsure"), _("All right, I have changed nothing.")),
    }
    offers = (str(capability.offer) for capability in registry().values() if capability.offer)
    closing = _("Tell me what you need, several things at once if you like. Nothing changes until you say yes.")
    return replies.get(kind) or "\n\n".join([bullets(_("I can:"), offers), closing])
