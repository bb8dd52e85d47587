"""Who worked on an answer: the supervisor's split as lanes, each with its agents in the order of their work."""

from dataclasses import dataclass
from typing import Literal

from agents.messages import Json
from agents.models import AgentRun, Trace
from reservo_site.concierge.redaction import member_runs


@dataclass(frozen=True)
class Stage:
    run: Json  # As the member may see it.
    follows: Literal["handoff", "chain"] | None


def lanes_of(trace: Trace) -> list[list[Stage]]:
    """Runs are stored lane after lane, so a run opens a lane unless it follows on from the one before."""
    runs = [run for run in trace.runs.all() if not run.abandoned]
    chained = [step for run in runs if not run.is_specialist for step in _later_steps(run)]
    lanes: list[list[Stage]] = []
    for stored, shown in zip((run for run in runs if run.is_specialist), member_runs(trace), strict=True):
        handoff = lanes[-1][-1].run["handoff"] if lanes else None
        if handoff and (handoff["receiver"], handoff["task"]) == (shown["agent"], shown["task"]):
            lanes[-1].append(Stage(shown, "handoff"))
        elif lanes and (stored.agent, stored.task) in chained:
            chained.remove((stored.agent, stored.task))
            lanes[-1].append(Stage(shown, "chain"))
        else:
            lanes.append([Stage(shown, None)])
    return lanes


def _later_steps(supervisor: AgentRun) -> list[tuple[str, str]]:
    """The agent and task of each step of a chain but its first."""
    blocks = [block for message in supervisor.history for block in message["content"]]
    accepted = {block["tool_use_id"] for block in blocks if block["type"] == "tool_result" and not block["is_error"]}
    chains = [block for block in blocks if block.get("name") == "chain_subtasks" and block["id"] in accepted]
    return [(step["agent"], step["task"]) for chain in chains for step in chain["input"]["subtasks"][1:]]
