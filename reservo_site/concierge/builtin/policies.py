"""Finds the policy that answers a question. Nothing is trained for it, so staff's changes apply at once.

Three things speak for a policy: it is about the shipped topic that the question is on, it has the question's rarer
words, and the encoder finds one of its sentences alike. An example question that staff gave always wins.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from rapidfuzz import fuzz

from reservo_site.bookings.models import Policy
from reservo_site.common import formats
from reservo_site.common.reading import read_once
from reservo_site.concierge.builtin.examples import LANGUAGES
from reservo_site.concierge.builtin.language import detect_language
from reservo_site.concierge.builtin.learning.linear import Vectors
from reservo_site.concierge.builtin.learning.shipped import Shipped, encoder_text
from reservo_site.concierge.builtin.learning.training import example_phrase
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.segmenting import ANSWER, PROPOSE, SURE
from reservo_site.concierge.builtin.vocabulary import stem_counts, stems_in, words_in

# Of each piece of `Library._evidence`: a logistic regression on 130 questions about 26 invented policies.
WEIGHTS = np.array([5.8, 4.3, 3.3, 6.8, 1.7, -5.4])
WEIGHTS_WITHOUT_ENCODER = np.array([7.2, 11.2, 0.0, 0.0, 1.8, -5.8])
LIKE_AN_EXAMPLE = 92  # Percent.
MOST_SENTENCES = 12


@dataclass(frozen=True, eq=False)
class Profile:
    topics: Counter[str]
    stems: dict[str, float]  # How much each speaks for the policy.
    vectors: Vectors | None


@lru_cache(maxsize=512)
def _profile(headings: tuple[str, ...], texts: tuple[str, ...], learnt: Shipped) -> Profile:
    sentences = [one for text in texts for one in re.split(r"[.;\n]", re.sub(r"\{\w+\}", "", text))[:MOST_SENTENCES]]
    weights = {text: 1.0 for text in sentences if words_in(text)} | {text: 2.0 for text in headings if words_in(text)}
    phrases = {text: example_phrase(text, detect_language(text) or LANGUAGES[0]) for text in weights}
    topics: Counter[str] = Counter()
    for text, phrase in phrases.items():
        for topic, chance in _topics_of(phrase, learnt).items():
            topics[topic] += weights[text] * chance * (chance > ANSWER)  # type: ignore[assignment]
    stems = {stem: weight / 2 for text, weight in weights.items() for stem in stems_in(text)}
    encode = learnt.encoder.encode_one if learnt.encoder and phrases else None
    return Profile(topics, stems, np.array([encode(encoder_text(p)) for p in phrases.values()]) if encode else None)


def _topics_of(phrase: Phrase, learnt: Shipped) -> dict[str, float]:
    """Given that it is about the rules or about nothing of ours."""
    found = learnt.labels_of(phrase, use_encoder=True)
    topics = {label: chance for label, chance in found.items() if label.startswith("policy:")}
    total = sum(topics.values()) + found["offtopic"]
    return {label: chance / total for label, chance in topics.items()}


@read_once
def _all_policies() -> list[Policy]:
    return list(Policy.objects.all())


@dataclass(frozen=True)
class Library:
    """The space's policies, as they stand for one message."""

    learnt: Shipped

    @cached_property
    def _policies(self) -> list[Policy]:
        return _all_policies()

    @cached_property
    def profiles(self) -> dict[Policy, Profile]:
        def in_each_language(policy: Policy, field: str) -> tuple[str, ...]:
            return tuple(getattr(policy, f"{field}_{language}", "") for language in LANGUAGES)

        return {
            policy: _profile(
                (*in_each_language(policy, "title"), *policy.example_list),
                in_each_language(policy, "text"),
                self.learnt,
            )
            for policy in self._policies
        }

    def prepare(self) -> None:
        """So that no member waits while the policies are first read."""
        self.profiles  # noqa: B018

    def taught(self, question: str) -> Policy | None:
        asked = " ".join(words_in(question))
        likeness = {
            policy: max((fuzz.ratio(asked, " ".join(words_in(one))) for one in policy.example_list), default=0)
            for policy in self._policies
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        return best if best and asked and likeness[best] >= LIKE_AN_EXAMPLE else None

    def find(self, question: str) -> Policy | None:
        phrase = example_phrase(question[:400], detect_language(question) or formats.language())
        policy, chance = self.best_for(phrase, use_encoder=False)
        if chance < SURE:
            policy, chance = self.best_for(phrase)
        return policy if chance >= ANSWER else None

    def covers(self, phrase: Phrase) -> bool:
        """Said of words that the classifier did not take for a question on the rules."""
        return self.best_for(phrase)[1] >= (ANSWER if phrase.is_asked else PROPOSE if phrase.says("question") else SURE)

    def best_for(self, phrase: Phrase, *, use_encoder: bool = True) -> tuple[Policy | None, float]:
        if taught := self.taught(phrase.typed):
            return taught, 1
        learnt = self.learnt if use_encoder else replace(self.learnt, encoder=None)
        weights = WEIGHTS if learnt.encoder else WEIGHTS_WITHOUT_ENCODER
        scores = {policy: float(row @ weights) for policy, row in self._evidence(phrase, learnt).items()}
        best = max(scores, key=scores.__getitem__, default=None)
        return best, 1 / (1 + math.exp(-scores[best])) if best else 0

    def _evidence(self, phrase: Phrase, learnt: Shipped) -> dict[Policy, Vectors]:
        topics, encoder = _topics_of(phrase, learnt), learnt.encoder
        vector = encoder.encode_one(encoder_text(phrase)) if encoder else None
        rarity = {stem: 1 / math.log(math.e + stem_counts()[stem]) ** 2 for stem in stems_in(phrase.typed)}
        strongest = {topic: max((one.topics[topic] for one in self.profiles.values()), default=0) for topic in topics}
        alike = {
            policy: 0 if vector is None or profile.vectors is None else (profile.vectors @ vector).max()
            for policy, profile in self.profiles.items()
        }
        evidence = {}
        for policy, profile in self.profiles.items():
            topic = sum(chance * profile.topics[label] / max(strongest[label], 1) for label, chance in topics.items())
            words = sum(weight * profile.stems.get(stem, 0) for stem, weight in rarity.items()) ** 0.5
            lead = alike[policy] - max((value for other, value in alike.items() if other != policy), default=0)
            is_a_rule = sum(topics.values()) ** 0.5
            evidence[policy] = np.array([topic, min(words, 1), alike[policy], lead, is_a_rule, 1], np.float32)
        return evidence
