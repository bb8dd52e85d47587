"""OpenAI Agents SDK: structured split + asyncio.gather; handoff() with an input filter."""

import common as c
import asyncio
import json
import tempfile
import uuid
from typing import Literal

from agents import Agent, Runner, SQLiteSession, function_tool, handoff, set_trace_processors, set_tracing_disabled
from agents.items import ModelResponse
from agents.models.interface import Model
from agents.testing import assistant_message, function_call
from agents.usage import Usage
from pydantic import BaseModel

IMPORT = c.imported()
set_tracing_disabled(True)
set_trace_processors([])


class ScriptedModel(Model):
    """The SDK's own scripted model copies and records so much that it would be a third of the figure."""

    def __init__(self, outputs):
        self.outputs = iter(outputs)

    async def get_response(self, *args, **kwargs):
        return ModelResponse(output=next(self.outputs), usage=Usage(), response_id=None)

    def stream_response(self, *args, **kwargs):
        raise NotImplementedError


class SubTask(BaseModel):
    agent: Literal["booking", "policy", "pricing"]
    task: str


class Split(BaseModel):
    subtasks: list[SubTask]


class Quote(BaseModel):
    room: str
    tier: str
    hours: int
    price_cents: int


class Package(BaseModel):
    reason: str
    task: str
    context: Quote


def keep_package(ctx, package):
    ctx.context["package"] = package.model_dump_json()


def package_only(data):
    return data.clone(input_history=data.run_context.context["package"], pre_handoff_items=(), input_items=())


agents = {n: Agent(name=n, instructions=n, tools=[function_tool(f) for f in fs]) for n, fs in c.TOOLS.items()}
agents["supervisor"] = Agent(name="supervisor", instructions="split", output_type=Split)
agents["booking"].handoffs = [
    handoff(agents["policy"], input_type=Package, on_handoff=keep_package, input_filter=package_only)
]


def step(turn):
    if isinstance(turn, str):
        return [assistant_message(turn)]
    if turn[0][0] == "Split":
        return [assistant_message(json.dumps(turn[0][1]))]
    return [function_call(name, args, call_id=uuid.uuid4().hex) for name, args in turn]


def load(script):
    for name, turns in script.items():
        agents[name].model = ScriptedModel([step(t) for t in turns])


async def ask(name, task, sessions):
    return (await Runner.run(agents[name], task, context={}, session=sessions.get(name))).final_output


async def fanout(sessions):
    split = await ask("supervisor", c.REQUEST, sessions)
    ordered = sorted(split.subtasks, key=lambda s: s.agent)
    return await asyncio.gather(*(ask(s.agent, s.task, sessions) for s in ordered))


if __name__ == "__main__":
    results = {}
    with asyncio.Runner() as loop, tempfile.TemporaryDirectory() as tmp:
        stored = {n: SQLiteSession(n, f"{tmp}/sessions.db") for n in agents}
        for suffix, sessions in (("", {}), ("_sqlite", stored)):

            def arm(script, sessions=sessions):
                load(script)
                for session in sessions.values():  # a new conversation on open connections
                    session.session_id = uuid.uuid4().hex

            results["fanout" + suffix] = c.measure("fanout", arm, lambda s=sessions: loop.run(fanout(s)))
            results["handoff" + suffix] = c.measure(
                "handoff", arm, lambda s=sessions: loop.run(ask("booking", c.REQUEST, s))
            )
    c.report("openai-agents", ["openai-agents", "openai"], **IMPORT, **results)
