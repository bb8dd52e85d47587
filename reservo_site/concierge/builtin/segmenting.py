"""Cuts a message into clauses and labels each. Of the likely cuts, it takes those whose clauses read most clearly."""

import math
from dataclasses import dataclass
from functools import cache

from reservo_site.concierge.builtin.learning.features import VERBS, cut_features
from reservo_site.concierge.builtin.learning.shipped import Shipped
from reservo_site.concierge.builtin.phrase import PART_TAGS, Phrase
from reservo_site.concierge.capability import registry

# The engine's two thresholds: how likely a reading must be to be answered, and each of its words to be harmless
# for it to be proposed.
ANSWER, PROPOSE = 0.4, 0.6
SURE = 0.9  # Above this, no second opinion is asked for.
TALK = ("keep", "chatter", "thanks", "greeting")
UNLIKELY_CUT = 0.02
CLARITY = 2.0  # How much the clauses' labels count, beside the cuts.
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

    def chance_of(self, *labels: str) -> float:
        return sum(self.chances.get(label, 0) for label in labels)

    def taken_as(self, label: str) -> "Clause":
        return Clause(self.phrase, {label: self.chance_of(label)} | self.chances, self.topic)


def label_clause(phrase: Phrase, learnt: Shipped, *, use_encoder: bool = False) -> Clause:
    values = phrase.where(lambda token: "filler" not in token.cues).tagged("number", "ordinal", "decimal", *PART_TAGS)
    is_unfinished = phrase.says("if", "last_stay", "like", "waitlist") or (
        phrase.opens_with("reason") and not phrase.says("correction")
    )
    if (phrase.entities or values) and not (phrase.own_words or is_unfinished):
        return Clause(phrase, {"details": 1})
    found = learnt.labels_of(phrase, use_encoder=use_encoder)
    topics = {label.partition(":")[2]: found.pop(label) for label in [*found] if label.startswith("policy:")}
    topic = max(topics, key=topics.__getitem__)
    # Many topics that each seem a little likely do not add up to a question about the rules.
    found["policy"] = (sum(topics.values()) + topics[topic]) / 2
    return Clause(phrase, dict(sorted(found.items(), key=lambda pair: -pair[1])), topic)


def split_clauses(message: Phrase, learnt: Shipped) -> list[Clause]:
    odds = {
        index: float(learnt.cuts.scores(cut_features(message.tokens, index))[0])
        for index in range(1, len(message))
        if message.tokens[index].may_open_a_clause
    }
    verbs = [index for index in odds if message.at(index).cues & VERBS and not message.at(index - 1).cues & VERBS]
    likely = sorted(
        (index for index in odds if odds[index] > math.log(UNLIKELY_CUT) or index in verbs),
        key=lambda index: -odds[index],
    )
    places = [0, *sorted(likely[:MOST_CUTS]), len(message)]

    @cache
    def best_up_to(end: int) -> tuple[float, list[Clause]]:
        options = []
        for start in range(max(0, end - 1 - MOST_SKIPPED), end):
            score, before = best_up_to(start)
            clause = label_clause(message[places[start] : places[end]], learnt)
            options.append(
                (
                    score + odds.get(places[start], 0) + CLARITY * math.log(max(clause.confidence, LEAST_CLARITY)),
                    [*before, clause],
                )
            )
        return max(options, key=lambda option: option[0], default=(0, []))

    clauses = [part for clause in best_up_to(len(places) - 1)[1] for part in _taken_apart(clause, learnt)]
    unsure = [clause for clause in clauses if clause.confidence < SURE and clause.phrase.own_words][:MOST_ENCODED]
    clauses = [label_clause(c.phrase, learnt, use_encoder=True) if c in unsure else c for c in clauses]
    if len(clauses) == 1 or any(c.label in (*registry(), "details") and c.confidence > PROPOSE for c in clauses):
        return clauses
    whole = label_clause(message, learnt, use_encoder=True)  # "Finance wants my statement. Could you pull it up?"
    is_a_question = whole.label in registry() and not registry()[whole.label].proposes and whole.confidence > ANSWER
    return [whole] if is_a_question else clauses


def _taken_apart(clause: Clause, learnt: Shipped) -> list[Clause]:
    """A clause reads well with anything on its end. So it is cut at a comma or an "and" between two clear things."""
    phrase = clause.phrase
    places = [i for i in range(2, len(phrase) - 1) if "pause" in phrase.at(i - 1) or "and" in phrase.at(i)]
    for place in reversed(places[-MOST_SKIPPED:]):
        halves = [label_clause(half, learnt) for half in (phrase[:place], phrase[place:])]
        requests = [half for half in halves if half.label in registry() and half.confidence > (PROPOSE + SURE) / 2]
        talk = [
            half
            for half in halves
            if half.chance_of(*TALK) > PROPOSE and (clause.label in TALK or not half.phrase.entities)
        ]
        if requests and len(requests + talk) == 2 and halves[0].label != halves[1].label:
            return halves
    return [clause]
