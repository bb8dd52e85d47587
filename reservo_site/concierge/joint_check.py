"""Checks an answer's changes as a whole.

Each tool call sees only what is booked, but one yes carries out all that the calls propose. So they are made again, in
the order of that yes, each supposing those before it. That costs no model call, and the trace keeps the first results.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from agents.messages import Block, ToolResult, ToolUse
from agents.records import Report, Run, compact
from agents.tools import Outcome
from reservo_site.bookings.action import turn_of
from reservo_site.bookings.availability.supposing import supposing
from reservo_site.bookings.models import Proposal
from reservo_site.concierge.capability import Capability, facts_in, registry
from reservo_site.concierge.changes import ProposalFact
from reservo_site.concierge.facts import found, of_kind
from reservo_site.concierge.screening import written_by_code
from reservo_site.concierge.situation import Situation

IDENTIFYING = {"action", "room", "start", "end", "count", "particulars"}


@dataclass(frozen=True)
class Call:
    run: Run
    capability: Capability
    use: ToolUse
    result: ToolResult

    @cached_property
    def proposed(self) -> list[ProposalFact]:
        return of_kind(facts_in([self.result.content]), ProposalFact)

    @cached_property
    def subject(self) -> str:
        """The same for two calls that propose the same, however a model put them."""
        changes = [fact.model_dump(mode="json", include=IDENTIFYING) for fact in self.proposed]
        return compact(changes or [{self.use.name: self.use.input}])

    @property
    def turn(self) -> tuple[int, bool, list[date]]:
        """What was refused alone goes after its like, which may free what it needs. Else the earlier day goes first.

        Fallbacks keep their order.
        """
        of_its_run = of_kind(self.run.values, Proposal)
        went_through = of_its_run if written_by_code(self.run) else self.proposed
        return turn_of(self.capability.name), not went_through, of_its_run[0].dates[:1] if of_its_run else []

    @property
    def is_fallback(self) -> bool:
        """The engine calls a second time only for the member's second choice."""
        return written_by_code(self.run) and self.use not in self.run.history[1].calls


def checked_together(report: Report, situation: Situation, *, standing: Sequence[Proposal]) -> Report:
    """A copy with the results that hold for all of it, and for the `standing` proposals of the answer before."""
    calls = [call for run in report.runs for call in _changes_in(run)]
    if len(calls) + len(standing) < 2:
        return report
    outcomes = _made_again(calls, situation, standing)
    branches = [replace(branch, runs=[_revised(run, outcomes) for run in branch.runs]) for branch in report.branches]
    return replace(report, branches=branches)


def _changes_in(run: Run) -> list[Call]:
    changes = {one.tool.name: one for one in registry().values() if one.proposes or one.name == "undo"}
    return [Call(run, changes[use.name], use, result) for use, result in run.accepted_calls if use.name in changes]


def _made_again(calls: list[Call], situation: Situation, standing: Sequence[Proposal]) -> dict[int, Outcome]:
    """By the identity of the result that each replaces, since a model's own ids may repeat."""
    outcomes, made, served = dict[str, Outcome](), list(standing), set[int]()
    for call in sorted({call.subject: call for call in calls}.values(), key=lambda call: call.turn):
        with supposing(made):
            is_needless = call.is_fallback and id(call.run) in served
            outcomes[call.subject] = found() if is_needless else call.capability.tool.call(situation, call.use.input)
        if proposals := of_kind(outcomes[call.subject].values, Proposal):
            made += proposals
            served.add(id(call.run))
    return {id(call.result): outcomes[call.subject] for call in calls}


def _revised(run: Run, outcomes: dict[int, Outcome]) -> Run:
    own = {id(old): outcomes[id(old)] for said in run.history for old in said.results if id(old) in outcomes}
    if not own:
        return run

    def current(block: Block) -> Block:
        if isinstance(block, ToolResult) and id(block) in own:
            return replace(block, content=own[id(block)].content)
        return block

    history = [replace(said, blocks=tuple(map(current, said.blocks))) for said in run.history]
    values = [value for value in run.values if not isinstance(value, Proposal)]
    revised = replace(run, history=history, values=values + [one for new in own.values() for one in new.values])
    return revised if revised.results == run.results else replace(revised, text="")  # Its words are of the old ones.
