"""A stored run as its member may see it: no prompt, no thinking, no error, and nothing that a guard stopped."""

from typing import Any

from django.utils.translation import gettext as _

from agents.messages import Json
from agents.models import AgentRun, Trace


def member_runs(trace: Trace | None) -> list[Json]:
    runs = trace.runs.all() if trace else []
    return [_public(run) for run in runs if run.is_specialist and not run.abandoned]


def _public(run: AgentRun) -> Json:
    stopped = {stop["text"] for stop in run.stops}

    def hide(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: hide(item) for key, item in value.items() if key not in stopped}
        if isinstance(value, list):
            return [hide(item) for item in value]
        return _("[Removed: no tool result supports it.]") if stopped and str(value) in stopped else value

    history = []
    for number, message in enumerate(run.history):
        blocks = [block for block in message["content"] if block["type"] != "thinking"]
        # The first message repeats the task and its context, which a guard may have stopped in part.
        blocks = blocks[:1] if number == 0 and stopped else blocks
        history.append({"role": message["role"], "content": hide(blocks)})
    handoff = getattr(run, "handoff", None)
    fields = ("sender", "receiver", "reason", "task", "context")
    return {
        "agent": run.agent,
        "task": hide(run.task),
        "history": history,
        "handoff": handoff and hide({name: getattr(handoff, name) for name in fields}),
        "duration_ms": run.duration_ms,
        "failed": bool(run.fault),
    }
