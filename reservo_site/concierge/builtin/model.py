"""The engine behind the model interface: given messages and tools, it returns tool calls and text."""

import itertools
from dataclasses import replace
from functools import cache

from agents.interface import ModelRequest, Reply
from agents.messages import Json, Text, ToolUse
from agents.records import opening_data
from reservo_site.concierge.builtin.reader import Reader
from reservo_site.concierge.capability import POLICY_AGENT, SUPERVISOR, facts_in
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.calls import Call, delegating, next_calls, opening_calls
from reservo_site.concierge.facts import Fact, describe
from reservo_site.concierge.parts import as_text
from reservo_site.concierge.situation import Situation
from reservo_site.concierge.small_talk import small_talk


class BuiltinModel:
    """One instance serves one turn."""

    name = "builtin"
    is_remote = False

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._ids = itertools.count(1)
        self._planned = False
        # The search for a yes and the supervisor's plan share one reading of the message.
        self.reader_of = cache(lambda text: Reader(text, situation))

    def sees_a_request_in(self, text: str) -> bool:
        return bool(self.reader_of(text).agenda.chains)

    def complete(self, request: ModelRequest) -> Reply:
        opening = request.messages[0]
        task = next(block.text for block in opening.blocks if isinstance(block, Text))
        replies = len(request.messages) // 2
        if request.agent.name == SUPERVISOR:
            self._planned, reader = True, self.reader_of(task)
            calls = [] if replies else delegating(reader.agenda)
            words = "" if calls else small_talk(reader.meaning.talk)
        else:
            facts = facts_in(result.content for said in request.messages for result in said.results)
            calls = self._specialist_calls(request.agent.name, task, opening_data(opening), facts, replies)
            words = "" if calls else as_text(describe(facts))
        if calls:
            return Reply(tuple(ToolUse(f"call_{next(self._ids)}", name, given) for name, given in calls), "tool_use")
        return Reply((Text(words),))

    def _specialist_calls(self, agent: str, task: str, data: Json, facts: list[Fact], replies: int) -> list[Call]:
        wanted = [Details.model_validate(data.get("context", {}))]
        if not self._planned:  # Another model wrote this task, and its words are all that can be relied on.
            chains = Reader(task, replace(self._situation, recent=())).agenda.chains
            works = itertools.chain.from_iterable(chains)
            wanted = [work.details for work in works if (work.agent == POLICY_AGENT) == (agent == POLICY_AGENT)]
        if agent == POLICY_AGENT and not (wanted and wanted[0].action):  # A handoff's context is what was priced.
            wanted = [Details(action="terms" if "sender" in data else "policy")]
        if not wanted:
            return [] if replies else [("cannot_answer", {"part": task})]
        if replies:
            return next_calls(wanted[-1], task, facts, replies=replies)
        earlier = facts_in(data.get("earlier_results", []))
        return [call for details in wanted for call in opening_calls(details, task, earlier)]
