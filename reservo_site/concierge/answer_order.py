"""Puts a turn's results in the order of the member's message, whatever order the agents ran in."""

from dataclasses import dataclass
from itertools import groupby, pairwise

from rapidfuzz.fuzz import partial_ratio_alignment

from agents.records import Report, Run
from reservo_site.concierge.capability import facts_in, facts_of
from reservo_site.concierge.facts import Fact
from reservo_site.concierge.screening import written_by_code

OPENINGS = (60, 25)  # Characters of a task to look for. A model may go on in words of its own.
LIKE_THE_MESSAGE = 85  # Percent.


@dataclass(frozen=True)
class Piece:
    """What one run has to say at one point of the answer."""

    run: Run
    facts: list[Fact]
    sender: Run | None = None  # That handed off to it.


def in_order(report: Report) -> list[Piece]:
    """Each stands where its task's words do. One that a model has reworded follows the one that it was given after."""
    supervisor, waiting = report.supervisor, list(report.branches)
    placed: list[tuple[int, Piece]] = []

    def place(piece: Piece, words: str, *, not_before: int = 0) -> int:
        tries = (
            partial_ratio_alignment(words[:size], supervisor.task, score_cutoff=LIKE_THE_MESSAGE) for size in OPENINGS
        )
        offset = next((one.dest_start for one in tries if one and words), placed[-1][0] if placed else 0)
        placed.append((max(offset, not_before), piece))
        return placed[-1][0]

    for call, result in supervisor.accepted_calls:
        if facts := facts_in([result.content]):
            place(Piece(supervisor, facts), call.input.get("part") or "")
        for part in call.input.get("subtasks") or [call.input]:
            for branch in [one for one in waiting if one.subtasks[0].task == part.get("task")]:
                waiting.remove(branch)
                offset = 0
                for before, run in pairwise([supervisor, *branch.runs]):
                    piece = Piece(run, facts_of(run), before if before.handoff else None)
                    offset = place(piece, run.task, not_before=offset)
    pieces = [piece for _, piece in sorted(placed, key=lambda one: one[0])]
    joined = [[*alike] for _, alike in groupby(pieces, _subject)]
    return [Piece(own[0].run, [fact for one in own for fact in one.facts], own[0].sender) for own in joined]


def _subject(piece: Piece) -> object:
    """Prices that the engine gives one after another are one comparison."""
    only_quotes = {fact.kind for fact in piece.facts} == {"quote"} and not piece.run.handoff
    return "prices" if only_quotes and written_by_code(piece.run) else id(piece.run)
