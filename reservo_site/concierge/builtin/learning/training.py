"""Trains the four classifiers from the examples that ship. The same examples always give the same weights."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import accumulate

import numpy as np

from reservo_site.common.text import listed
from reservo_site.concierge.builtin.catalog import EXAMPLE_CATALOG, EXAMPLE_EXTRA, EXAMPLE_ROOM
from reservo_site.concierge.builtin.entities import read_phrase
from reservo_site.concierge.builtin.examples import (
    LANGUAGES,
    MARKED,
    Example,
    clause_examples,
    message_examples,
    role_of,
)
from reservo_site.concierge.builtin.learning.cache import Arrays
from reservo_site.concierge.builtin.learning.features import clause_features, cut_features, role_features, word_features
from reservo_site.concierge.builtin.learning.linear import Features, train
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.builtin.vocabulary import vocabulary
from reservo_site.concierge.capability import registry

ANY_DAY = date(2024, 1, 1)
LEAST_USES = 3  # Of a word, for it to count as a capability's own wording.
LISTS, LISTED_ROLES = 500, ("policy", "policy", "question", "quote", "availability")  # Made up, for each language.
BARRING, HARMLESS = ("condition", "addition"), ("if_free", "tag", "details")


@dataclass(frozen=True)
class Sample:
    label: str
    phrase: Phrase
    left_over: list[bool]  # For each token.


def example_phrase(sentence: str, language: str) -> Phrase:
    return read_phrase(sentence, language=language, catalog=EXAMPLE_CATALOG, today=ANY_DAY)


def sample_of(example: Example, language: str) -> Sample:
    text = example.text.replace("{room}", EXAMPLE_ROOM).replace("{extra}", EXAMPLE_EXTRA)
    marks = [found.span() for found in MARKED.finditer(text)]
    phrase = example_phrase(text.replace("<", " ").replace(">", " "), language)
    return Sample(example.label, phrase, [any(a <= token.start < b for a, b in marks) for token in phrase])


def read_samples() -> tuple[list[Sample], list[list[Sample]]]:
    """Every clause, and the messages that some of them make up."""
    messages = [[sample_of(one, code) for one in message] for code in LANGUAGES for message in message_examples(code)]
    alone = [sample_of(example, code) for code in LANGUAGES for example in clause_examples(code)]
    return [*alone, *(sample for message in messages for sample in message)], messages


def train_all(clauses: list[Sample], messages: list[list[Sample]]) -> Arrays:
    from sklearn.linear_model import LogisticRegression
    from sklearn.svm import LinearSVC

    changes = [sample for sample in clauses if sample.label in registry() and registry()[sample.label].proposes]
    wording = _wording(changes + [sample for sample in clauses if sample.label in HARMLESS])
    messages = [*messages, *_lists_of_questions(clauses)]
    tails = [sample for sample in clauses if sample.label in (*BARRING, *HARMLESS)]
    labelled = ((clause_features(sample.phrase.tokens), sample.label) for sample in clauses)
    yes_or_no = LogisticRegression(solver="liblinear", dual=True, random_state=0, tol=0.1, max_iter=1000)
    return {
        "wording": np.array(sorted(wording)),
        "barring": np.array(sorted(_barring(changes + [sample for sample in clauses if sample.label == "addition"]))),
        **train("cuts", _cuts(messages), yes_or_no),
        **train(
            "roles", _roles(messages, wording), LinearSVC(C=0.03, class_weight="balanced", random_state=0, tol=0.1)
        ),
        **train("clauses", labelled, LinearSVC(C=0.7, random_state=0, tol=0.1)),
        **train("words", _words(changes, tails, wording), yes_or_no),
    }


def _wording(samples: list[Sample]) -> set[str]:
    """Less the names, which are someone else's each time."""
    uses = Counter(
        token.form
        for sample in samples
        for index, token in enumerate(sample.phrase)
        if not sample.left_over[index] and (token.kind or not index or "capital" not in token or len(token.text) < 3)
    )
    return {word for word, count in uses.items() if count >= LEAST_USES}


def _barring(samples: list[Sample]) -> set[str]:
    """The words that are left over more often than not."""
    lead: Counter[str] = Counter()
    for sample in samples:
        for token, is_left in zip(sample.phrase, sample.left_over, strict=True):
            lead[token.form] += 1 if is_left or sample.label in BARRING else -1
    return {word for word, count in lead.items() if count > 2}


def _lists_of_questions(clauses: list[Sample]) -> Iterator[list[Sample]]:
    """Short questions in a row, as in "wifi? parking, and the price of Focus". Few whole messages are such."""
    chance = random.Random(0)
    for language in LANGUAGES:
        short = [s for s in clauses if s.phrase.language == language and 1 < len(s.phrase) < 9]
        kinds = [[s for s in short if role_of(s.label) == role] for role in LISTED_ROLES]
        conjunction = listed(vocabulary(language).data["grammar"]["and"])[0]
        links = [example_phrase(link, language) for link in (",", "+", "?", "\n-", "", conjunction)]
        for _ in range(LISTS):
            picks = [chance.choice(chance.choice(kinds)) for _ in range(chance.choice((2, 3)))]
            link, parts = chance.choice(links), [s.phrase.where(lambda token: not token.is_a_mark) for s in picks]
            if link.at(0).is_a_mark:
                parts = [*(part + link for part in parts[:-1]), parts[-1]]
            else:
                parts = [parts[0], *(link + part for part in parts[1:])]
            yield [Sample(sample.label, part, []) for sample, part in zip(picks, parts, strict=True)]


def _roles(messages: list[list[Sample]], wording: set[str]) -> Iterator[tuple[Features, str]]:
    for message in messages:
        roles = [role_of(sample.label) for sample in message for _ in sample.phrase]
        yield from zip(role_features([t for sample in message for t in sample.phrase], wording), roles, strict=True)


def _cuts(messages: list[list[Sample]]) -> Iterator[tuple[Features, bool]]:
    for message in messages:
        tokens = [token for sample in message for token in sample.phrase]
        starts = {*accumulate(len(sample.phrase) for sample in message)}
        for index in range(1, len(tokens)):
            if tokens[index].may_open_a_clause:
                yield cut_features(tokens, index), index in starts


def _words(changes: list[Sample], tails: list[Sample], wording: set[str]) -> Iterator[tuple[Features, bool]]:
    """Each request alone, and again with a clause run on, for when the cut between the two is missed."""
    chance = random.Random(0)
    own = {language: [tail for tail in tails if tail.phrase.language == language] for language in LANGUAGES}
    for sample in changes:
        tokens: list[Token] = [*sample.phrase]
        yield from zip(word_features(tokens, sample.label, wording), sample.left_over, strict=True)
        tail = chance.choice(own[sample.phrase.language])
        rows = word_features([*tokens, *tail.phrase], sample.label, wording)[len(tokens) :]
        yield from ((row, tail.label in BARRING) for row in rows)
