"""Weighs the network's doubts by what they would mean, and withholds what it is not sure enough of."""

from collections.abc import Callable
from math import prod
from typing import NamedTuple

from reservo_site.concierge.builtin.meaning.commands import Meaning, meaning_of
from reservo_site.concierge.builtin.meaning.stays import Said
from reservo_site.concierge.builtin.network.tagging import Doubt, Tagging
from reservo_site.concierge.builtin.tags import TALK, Clause
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.commands import CannotHandle, Clarify, Command, Request, Start
from reservo_site.concierge.dialogue.settling import Assent
from reservo_site.concierge.dialogue.state import State

# The least confidence that each takes. A yes and a check-in write, so theirs is strict.
TO_ANSWER, TO_PROPOSE, TO_WRITE = 0.1, 0.5, 0.9
# The network tags each word by itself. These are the odds of a whole reading in which values fit nothing, and of one
# with a further request that has no values. All are set on the held-out writers.
OF_A_MISFIT, OF_A_BARE_REQUEST = 0.3, 0.5


class Reading(NamedTuple):
    weight: float
    clauses: list[Clause]
    meaning: Meaning


def sure_meaning(tagging: Tagging, state: State, said: Said) -> Meaning:
    """A doubt about a tag counts only against what it would change."""
    best, doubts = likeliest(tagging, state, said)
    commands = [_if_sure(command, doubts) for command in best.commands]
    is_unsure = best.assent is Assent.YES and confidence(doubts, lambda other: other.assent is Assent.YES) < TO_WRITE
    return Meaning(commands, Assent.YES_AND if is_unsure else best.assent, best.talk)


def likeliest(tagging: Tagging, state: State, said: Said) -> tuple[Meaning, list[list[Reading]]]:
    """With the readings that each doubt leaves beside it. Tags that mean the same count together."""
    best = Reading(1, tagging.clauses, meaning_of(tagging.clauses, state, said))

    def readings(doubt: Doubt) -> list[Reading]:
        found = []
        for answer, chance in doubt.chances.items():
            clauses = doubt.answered(best.clauses, answer)
            meaning = best.meaning if clauses == best.clauses else meaning_of(clauses, state, said)
            found.append(Reading(chance * _odds_of(clauses, meaning), clauses, meaning))
        return found

    first, doubts = best, []
    for doubt in tagging.doubts:
        doubts.append(found := readings(doubt))
        best = max(found, key=lambda one: sum(other.weight for other in found if other.meaning == one.meaning))
    return best.meaning, doubts if best.clauses == first.clauses else [readings(doubt) for doubt in tagging.doubts]


def confidence(doubts: list[list[Reading]], holds: Callable[[Meaning], bool]) -> float:
    return prod(sum(r.weight for r in found if holds(r.meaning)) / sum(r.weight for r in found) for found in doubts)


def _odds_of(clauses: list[Clause], meaning: Meaning) -> float:
    is_barred = any(one.kind == "if" or any(token.role == "bar" for token in one.tokens) for one in clauses)
    has_a_misfit = not is_barred and any(isinstance(one, CannotHandle) and one.nearest for one in meaning.commands)
    asks = [one for one in clauses if one.kind not in (*TALK, "detail", "if", "retract")]
    bare = [one for one in asks if not any(token.role for token in one.tokens)]
    return float(OF_A_MISFIT**has_a_misfit * OF_A_BARE_REQUEST ** min(len(bare), max(len(asks) - 1, 0)))


def _if_sure(command: Command, doubts: list[list[Reading]]) -> Command:
    if not isinstance(command, Request):
        return command
    proposes = registry()[command.action].proposes
    needed = TO_WRITE if command.action == "check_in" else TO_PROPOSE if proposes else TO_ANSWER
    if confidence(doubts, lambda other: command in other.commands) >= needed:
        return command
    if command.action == "check_in":
        return Start(action="booking", words=command.words)
    against = [one for found in doubts for one in found if command not in one.meaning.commands]
    match max(against, key=lambda one: one.weight).meaning.commands:
        case [Request() as rival] if rival.action != command.action and all(
            registry()[one.action].offer for one in (command, rival)
        ):
            return Clarify((command, rival))
    return CannotHandle(command.words, command.action)
