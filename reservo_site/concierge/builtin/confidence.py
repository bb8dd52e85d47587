"""Weighs the network's doubts by what they would mean, and withholds what it is not sure enough of."""

from collections.abc import Callable
from math import prod
from typing import NamedTuple

from reservo_site.concierge.builtin.meaning.commands import Meaning, meaning_of
from reservo_site.concierge.builtin.meaning.stays import Said
from reservo_site.concierge.builtin.network.tagging import Tagging
from reservo_site.concierge.builtin.tags import Clause
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.commands import CannotHandle, Clarify, Command, Request, Start
from reservo_site.concierge.dialogue.settling import Assent
from reservo_site.concierge.dialogue.state import State

# The least confidence that each takes, set on the held-out writers. A yes and a check-in write, so theirs are strict.
TO_ANSWER, TO_PROPOSE, TO_CONFIRM, TO_CHECK_IN = 0.5, 0.5, 0.85, 0.98


class Reading(NamedTuple):
    chance: float
    meaning: Meaning


def sure_meaning(tagging: Tagging, state: State, said: Said) -> Meaning:
    """A doubt about a tag counts only against what it would change."""
    best = meaning_of(tagging.clauses, state, said)

    def reading(chance: float, clauses: list[Clause]) -> Reading:
        return Reading(chance, best if clauses == tagging.clauses else meaning_of(clauses, state, said))

    doubts = [
        [reading(chance, doubt.answered(tagging.clauses, answer)) for answer, chance in doubt.chances.items()]
        for doubt in tagging.doubts
    ]
    is_unsure = best.assent is Assent.YES and _confidence(doubts, lambda other: other.assent is Assent.YES) < TO_CONFIRM
    commands = [_if_sure(command, doubts) for command in best.commands]
    return Meaning(commands, Assent.YES_AND if is_unsure else best.assent, best.talk)


def _confidence(doubts: list[list[Reading]], holds: Callable[[Meaning], bool]) -> float:
    return prod(sum(r.chance for r in found if holds(r.meaning)) / sum(r.chance for r in found) for found in doubts)


def _if_sure(command: Command, doubts: list[list[Reading]]) -> Command:
    if not isinstance(command, Request):
        return command
    proposes = registry()[command.action].proposes

    def holds(other: Meaning) -> bool:
        """An answer shows what it is about and changes nothing, so only its kind has to be sure."""
        kinds = [one.action for one in other.commands if isinstance(one, Request)]
        return command in other.commands if proposes else command.action in kinds

    needed = TO_CHECK_IN if command.action == "check_in" else TO_PROPOSE if proposes else TO_ANSWER
    if _confidence(doubts, holds) >= needed:
        return command
    if command.action == "check_in":
        return Start(action="booking", words=command.words)
    against = [one for found in doubts for one in found if not holds(one.meaning)]
    match max(against, key=lambda one: one.chance).meaning.commands:
        case [Request() as rival] if rival.action != command.action and all(
            registry()[one.action].offer for one in (command, rival)
        ):
            return Clarify((command, rival))
    return CannotHandle(command.words, command.action)
