"""LangGraph: Send to create_agent specialists; handoff by a tool that returns Command.PARENT."""

import common as c
import json
import operator
import tempfile
import uuid
from typing import Annotated, Literal, TypedDict

from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, Send
from pydantic import BaseModel

IMPORT = c.imported()


class SubTask(BaseModel):
    agent: Literal["booking", "policy", "pricing"]
    task: str


class Split(BaseModel):
    subtasks: list[SubTask]


class State(TypedDict):
    task: str
    answers: Annotated[list, operator.add]


class Fake(GenericFakeChatModel):
    def bind_tools(self, tools, **kwargs):
        return self


def transfer_to_policy(reason: str, task: str, context: dict) -> Command:
    """Hand off to the policy specialist."""
    package = json.dumps({"reason": reason, "task": task, "context": context})
    return Command(graph=Command.PARENT, goto="policy", update={"task": package})


models = {n: Fake(messages=iter(())) for n in ("supervisor", *c.TOOLS)}
splitter = models["supervisor"].with_structured_output(Split)


def supervisor(state):
    ordered = sorted(splitter.invoke(state["task"]).subtasks, key=lambda s: s.agent)
    return Command(goto=[Send(s.agent, {"task": s.task}) for s in ordered])


def specialist(name):
    extra = [transfer_to_policy] if name == "booking" else []
    agent = create_agent(models[name], c.TOOLS[name] + extra, system_prompt=name)
    return lambda state: {"answers": [agent.invoke({"messages": [("user", state["task"])]})["messages"][-1].content]}


def build(entry, saver):
    graph = StateGraph(State).add_node(supervisor)
    for name in c.TOOLS:
        graph.add_node(name, specialist(name))
    graph = graph.add_edge(START, entry).compile(checkpointer=saver)
    return lambda: graph.invoke({"task": c.REQUEST}, {"configurable": {"thread_id": uuid.uuid4().hex}})["answers"]


def step(turn):
    if isinstance(turn, str):
        return AIMessage(turn)
    return AIMessage("", tool_calls=[{"name": n, "args": a, "id": uuid.uuid4().hex} for n, a in turn])


def load(script):
    for name, turns in script.items():
        models[name].messages = iter([step(t) for t in turns])


if __name__ == "__main__":
    results = {}
    with tempfile.TemporaryDirectory() as tmp, SqliteSaver.from_conn_string(f"{tmp}/graph.db") as sqlite:
        for suffix, saver in (("", None), ("_sqlite", sqlite)):
            fanout, handoff = build("supervisor", saver), build("booking", saver)
            results["fanout" + suffix] = c.measure("fanout", load, fanout)
            results["handoff" + suffix] = c.measure("handoff", load, lambda run=handoff: run()[0])
    c.report(
        "langgraph", ["langgraph", "langgraph-checkpoint-sqlite", "langchain", "langchain-core"], **IMPORT, **results
    )
