"""Runs the stages in order, for one message."""

from functools import cached_property

from reservo_site.bookings.models import Policy, Space
from reservo_site.bookings.schedule import Schedule
from reservo_site.common import formats
from reservo_site.concierge.builtin.asks import Ask, Reading, group_clauses
from reservo_site.concierge.builtin.assent import read_assent
from reservo_site.concierge.builtin.catalog import Catalog
from reservo_site.concierge.builtin.clauses import split_clauses
from reservo_site.concierge.builtin.doubts import reconsider
from reservo_site.concierge.builtin.entities import find_entities
from reservo_site.concierge.builtin.labelling import REQUESTS, Clause, Labelling
from reservo_site.concierge.builtin.learning.shipped import shipped
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.planner import Plan, plan_message
from reservo_site.concierge.builtin.policy_search import find_policy
from reservo_site.concierge.builtin.requests.context import Context
from reservo_site.concierge.builtin.requests.when import Timekeeper
from reservo_site.concierge.builtin.vocabulary import vocabulary
from reservo_site.concierge.dialogue.settling import Assent
from reservo_site.concierge.dialogue.state import details_of, state_after
from reservo_site.concierge.situation import Situation

MOST_POLICY_CHECKS = 6
QUESTIONS = set(REQUESTS) - {"book", "move", "cancel"}


class Reader:
    def __init__(self, text: str, situation: Situation) -> None:
        self._text, self._situation = text, situation
        self._policy_checks = 0

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog.load()

    @cached_property
    def message(self) -> Phrase:
        language, today = formats.language(), formats.local(self._situation.now).date()
        tokens = find_entities(
            self._text, language=language, catalog=self.catalog, today=today, days_ahead=Space.load().days_ahead
        )
        return Phrase(tuple(tokens), language, self._text)

    @cached_property
    def clauses(self) -> list[Clause]:
        return split_clauses(self._past_the_yes(), Labelling(shipped().classifier))

    @cached_property
    def reading(self) -> Reading:
        return group_clauses(reconsider(self.clauses, self._is_covered))

    @cached_property
    def plan(self) -> Plan:
        situation = self._situation
        timekeeper = Timekeeper(situation.now, Schedule.load())
        context = Context(situation, self.catalog, timekeeper, self.reading, state_after(situation.recent))
        return plan_message(self.message, context)

    def assent(self) -> Assent:
        assent = read_assent(self.message, [details_of(proposal) for proposal in self._situation.asked_about])
        return Assent.NEITHER if assent is Assent.NO and any(map(_asks_for_more, self.reading.asks)) else assent

    def _past_the_yes(self) -> Phrase:
        """In "sí, pero a las once" the request starts after the yes."""
        message = self.message
        if not self._situation.recent:
            return message
        agreeing = vocabulary(message.language).yes
        for size in range(min(4, len(message) - 1), 0, -1):
            opening, rest = message[:size], message[size:]
            is_set_off = rest.tokens[0].any("pause", "stop") or rest.opens_with("connector")
            if is_set_off and not agreeing.sub("", opening.text).strip(" ,"):
                return rest if rest.words_beyond() or rest.entities else message
        return message

    def _is_covered(self, phrase: Phrase, confidence: float) -> bool:
        self._policy_checks += 1
        policies = list(Policy.objects.all()) if self._policy_checks <= MOST_POLICY_CHECKS else []
        return find_policy(phrase, policies, least=confidence) is not None


def _asks_for_more(ask: Ask) -> bool:
    """What follows the no in "no, is there wifi?" or "no, book the cheapest"."""
    if ask.label == "book":
        return ask.phrase.says("cheapest", "largest")
    return ask.label in QUESTIONS and ask.phrase.is_asked
