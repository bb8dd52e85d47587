"""A model that plays a script, for tests and benchmarks. Members never meet it."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Mapping

from agents.interface import ModelRequest, Reply
from agents.messages import Block, Text, ToolUse

Line = str | Block | list[Block] | Reply | Exception
ScriptStep = Line | Callable[[ModelRequest], Line]
_ids = itertools.count(1)


def call(name: str, /, **arguments: object) -> ToolUse:
    return ToolUse(f"call_{next(_ids)}", name, arguments)


class ScriptedModel:
    """Each script is keyed by an agent's name or, where one agent has several tasks, by the task."""

    name = "scripted"

    def __init__(self, scripts: Mapping[str, Iterable[ScriptStep]], *, is_remote: bool = True) -> None:
        self.is_remote = is_remote
        self.scripts = {key: deque(steps) for key, steps in scripts.items()}
        self.requests: list[ModelRequest] = []

    @property
    def unused(self) -> dict[str, int]:
        return {key: len(steps) for key, steps in self.scripts.items() if steps}

    def complete(self, request: ModelRequest) -> Reply:
        self.requests.append(request)
        task = request.messages[0].blocks[0]
        key = task.text if isinstance(task, Text) and task.text in self.scripts else request.agent.name
        step = self.scripts[key].popleft()
        line = step(request) if callable(step) else step
        if isinstance(line, Exception):
            raise line
        if isinstance(line, Reply):
            return line
        blocks = line if isinstance(line, list) else [Text(line) if isinstance(line, str) else line]
        return Reply(tuple(blocks), "tool_use" if any(isinstance(block, ToolUse) for block in blocks) else "end_turn")
