"""Pipeline: sub-tasks in order, each given the tool results of those before it."""

from agents.handoff import run_with_handoff
from agents.records import Branch
from agents.session import Session


def run_pipeline(branch: Branch, session: Session) -> None:
    for subtask in branch.subtasks:
        earlier_results = [result for run in branch.runs for result in run.results]
        run_with_handoff(subtask, session, branch.runs, earlier_results)
        last = branch.runs[-1]
        if last.fault or last.ended_early:
            break  # The later parts need a result that never came.
    branch.finished = True
