"""The engine behind the model interface: given messages and tools, it returns tool calls and text."""

import itertools
from dataclasses import replace

from django.utils.translation import gettext as _

from agents.interface import ModelRequest, Reply
from agents.messages import Json, Text, ToolUse
from agents.records import opening_data
from reservo_site.concierge.builtin.planner import Plan, Work
from reservo_site.concierge.builtin.reader import Reader
from reservo_site.concierge.builtin.specialists import Call, next_calls, opening_calls
from reservo_site.concierge.capability import read_facts
from reservo_site.concierge.details import Details
from reservo_site.concierge.facts import describe
from reservo_site.concierge.situation import Situation

MOST_REMARKS = 4


class BuiltinModel:
    """One instance serves one turn."""

    name = "builtin"
    is_remote = False

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._ids = itertools.count(1)
        self._planned = False

    def sees_a_request_in(self, text: str) -> bool:
        return bool(Reader(text, self._situation).plan.chains)

    def complete(self, request: ModelRequest) -> Reply:
        opening = request.messages[0]
        task = next(block.text for block in opening.blocks if isinstance(block, Text))
        replies = len(request.messages) // 2
        facts = [f for said in request.messages for result in said.results for f in result.content.get("facts", [])]
        if request.agent.name == "supervisor":
            self._planned = True
            plan = Reader(task, self._situation).plan
            calls, words = ([], "") if replies else (_delegate(plan), _small_talk(plan.small_talk))
        else:
            calls = self._specialist_calls(request.agent.name, task, opening_data(opening), facts, replies)
            words = "\n\n".join(part.text for part in describe(read_facts(facts)))
        if calls:
            return Reply(tuple(ToolUse(f"call_{next(self._ids)}", name, given) for name, given in calls), "tool_use")
        return Reply((Text(words),))

    def _specialist_calls(self, agent: str, task: str, data: Json, facts: list[Json], replies: int) -> list[Call]:
        if agent == "policy_agent":
            return [] if replies else [("search_docs", {"query": task})]
        wanted = [Details.model_validate(data.get("context", {}))]
        if not self._planned:  # Another model wrote this task, and its words are all that can be relied on.
            plan = Reader(task, replace(self._situation, recent=())).plan
            wanted = [work.details for chain in plan.chains for work in chain if work.details.action]
        if not wanted:
            return [] if replies else [("cannot_answer", {"part": task})]
        if replies:
            return next_calls(wanted[-1], facts, replies=replies)
        return [call for details in wanted for call in opening_calls(details, data.get("earlier_results", []))]


def _part(work: Work) -> Json:
    part: Json = {"agent": work.agent, "task": work.task[:2000]}
    return part | ({"context": context} if (context := work.details.as_json()) else {})


def _delegate(plan: Plan) -> list[Call]:
    alone = [_part(chain[0]) for chain in plan.chains if len(chain) == 1]
    chains = [chain for chain in plan.chains if len(chain) > 1]
    calls: list[Call] = [("chain_subtasks", {"subtasks": [*map(_part, chain)]}) for chain in chains[:MOST_REMARKS]]
    if alone:
        calls.append(("route_to_agent", alone[0]) if len(alone) == 1 else ("split_into_subtasks", {"subtasks": alone}))
    calls += [("ask_member", question) for question in plan.questions[:MOST_REMARKS]]
    outside = [*plan.outside, *(work.task for chain in chains[MOST_REMARKS:] for work in chain)]
    if outside[MOST_REMARKS:]:  # One reply has room for only so many calls, so the last names all the rest.
        outside[MOST_REMARKS - 1 :] = [" … ".join(outside[MOST_REMARKS - 1 :])[:2000]]
    calls += [("cannot_answer", {"part": part}) for part in outside]
    return calls + ([("ask_for_person", {})] if plan.wants_a_person else [])


def _small_talk(kind: str) -> str:
    replies = {
        "greeting": _("Hello! I can quote, book, move or cancel a meeting room, or tell you our house rules."),
        "thanks": _("You're welcome! Write whenever you need a room."),
        "kept": _("All right, I have changed nothing."),
    }
    return replies.get(kind) or _(
        "I can quote and compare our meeting rooms, see when they are free, book them once or weekly, move or "
        "cancel your bookings, explain your charges and answer questions on our house rules. "
        "You can ask for several things at once, and nothing changes until you say yes."
    )
