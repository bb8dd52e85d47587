"""Handoff: a specialist gives the turn away, with a minimal package."""

from collections.abc import Sequence

from agents.loop import run_agent
from agents.messages import Json
from agents.records import Gap, HandoffPackage, Run, SubTask, opening_message
from agents.session import Session
from agents.team import HandoffRequest


def run_with_handoff(subtask: SubTask, session: Session, runs: list[Run], earlier_results: Sequence[Json] = ()) -> None:
    """Run the sub-task and every handoff that follows, adding each run to `runs` as it starts."""
    opening = opening_message(subtask.task, context=subtask.context, earlier_results=list(earlier_results))
    visited = []
    while True:
        run = session.new_run(subtask.agent, subtask.task, opening)
        run.context = subtask.context
        runs.append(run)
        visited.append(run.agent)
        run_agent(session.team.specialists[run.agent], run, session)
        package = run.handoff = _accept_handoff(run, visited, session)
        if package is None:
            return
        subtask = SubTask(package.receiver, package.task, package.context)
        opening = opening_message(package.task, context=package.context, sender=package.sender, reason=package.reason)


def _accept_handoff(run: Run, visited: list[str], session: Session) -> HandoffPackage | None:
    requests = [value for value in run.values if isinstance(value, HandoffRequest)]
    if not requests or run.fault:
        return None
    first, *others = {(one.receiver, one.task): one for one in requests}.values()  # A repeat brings newer context.
    run.gaps += [Gap(other.task, "second_handoff") for other in others]
    if first.receiver not in session.team.specialists:
        run.gaps.append(Gap(first.task, "unknown_agent"))
    elif first.receiver in visited:
        run.gaps.append(Gap(first.task, "handoff_loop"))
    elif len(visited) > session.limits.handoffs_in_a_chain:
        run.gaps.append(Gap(first.task, "long_chain"))
    else:
        return HandoffPackage(run.agent, first.receiver, first.reason, first.task, first.context)
    return None
