"""Finds the policy that answers a question, with a classifier trained on the space's own policies.

A policy's examples are its title, its text, staff's example questions, and the shipped questions on
each topic that it turns out to be about. The other shipped questions teach "no policy covers this".
"""

import re
import threading
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse

from reservo_site.bookings.models import Policy
from reservo_site.common import formats
from reservo_site.concierge.builtin.language import detect_language
from reservo_site.concierge.builtin.learning import cache as disk
from reservo_site.concierge.builtin.learning.classifier import Classifier, encoder_text, train
from reservo_site.concierge.builtin.learning.features import ngram_features
from reservo_site.concierge.builtin.learning.shipped import TOPIC, Shipped, example_phrase, shipped
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.vocabulary import LANGUAGES, vocabulary, words_in

NONE = ""
LEAST_CONFIDENCE = 0.3
TITLE, EXAMPLE, SENTENCE = 4.0, 4.0, 1.5  # How much each counts, beside 1 for a shipped question.
ADOPTION_CONFIDENCE = 0.6
MOST_REMEMBERED = 1024  # Titles or texts, which every question would otherwise split again.
Sentence = tuple[str, str, float]  # The policy's slug, the words, and their weight.

_training = threading.Lock()


def find_policy(
    question: str | Phrase, policies: Sequence[Policy], *, least: float = LEAST_CONFIDENCE
) -> Policy | None:
    if not policies:
        return None
    phrase = _phrase(question[:400]) if isinstance(question, str) else question
    asked = set(words_in(phrase.typed))
    named = [policy for policy in policies if asked & _own_words(_in_each_language(policy, "title"))]
    if len(named) == 1:
        return named[0]
    found = policy_classifier(policies).probabilities(phrase)
    best = max(policies, key=lambda policy: found.get(policy.slug, 0))
    return best if found.get(best.slug, 0) >= least else None


def policy_classifier(policies: Sequence[Policy], base: Shipped | None = None) -> Classifier:
    sentences = tuple(sentence for policy in policies for sentence in _sentences(policy))
    base = base or shipped()
    with _training:
        return _load(sentences, base)


def _in_each_language(policy: Policy, field: str) -> tuple[str, ...]:
    return tuple(getattr(policy, f"{field}_{language}", "") for language in LANGUAGES)


@lru_cache(maxsize=MOST_REMEMBERED)
def _own_words(titles: tuple[str, ...]) -> frozenset[str]:
    """Words of its titles that the shipped examples hardly know, such as "billar". They can only mean this policy."""
    counts = [vocabulary(language).word_counts for language in LANGUAGES]
    words = words_in(" ".join(titles))
    return frozenset(word for word in words if len(word) > 4 and sum(count[word] for count in counts) <= 1)


def _phrase(text: str) -> Phrase:
    return example_phrase(text, detect_language(text) or formats.language())


def _sentences(policy: Policy) -> list[Sentence]:
    sentences = [(policy.slug, example, EXAMPLE) for example in policy.example_list]
    for title, text in zip(_in_each_language(policy, "title"), _in_each_language(policy, "text"), strict=True):
        sentences += [(policy.slug, title, TITLE), *((policy.slug, part, SENTENCE) for part in _parts(text))]
    return [sentence for sentence in sentences if len(sentence[1]) > 2]


@lru_cache(maxsize=MOST_REMEMBERED)
def _parts(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in re.split(r"[.;\n]", re.sub(r"\{\w+\}", "", text))[:12])


@lru_cache(maxsize=3)
def _load(sentences: tuple[Sentence, ...], base: Shipped) -> Classifier:
    encoder = base.classifier.encoder

    def derive() -> disk.Arrays:
        phrases = [example_phrase(text, detect_language(text) or LANGUAGES[0]) for _, text, _ in sentences]
        owners = _adopted_topics(sentences, phrases, base.classifier)
        ngrams, embeddings, labels = base.examples()
        rows = [index for index, label in enumerate(labels) if label.startswith(TOPIC) or label == "offtopic"]
        if encoder and embeddings is not None:
            embeddings = np.vstack([embeddings[rows], *(encoder.encode_one(encoder_text(p)) for p in phrases)])
        return train(
            sparse.vstack([ngrams[rows], ngram_features(phrases)], format="csr"),
            embeddings,
            [owners.get(labels[index], NONE) for index in rows] + [slug for slug, _, _ in sentences],
            [1.0] * len(rows) + [weight for _, _, weight in sentences],
        )

    return Classifier.of(disk.cached("policies", disk.digest(base.key, sentences), derive), encoder)


def _adopted_topics(sentences: Sequence[Sentence], phrases: list[Phrase], classifier: Classifier) -> dict[str, str]:
    """For each shipped topic, the policy that speaks of it most."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for (slug, _, weight), phrase in zip(sentences, phrases, strict=True):
        found = classifier.probabilities(phrase)
        topics = {label: share for label, share in found.items() if label.startswith(TOPIC)}
        topic = max(topics, key=topics.__getitem__)
        if topics[topic] >= ADOPTION_CONFIDENCE:
            votes[topic][slug] += round(weight * 2)
    return {topic: slugs.most_common(1)[0][0] for topic, slugs in votes.items()}
