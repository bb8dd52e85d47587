"""A stored run as its member may see it: no prompt, no thinking, no error, and nothing that a guard stopped."""

from typing import Any

from django.utils.translation import gettext as _

from agents.messages import Json
from agents.models import AgentRun, Trace

# The keys under which a tool result may repeat its arguments. Nothing under them is evidence.
ECHOES = ("known", "part", "readings")
HANDOFF_FIELDS = ("sender", "receiver", "reason", "task", "context")


def member_runs(trace: Trace | None) -> list[Json]:
    runs = trace.all_runs if trace else []
    # One run's words travel on in another's task, so what was stopped anywhere is hidden everywhere.
    stopped = {stop["text"] for run in runs for stop in run.stops}
    return [_public(run, stopped) for run in runs if run.is_specialist and not run.abandoned]


def without(value: Any, stopped: set[str], key: str = "") -> Any:
    """With a notice in place of each stopped text, and of each stopped amount."""
    if not stopped:
        return value
    if isinstance(value, dict):
        return {name: without(item, stopped, name) for name, item in value.items()}
    if isinstance(value, list):
        return [without(item, stopped, key) for item in value]
    is_stopped = str(value) in stopped and (isinstance(value, str) or key.endswith("_cents"))
    return _("[Removed: no tool result supports it.]") if is_stopped else value


def without_echoes(fact: Json, stopped: set[str]) -> Json:
    """Tools echo some of their arguments, and those are a model's words."""

    def kept(given: Json) -> Json:
        return {key: value for key, value in given.items() if without(value, stopped, key) == value}

    echoes: Json = {"part": ""} if fact.get("part") in stopped else {}
    if "known" in fact:
        echoes["known"] = kept(fact["known"])
    if "readings" in fact:
        echoes["readings"] = [*map(kept, fact["readings"])]
    return fact | echoes


def _public(run: AgentRun, stopped: set[str]) -> Json:
    blocks = [block for message in run.history for block in message["content"]]
    rejected = {block["tool_use_id"] for block in blocks if block.get("is_error")}
    answered = {block["tool_use_id"] for block in blocks if block["type"] == "tool_result"} - rejected

    def shown(block: Json) -> Json:
        # Arguments that no tool accepted can hold anything, and an error message repeats them.
        if block["type"] == "tool_use" and block["id"] not in answered:
            return {**without(block, stopped), "input": {}}
        if block.get("is_error"):
            return {**block, "content": {"error": _("The call failed, so it has no result.")}}
        if block["type"] == "tool_result":  # Its amounts are the tools' own, though it may echo a model's words.
            facts = [without_echoes(fact, stopped) for fact in block["content"].get("facts", [])]
            return {**block, "content": {"facts": facts}} if facts else block
        return dict(without(block, stopped))

    history = []
    for number, message in enumerate(run.history):
        # After its task, the first message has the context as one text, which cannot be hidden in part.
        content = message["content"][:1] if number == 0 and stopped else message["content"]
        history.append({"role": message["role"], "content": [shown(b) for b in content if b["type"] != "thinking"]})
    handoff = getattr(run, "handoff", None) if run.trace.handoff_bytes else None  # Most turns need no query.
    return {
        "agent": run.agent,
        "task": without(run.task, stopped),
        "history": history,
        "handoff": handoff and without({name: getattr(handoff, name) for name in HANDOFF_FIELDS}, stopped),
        "duration_ms": run.duration_ms,
        "failed": bool(run.fault),
    }
