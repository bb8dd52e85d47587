"""Runs the stages in order, for one message."""

from functools import cached_property

from reservo_site.bookings.models import Space
from reservo_site.common import formats
from reservo_site.concierge.builtin.assent import read_assent
from reservo_site.concierge.builtin.catalog import Catalog
from reservo_site.concierge.builtin.entities import read_phrase
from reservo_site.concierge.builtin.grouping import OUTSIDE, Reading, group_clauses
from reservo_site.concierge.builtin.interpreting import Interpreter
from reservo_site.concierge.builtin.learning.shipped import shipped
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.policies import Library
from reservo_site.concierge.builtin.segmenting import Clause, split_clauses
from reservo_site.concierge.builtin.sentences import in_sentences
from reservo_site.concierge.builtin.weighing import weigh
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.commands import CannotHandle, Choose, Command, Start
from reservo_site.concierge.dialogue.machine import apply_commands
from reservo_site.concierge.dialogue.routing import Agenda
from reservo_site.concierge.dialogue.settling import Assent
from reservo_site.concierge.dialogue.state import details_of, state_after
from reservo_site.concierge.situation import Situation


class Reader:
    def __init__(self, text: str, situation: Situation) -> None:
        self._text, self._situation, self._today = text, situation, formats.local(situation.now).date()
        self._state, self._catalog = state_after(situation.recent), Catalog.load()

    @cached_property
    def _library(self) -> Library:
        return Library(shipped())

    @cached_property
    def message(self) -> Phrase:
        language, days_ahead = formats.language(), Space.load().days_ahead
        return read_phrase(
            self._text, language=language, catalog=self._catalog, today=self._today, days_ahead=days_ahead
        )

    @cached_property
    def clauses(self) -> list[Clause]:
        if self._library.taught(self._text):
            return [Clause(self.message, {"policy": 1})]
        clauses = weigh(split_clauses(self.message, shipped()), self._state, self._library)
        is_all_talk = len(clauses) > 1 and all(clause.label in ("chatter", "tag", *OUTSIDE) for clause in clauses)
        if is_all_talk and self._library.covers(self.message):  # "I have a dog. Anything I should know?"
            return [Clause(self.message, {"policy": 1})]
        return clauses

    @cached_property
    def reading(self) -> Reading:
        return group_clauses(in_sentences(self.clauses))

    @cached_property
    def commands(self) -> list[Command]:
        reading = self.reading
        known = (self._state, self._situation, self._catalog, shipped(), self._library, self._today)
        commands = Interpreter(reading, *known).commands()
        is_a_question = any(remark.is_asked for remark in reading.chatter)
        return commands or ([] if reading.small_talk and not is_a_question else [CannotHandle(self.message.typed)])

    @cached_property
    def agenda(self) -> Agenda:
        return apply_commands(self.commands, self._state, self._situation)

    def assent(self) -> Assent:
        assent = read_assent(self.message, [*map(details_of, self._situation.asked_about)])
        return Assent.NEITHER if assent is Assent.NO and self._asks_for_more() else assent

    def _asks_for_more(self) -> bool:
        """What follows the no in "no, is there wifi?", "no, the first one" or "no, book the cheapest"."""
        asks_a_question = any(ask.phrase.is_asked and ask.label in registry() for ask in self.reading.asks)
        return asks_a_question or any(
            isinstance(command, Choose)
            or (
                isinstance(command, Start)
                and (command.wants_the_cheapest or command.action in ("person", "fault", "wait"))
            )
            for command in self.commands
        )
