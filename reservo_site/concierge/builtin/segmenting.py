"""Cuts a message into clauses and labels each. Of the likely cuts, it takes those whose clauses read most clearly."""

import math
from dataclasses import dataclass
from functools import cache

from reservo_site.concierge.builtin.learning.features import VERBS, cut_features
from reservo_site.concierge.builtin.learning.linear import Vectors
from reservo_site.concierge.builtin.learning.shipped import Shipped
from reservo_site.concierge.builtin.phrase import PART_TAGS, Phrase, runs_on
from reservo_site.concierge.capability import registry

# The engine's two thresholds: how likely a reading must be to be answered, and each of its words to be harmless
# for it to be proposed.
ANSWER, PROPOSE = 0.4, 0.6
SURE = 0.9  # Above this, no second opinion is asked for.
TALK = ("chatter", "tag", "thanks", "greeting")
# Fitted on held-out messages: how much the clauses' labels and their words' roles count, beside the odds of a cut.
CLARITY, AGREEMENT, UNLIKELY_CUT = 2.0, 0.5, -4.5
# Added to those odds. A wrong cut with no mark may part an order from its "don't", and a missed one merges two orders.
BARE_CUT, MARKED_CUT, CLEAR_CUT = -1.5, 1.0, 3.0
LEAST_CLARITY = 0.25  # So that a clause about something unheard of is not swallowed by its neighbour.
# These bound the work, so that the longest message allowed is still answered within a second.
MOST_CUTS, MOST_SKIPPED, MOST_ENCODED = 80, 4, 8


@dataclass(frozen=True)
class Clause:
    phrase: Phrase
    chances: dict[str, float]  # By label, likeliest first.
    topic: str = ""  # Of a question about the rules.

    @property
    def label(self) -> str:
        return next(iter(self.chances))

    @property
    def confidence(self) -> float:
        return self.chances[self.label]

    @property
    def is_unsure(self) -> bool:
        return bool(self.phrase.own_words) and max(self.confidence, self.chance_of(*TALK)) < SURE

    def chance_of(self, *labels: str) -> float:
        return sum(self.chances.get(label, 0) for label in labels)

    def taken_as(self, label: str) -> "Clause":
        return Clause(self.phrase, {label: self.chance_of(label)} | self.chances, self.topic)


def label_clause(phrase: Phrase, learnt: Shipped, roles: Vectors | None = None, *, use_encoder: bool = False) -> Clause:
    values = phrase.where(lambda token: "filler" not in token.cues).tagged("number", "ordinal", "decimal", *PART_TAGS)
    is_unfinished = phrase.says("if", "last_stay", "like", "waitlist", "price") or (
        phrase.opens_with("reason") and not phrase.says("correction")
    )
    if (phrase.entities or values) and not (phrase.own_words or is_unfinished):
        return Clause(phrase, {"details": 1})
    found = learnt.labels_of(phrase, roles, use_encoder=use_encoder)
    topics = {label.partition(":")[2]: found.pop(label) for label in [*found] if label.startswith("policy:")}
    topic = max(topics, key=topics.__getitem__)
    # Many topics that each seem a little likely do not add up to a question about the rules.
    found["policy"] = (sum(topics.values()) + topics[topic]) / 2
    return Clause(phrase, dict(sorted(found.items(), key=lambda pair: -pair[1])), topic)


def split_clauses(message: Phrase, learnt: Shipped) -> list[Clause]:
    if not message:
        return []
    odds, roles = _likely_cuts(message, learnt), learnt.roles_in(message)
    places = [0, *sorted(odds), len(message)]

    @cache
    def clause(start: int, end: int, *, use_encoder: bool = False) -> Clause:
        context = roles[start:end] if end - start < len(message) else None
        return label_clause(message[start:end], learnt, context, use_encoder=use_encoder)

    def worth(start: int, end: int) -> float:
        """A clause reads clearly with anything on its end, so its words must also agree on their role."""
        clarity, agreement = max(clause(start, end).confidence, LEAST_CLARITY), roles[start:end].sum(axis=0).max()
        return odds.get(start, 0) + CLARITY * math.log(clarity) + AGREEMENT * float(agreement)

    @cache
    def best_up_to(last: int) -> tuple[float, list[tuple[int, int]]]:
        options = [
            (best_up_to(first)[0] + worth(*span), [*best_up_to(first)[1], span])
            for first in range(max(0, last - 1 - MOST_SKIPPED), last)
            for span in [(places[first], places[last])]
        ]
        return max(options, default=(0, []))

    spans = best_up_to(len(places) - 1)[1]
    unsure = [span for span in spans if clause(*span).is_unsure][:MOST_ENCODED]
    clauses = [clause(*span, use_encoder=True) if span in unsure else clause(*span) for span in spans]
    if len(clauses) == 1 or any(c.label in (*registry(), "details") and c.confidence > PROPOSE for c in clauses):
        return clauses
    whole = clause(0, len(message), use_encoder=True)  # "Finance wants my statement. Could you pull it up?"
    is_a_question = whole.label in registry() and not registry()[whole.label].proposes and whole.confidence > ANSWER
    return [whole] if is_a_question else clauses


def _readiness(message: Phrase, index: int) -> float:
    before, after = message[index - 1 : index], message[index : index + 2]
    opens_a_line = "\n" in message.message[message.at(max(0, index - 2)).start : after.at(0).start]
    if opens_a_line or (after.opens_with("also", "contrast") and after[1:].says(*VERBS, "question")):
        return CLEAR_CUT
    return BARE_CUT if runs_on(before, after) else MARKED_CUT


def _is_hyphenated(message: Phrase, index: int) -> bool:
    first, dash, second = (message.at(index + offset) for offset in (-2, -1, 0))
    return dash.text == "-" and first.end == dash.start and dash.end == second.start


def _likely_cuts(message: Phrase, learnt: Shipped) -> dict[int, float]:
    """With the logarithm of their odds. The place before a verb is always worth a look."""
    odds = {
        index: float(learnt.cuts.scores(cut_features(message.tokens, index))[0]) + _readiness(message, index)
        for index in range(1, len(message))
        if message.tokens[index].may_open_a_clause and not _is_hyphenated(message, index)
    }
    verbs = [index for index in odds if message.at(index).cues & VERBS and not message.at(index - 1).cues & VERBS]
    likely = (index for index in odds if odds[index] > UNLIKELY_CUT or index in verbs)
    return {index: odds[index] for index in sorted(likely, key=lambda index: -odds[index])[:MOST_CUTS]}
