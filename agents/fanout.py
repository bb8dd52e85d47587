"""Fan-out: branches that need nothing of each other. Both runners give the same result."""

from collections.abc import Iterable
from functools import partial

from agents.pipeline import run_pipeline
from agents.records import Branch, SubTask, compact
from agents.session import Session

Plan = Iterable[tuple[SubTask, ...]]


def _in_fixed_order(plan: Plan) -> list[Branch]:
    ordered = sorted(plan, key=lambda parts: [(part.agent, part.task, compact(part.context)) for part in parts])
    return [Branch(subtasks) for subtasks in ordered]


def run_fanout_sequential(plan: Plan, session: Session) -> list[Branch]:
    branches = _in_fixed_order(plan)
    for branch in branches:
        run_pipeline(branch, session)
    return branches


def run_fanout_concurrent(plan: Plan, session: Session) -> list[Branch]:
    branches = _in_fixed_order(plan)
    session.run_on_threads([partial(run_pipeline, branch, session) for branch in branches], branches)
    return [_as_it_stands(branch, session) for branch in branches]


def _as_it_stands(branch: Branch, session: Session) -> Branch:
    if branch.finished:
        return branch
    runs = [run.as_it_stands(now_ms=session.now_ms, fault=session.interruption) for run in [*branch.runs]]
    return Branch(branch.subtasks, runs)
