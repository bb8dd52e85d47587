"""Stage four: label a clause with what it asks."""

from collections.abc import Callable
from dataclasses import dataclass

from reservo_site.concierge.builtin.learning.classifier import SURE, Classifier
from reservo_site.concierge.builtin.learning.shipped import TOPIC
from reservo_site.concierge.builtin.phrase import Phrase

ROOM_REQUESTS = ("quote", "rooms", "availability", "book", "move", "cancel")
REQUESTS = (*ROOM_REQUESTS, "bookings", "statement", "person", "policy")
SMALL_TALK = ("greeting", "thanks", "help")

MOST_ENCODED = 8  # Clauses of one message, so that the longest allowed is still answered within a second.


@dataclass(frozen=True)
class Clause:
    phrase: Phrase
    label: str
    confidence: float
    topic: str = ""  # Which kind of policy question, when the label is "policy".
    runner_up: str = ""
    runner_up_confidence: float = 0


Labeller = Callable[[Phrase], Clause]


def is_about_our_rooms(phrase: Phrase) -> bool:
    ours = ("room", "room_word", "plan", "equipment", "head_count", "length", "range", "start", "end")
    return bool(phrase.tagged(*ours)) or phrase.says("ours")


class Labelling:
    """Labels the clauses of one message, within one message's share of the encoder."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier, self._encoded = classifier, 0

    def quickly(self, phrase: Phrase) -> Clause:
        return self._label(phrase, use_encoder=False)

    def clarity(self, phrase: Phrase) -> float:
        clause = self.quickly(phrase)
        # A policy question that names a room or a time is more often a story around another request.
        is_suspect = clause.label == "policy" and phrase.entities and not phrase.is_asked and not phrase.says("if")
        # A few words cut from anything can read like a request: "how much money would".
        is_anchored = is_about_our_rooms(phrase) or any(phrase.opens_with(f"do_{verb}") for verb in ("move", "cancel"))
        is_suspect = is_suspect or (clause.label in ROOM_REQUESTS and not is_anchored)
        return clause.confidence if clause.label in REQUESTS and not is_suspect else 0

    def carefully(self, phrase: Phrase) -> Clause:
        clause = self.quickly(phrase)
        if clause.confidence >= SURE or self._encoded >= MOST_ENCODED:
            return clause
        self._encoded += 1
        return self._label(phrase, use_encoder=True)

    def _label(self, phrase: Phrase, *, use_encoder: bool) -> Clause:
        if not phrase.words_beyond("day_after", "day_before", "filler", "glue"):
            if (
                phrase.says("day_after", "day_before")
                or phrase.entities
                or phrase.tagged("number", "ordinal", "decimal", "morning", "afternoon", "evening")
            ):
                return Clause(phrase, "details", 1)
            use_encoder = False
        found = self._classifier.probabilities(phrase, use_encoder=use_encoder)
        topics = {label.removeprefix(TOPIC): found.pop(label) for label in [*found] if label.startswith(TOPIC)}
        topic = max(topics, key=topics.__getitem__)
        # Many topics that each seem a little likely do not add up to a question about the rules.
        found["policy"] = (sum(topics.values()) + topics[topic]) / 2
        if not phrase.words_beyond("filler", "glue"):
            found = {label: found[label] for label in (*SMALL_TALK, "chatter", "details", "tag")}
        first, second = sorted(found, key=found.__getitem__, reverse=True)[:2]
        return Clause(phrase, first, found[first], topic, second, found[second])
