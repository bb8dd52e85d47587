"""One whole turn: the supervisor plans, the specialists work, and a fallback model redoes what failed."""

from collections.abc import Callable
from functools import partial

from agents.fanout import run_fanout_concurrent, run_fanout_sequential
from agents.interface import Fault, Model
from agents.loop import run_agent
from agents.records import Branch, Gap, Report, Run, SubTask, opening_message
from agents.session import Session
from agents.team import Delegation


def supervise(
    request: str,
    session: Session,
    *,
    conversation: str = "",
    fallback: Model | None = None,
    is_sound: Callable[[Run], bool] = lambda run: True,
) -> Report:
    """Answer `request`.

    Only the supervisor is told of `conversation`. `is_sound` judges a run that ended without a fault;
    one that it rejects counts as nonsense.
    """
    report = _attempt(request, session, conversation)
    if fallback and not session.stopped:
        for run in report.all_runs:
            if not run.fault and not is_sound(run):
                run.fault, run.error = Fault.NONSENSE, "The reply rests on no tool result."
        report = _redo_failures(report, session.with_model(fallback), conversation)
    report.duration_ms = session.now_ms
    return report


def _attempt(request: str, session: Session, conversation: str) -> Report:
    run = session.new_run(session.team.supervisor.name, request, opening_message(request))
    run.briefing = f"{run.briefing}\n\n{conversation}".strip()
    planning = partial(run_agent, session.team.supervisor, run, session)
    if session.model.is_remote:
        session.run_on_threads([planning])
        if run.end_ms is None:
            run = run.as_it_stands(now_ms=session.now_ms, fault=session.interruption)
    else:
        planning()
    if run.fault:
        return Report(run)
    fan_out = run_fanout_concurrent if session.model.is_remote else run_fanout_sequential
    return Report(run, fan_out(_plan(run, session), session))


def _plan(run: Run, session: Session) -> list[tuple[SubTask, ...]]:
    """What the supervisor asked for, less what cannot be run, which becomes its gaps."""
    plan: list[tuple[SubTask, ...]] = []
    for subtasks in (value.subtasks for value in run.values if isinstance(value, Delegation)):
        if subtasks in plan:
            continue
        if any(subtask.agent not in session.team.specialists for subtask in subtasks):
            run.gaps += [Gap(subtask.task, "unknown_agent") for subtask in subtasks]
        elif sum(map(len, plan)) + len(subtasks) > session.limits.parts:
            run.gaps += [Gap(subtask.task, "too_many_parts") for subtask in subtasks]
        else:
            plan.append(subtasks)
    return plan


def _redo_failures(report: Report, session: Session, conversation: str) -> Report:
    failed = [branch for branch in report.branches if branch.failed]
    if report.supervisor.fault or (failed and len(failed) == len(report.branches)):
        again = _attempt(report.supervisor.task, session, conversation)
        again.abandoned = report.all_runs
        return again

    def redone(branch: Branch) -> Branch:
        return run_fanout_sequential([branch.subtasks], session)[0]

    report.abandoned = [run for branch in failed for run in branch.runs]
    report.branches = [redone(branch) if branch.failed else branch for branch in report.branches]
    return report
