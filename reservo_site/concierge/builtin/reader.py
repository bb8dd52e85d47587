"""Reads one message: grammar, network, meaning. What the network is unsure of is withheld, never changed."""

from functools import cached_property
from math import prod

from reservo_site.bookings.models import Space
from reservo_site.common import formats
from reservo_site.common.text import listed
from reservo_site.concierge.builtin.catalog import Catalog
from reservo_site.concierge.builtin.grammar import read_tokens
from reservo_site.concierge.builtin.grammar.patterns import Calendar
from reservo_site.concierge.builtin.meaning.commands import Meaning, meaning_of
from reservo_site.concierge.builtin.meaning.stays import Said
from reservo_site.concierge.builtin.network.running import network
from reservo_site.concierge.builtin.network.tagging import Tagging, tag
from reservo_site.concierge.builtin.policies import taught_policy
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.builtin.vocabulary import LANGUAGES, vocabulary
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.commands import CannotHandle, Clarify, Command, Request, Start
from reservo_site.concierge.dialogue.machine import apply_commands
from reservo_site.concierge.dialogue.routing import Agenda
from reservo_site.concierge.dialogue.settling import Assent
from reservo_site.concierge.dialogue.state import State, state_after
from reservo_site.concierge.situation import Situation

# The least confidence that each takes. A yes and a check-in write, so theirs is strict.
TO_ANSWER, TO_PROPOSE, TO_WRITE = 0.1, 0.5, 0.9


class Reader:
    def __init__(self, text: str, situation: Situation) -> None:
        self._situation, self._state = situation, state_after(situation.recent)
        self._said = Said(text, formats.language(), formats.local(situation.now).date())

    @cached_property
    def meaning(self) -> Meaning:
        said = self._said
        calendar = Calendar(said.today, vocabulary(said.language).data["day_first"], Space.load().days_ahead)
        tokens = read_tokens(said.text, language=said.language, catalog=Catalog.load(), calendar=calendar)
        if taught_policy(said.text):
            return Meaning([Start(action="policy", words=said.text)])
        return read_meaning(tokens, self._state, said)

    @cached_property
    def agenda(self) -> Agenda:
        return apply_commands(self.meaning.commands, self._state, self._situation)


def read_meaning(tokens: list[Token], state: State, said: Said) -> Meaning:
    if plain := _plain_assent(tokens):
        return Meaning([], plain, plain.name.lower())
    return sure_meaning(tag(said.text, tokens, state.words, network()), state, said)


def sure_meaning(tagging: Tagging, state: State, said: Said) -> Meaning:
    """A doubt about a tag counts only against what it would change."""
    meaning = meaning_of(tagging.clauses, state, said)
    doubts = [(chance, meaning_of(clauses, state, said)) for chance, clauses in tagging.doubts]
    commands = [_if_sure(command, [d for d in doubts if command not in d[1].commands]) for command in meaning.commands]
    is_sure = prod(1 - chance for chance, other in doubts if other.assent is not meaning.assent) >= TO_WRITE
    return Meaning(
        commands, Assent.YES_AND if meaning.assent is Assent.YES and not is_sure else meaning.assent, meaning.talk
    )


def _if_sure(command: Command, against: list[tuple[float, Meaning]]) -> Command:
    if not isinstance(command, Request):
        return command
    proposes = registry()[command.action].proposes
    needed = TO_WRITE if command.action == "check_in" else TO_PROPOSE if proposes else TO_ANSWER
    if prod(1 - chance for chance, _ in against) >= needed:
        return command
    if command.action == "check_in":
        return Start(action="booking", words=command.words)
    match against[0][1].commands:
        case [Request() as rival] if rival.action != command.action and all(
            registry()[one.action].offer for one in (command, rival)
        ):
            return Clarify((command, rival))
    return CannotHandle(command.words, command.action)


def _plain_assent(tokens: list[Token]) -> Assent | None:
    """Members say yes in either language, whatever the rest is in."""
    words = " ".join(token.text for token in tokens if token.text not in (".", ","))
    for assent in (Assent.YES, Assent.NO):
        if any(words in listed(vocabulary(code).data["plain"][assent.name.lower()]) for code in LANGUAGES):
            return assent
    return None
