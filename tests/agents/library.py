"""A team for a library desk, since `agents` must work with no rooms in sight."""

from concurrent.futures import ThreadPoolExecutor

from agents.interface import Agent
from agents.scripted import ScriptedModel, call
from agents.session import Limits, Session
from agents.supervisor import supervise
from agents.team import Team
from agents.tools import Arguments, Outcome, tool

THREADS = ThreadPoolExecutor(16)


class Book(Arguments):
    title: str


class Context(Arguments):
    title: str | None = None
    fine_cents: int | None = None


@tool
def find_book(calls_made: list, given: Book) -> Outcome:
    """Say where a book is."""
    calls_made.append(given.title)
    return Outcome({"shelf": len(given.title)})


@tool
def get_fine(calls_made: list, given: Book) -> Outcome:
    """The fine for returning a book late."""
    calls_made.append(given.title)
    return Outcome({"fine_cents": 150})


TEAM = Team(
    supervisor=Agent("supervisor", "", "Give out the work."),
    specialists=[
        Agent("shelves", "Finds books.", "Find.", (find_book,)),
        Agent("fines", "Knows fines.", "Fine.", (get_fine,)),
        Agent("events", "Knows events.", "Tell."),
        Agent("archive", "Knows the past.", "Recall."),
    ],
    context=Context,
)


def route(agent, task="Do it."):
    return [call("route_to_agent", agent=agent, task=task)]


def split(*parts, tool="split_into_subtasks"):
    return [call(tool, subtasks=[{"agent": agent, "task": task} for agent, task in parts])]


def hand_off(receiver, task="Take over.", **context):
    return call("handoff_to_specialist", receiver=receiver, reason="Not mine.", task=task, context=context)


class Desk:
    def __init__(self, scripts, *, is_remote=True, **limits):
        self.model, self.calls_made = ScriptedModel(scripts, is_remote=is_remote), []
        self.session = Session(TEAM, self.model, self.calls_made, THREADS.submit, limits=Limits(**limits))

    def ask(self, request="The reader's own words.", *, leaves_steps=False, **more):
        report = supervise(request, self.session, **more)
        assert leaves_steps or not self.model.unused
        return report

    def seen_by(self, agent):
        return repr(
            [(request.briefing, request.messages) for request in self.model.requests if request.agent.name == agent]
        )
