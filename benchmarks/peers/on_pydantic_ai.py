"""Pydantic AI: structured split + asyncio.gather; programmatic handoff through a typed output."""

import common as c
import asyncio
from typing import Literal

from pydantic import BaseModel
from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart, ToolOutput, models
from pydantic_ai.models.function import FunctionModel

IMPORT = c.imported()
models.ALLOW_MODEL_REQUESTS = False
Agent.instrument_all(False)
pending = {}


class SubTask(BaseModel):
    agent: Literal["booking", "policy", "pricing"]
    task: str


class Split(BaseModel):
    subtasks: list[SubTask]


class Package(BaseModel):
    reason: str
    task: str
    context: dict


def fake(name):
    async def respond(messages, info):
        return next(pending[name])

    return FunctionModel(respond)


OUTPUTS = {
    "supervisor": ToolOutput(Split, name="Split"),
    "booking": [str, ToolOutput(Package, name="transfer_to_policy")],
    "policy": str,
    "pricing": str,
}
agents = {
    n: Agent(fake(n), name=n, instructions=n, tools=c.TOOLS.get(n, ()), output_type=o) for n, o in OUTPUTS.items()
}


def step(turn):
    return ModelResponse([TextPart(turn)] if isinstance(turn, str) else [ToolCallPart(n, a) for n, a in turn])


def load(script):
    pending.update({name: iter([step(t) for t in turns]) for name, turns in script.items()})


async def ask(name, task):
    output = (await agents[name].run(task)).output
    return await ask("policy", output.model_dump_json()) if isinstance(output, Package) else output


async def fanout():
    ordered = sorted((await ask("supervisor", c.REQUEST)).subtasks, key=lambda s: s.agent)
    return await asyncio.gather(*(ask(s.agent, s.task) for s in ordered))


if __name__ == "__main__":
    with asyncio.Runner() as loop:
        c.report(
            "pydantic-ai",
            ["pydantic-ai-slim"],
            **IMPORT,
            fanout=c.measure("fanout", load, lambda: loop.run(fanout())),
            handoff=c.measure("handoff", load, lambda: loop.run(ask("booking", c.REQUEST))),
        )
