"""Reservo on the peers' scripts and tools: its real runners, threads, validation, guards and trace store."""

import common as c

from benchmarks.support import set_up

set_up()

from django.conf import settings

from agents.guards import Evidence
from agents.interface import Agent
from agents.scripted import ScriptedModel, call
from agents.session import Session
from agents.store import store_report
from agents.supervisor import supervise
from agents.team import Team
from agents.tools import Arguments, Outcome, tool
from reservo_site.common.threads import Threads, release_connection
from reservo_site.concierge.screening import screen


class Quote(Arguments):
    room: str
    tier: str
    hours: int
    price_cents: int | None = None


class Query(Arguments):
    query: str


@tool
def get_quote(caller: None, given: Quote) -> Outcome:
    """Quote a room, in cents."""
    return Outcome(c.get_quote(given.room, given.tier, given.hours))


@tool
def search_docs(caller: None, given: Query) -> Outcome:
    """Search the policies."""
    return Outcome({"text": c.search_docs(given.query)})


TOOLS = {"booking": (get_quote,), "policy": (search_docs,), "pricing": (get_quote,)}
TEAM = Team(
    supervisor=Agent("supervisor", "", "split"),
    specialists=[Agent(name, name, name, tools) for name, tools in TOOLS.items()],
    context=Quote,
)
THREADS = Threads(name="agent", size=settings.RESERVO_TURNS_AT_ONCE)
RENAMED = {
    "Split": ("split_into_subtasks", {}),
    "transfer_to_policy": ("handoff_to_specialist", {"receiver": "policy"}),
}
model = ScriptedModel({})


def step(turn: str | list) -> object:
    if isinstance(turn, str):
        return turn
    return [call(RENAMED.get(name, (name, {}))[0], **given, **RENAMED.get(name, (name, {}))[1]) for name, given in turn]


def load(script: dict) -> None:
    global model
    # The peers start their handoff at the booking agent. Reservo always asks its supervisor first.
    first = {"supervisor": [call("route_to_agent", agent="booking", task=c.REQUEST)]}
    model = ScriptedModel(first | {name: [step(turn) for turn in turns] for name, turns in script.items()})


def answer(*, stored: bool) -> list[str]:
    report = supervise(c.REQUEST, Session(TEAM, model, None, THREADS.submit, before_waiting=release_connection))
    evidence = Evidence.of([result for run in report.runs for result in run.results])
    for run in report.all_runs:
        screen(run, evidence=evidence, message=c.REQUEST)
    if stored:
        store_report(report, model=model.name)
    return [run.text for run in report.runs]


if __name__ == "__main__":
    results = {}
    for suffix in ("", "_sqlite"):
        results["fanout" + suffix] = c.measure("fanout", load, lambda s=suffix: answer(stored=bool(s)))
        results["handoff" + suffix] = c.measure("handoff", load, lambda s=suffix: answer(stored=bool(s))[-1])
    c.report("reservo", [], **results)
