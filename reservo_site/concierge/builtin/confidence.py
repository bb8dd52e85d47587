"""Weighs the network's doubts by what they would mean, and withholds what it is not sure enough of."""

from collections.abc import Callable
from dataclasses import replace
from math import prod
from typing import NamedTuple

from reservo_site.concierge.builtin.meaning.asks import LOOKING
from reservo_site.concierge.builtin.meaning.commands import Meaning, meaning_of
from reservo_site.concierge.builtin.meaning.stays import Said
from reservo_site.concierge.builtin.network.tagging import Doubt, Tagging
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.commands import CannotHandle, Clarify, Command, Request, Start
from reservo_site.concierge.dialogue.settling import Assent
from reservo_site.concierge.dialogue.state import State

# The least confidence that each takes, set on the held-out writers. A yes and a check-in write, so theirs are strict.
TO_ANSWER, TO_PROPOSE, TO_CONFIRM, TO_CHECK_IN = 0.4, 0.5, 0.85, 0.93
TO_DISMISS = 0.9  # As having nothing to do with the space.
TO_HEED = 0.9  # That an opening with no day, time or room in it asks anything of the space.
FOR_RECEPTION = {"policy", "reception"}  # They differ only in whether a policy comes with the offer.
TOLD_TO_RECEPTION = {*FOR_RECEPTION, "fault"}
ALIKE = (FOR_RECEPTION, {*LOOKING}, {"rooms", "quote"}, {"why", "rates"})
UNLIKELY = 0.2  # Members make sense, so a reading that leaves values with no use is so much less likely.
Effect = Callable[[list[Command]], object]  # What commands would change, once the bookings and the rules are known.


class Reading(NamedTuple):
    chance: float
    meaning: Meaning


def sure_meaning(tagging: Tagging, state: State, said: Said, effect: Effect = lambda commands: None) -> Meaning:
    """A doubt about a tag counts only against what it would change."""
    best = meaning_of(tagging.clauses, state, said)

    def reading(doubt: Doubt, answer: str, chance: float) -> Reading:
        if (clauses := doubt.answered(tagging.clauses, answer)) == tagging.clauses:
            return Reading(chance, best)
        meaning = meaning_of(clauses, state, said)
        is_senseless = answer not in ("bar", "if") and any(getattr(one, "nearest", None) for one in meaning.commands)
        return Reading(chance * (UNLIKELY if is_senseless and best.assent is not Assent.YES else 1), meaning)

    def acts_alike(other: Meaning) -> bool:
        return bool(changes := effect(best.commands)) and effect(other.commands) == changes

    doubts = [[reading(doubt, *answer) for answer in doubt.chances.items()] for doubt in tagging.doubts]
    is_unsure = best.assent is Assent.YES and _confidence(doubts, lambda other: other.assent is Assent.YES) < TO_CONFIRM
    commands = [_if_sure(command, doubts, acts_alike, effect) for command in best.commands]
    if not (state.words or any(token.role and token.kind for one in tagging.clauses for token in one.tokens)):
        commands = [heeded for command in commands for heeded in _if_meant(command, tagging, not commands[1:])]
    return Meaning(commands, Assent.YES_AND if is_unsure else best.assent, best.talk)


def _confidence(doubts: list[list[Reading]], holds: Callable[[Meaning], bool]) -> float:
    return prod(sum(r.chance for r in found if holds(r.meaning)) / sum(r.chance for r in found) for found in doubts)


def _if_sure(
    command: Command, doubts: list[list[Reading]], acts_alike: Callable[[Meaning], bool], effect: Effect
) -> Command:
    if isinstance(command, CannotHandle) and not command.nearest:
        is_sure = _confidence(doubts, lambda other: command.words not in _words_for_reception(other)) >= TO_DISMISS
        return replace(command, of_the_space=not is_sure)
    if not isinstance(command, Request):
        return command
    proposes = registry()[command.action].proposes

    def is_of_its_kind(other: Meaning) -> bool:
        kinds = {one.action for one in other.commands if isinstance(one, Request)}
        return command.action in kinds or any(command.action in alike and alike & kinds for alike in ALIKE)

    def holds(other: Meaning) -> bool:
        """An answer shows what it is about and changes nothing, so only its kind has to be sure."""
        return command in other.commands if proposes else is_of_its_kind(other)

    needed = TO_CHECK_IN if command.action == "check_in" else TO_PROPOSE if proposes else TO_ANSWER
    if _confidence(doubts, holds) >= needed:
        return command
    if command.action == "check_in":
        return Start(action="booking", words=command.words)
    if proposes and _confidence(doubts, lambda other: holds(other) or acts_alike(other)) >= needed:
        return command
    if proposes and effect([command]) == [] and _confidence(doubts, is_of_its_kind) >= TO_ANSWER:
        return command  # It only leads to a question.
    offered = {name for name, capability in registry().items() if capability.offer}
    against = [one for found in doubts for one in found if not holds(one.meaning)]
    match max(against, key=lambda one: one.chance).meaning.commands:
        case [Request() as rival] if rival.action != command.action and offered >= {command.action, rival.action}:
            return Clarify((command, rival))
    return CannotHandle(command.words, command.action if command.action in offered - FOR_RECEPTION else None, True)


def _if_meant(command: Command, tagging: Tagging, is_alone: bool) -> list[Command]:
    """With no value to go by, a change beside a question may be a mere remark, and any request may be off the topic."""
    if not isinstance(command, Start) or command.action in TOLD_TO_RECEPTION:
        return [command]
    its_clauses = {place for place, clause in enumerate(tagging.clauses) if clause.kind == command.action}
    kinds = [doubt.chances for doubt in tagging.doubts if doubt.about == "kind" and doubt.clause in its_clauses]
    if not is_alone and registry()[command.action].proposes and any(k.get("talk", 0) > 1 - TO_HEED for k in kinds):
        return []
    is_astray = any(chances.get("other", 0) > 1 - TO_HEED for chances in kinds)
    return [CannotHandle(command.words, of_the_space=True) if is_astray else command]


def _words_for_reception(meaning: Meaning) -> list[str]:
    return [one.words for one in meaning.commands if isinstance(one, Request) and one.action in TOLD_TO_RECEPTION]
