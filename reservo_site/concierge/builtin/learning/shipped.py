"""The trained classifiers, from the cache where it has them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from reservo_site.concierge.builtin.catalog import EXAMPLE_EXTRA
from reservo_site.concierge.builtin.examples import LANGUAGES, example_files, role_of
from reservo_site.concierge.builtin.learning import cache as disk
from reservo_site.concierge.builtin.learning.encoder import REPOSITORY, Encoder, encoder_folder, load_encoder
from reservo_site.concierge.builtin.learning.features import clause_features, role_features
from reservo_site.concierge.builtin.learning.linear import Linear, Vectors, softmax, weights_of
from reservo_site.concierge.builtin.learning.training import read_samples, train_all
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.vocabulary import vocabulary

ENGINE_DIR = Path(__file__).parent.parent
# With the examples, whatever decides their features or the weights, and so belongs in the cache's key.
SOURCES = (
    "languages/*/*",
    "grammar/*.py",
    "learning/*.py",
    "catalog.py",
    "entities.py",
    "examples.py",
    "titles.py",
    "tokens.py",
    "vocabulary.py",
)
# What makes the scores into probabilities, alone and with the encoder's. Fitted on a held-out sixth of the examples.
SHARPNESS, SHARPNESS_BESIDE_ENCODER, ENCODER_WEIGHT = 4.5, 3.0, 0.5
ROLE_SHARPNESS, OWN_WEIGHT, CONTEXT_WEIGHT = 2.5, 0.85, 0.85

_training = threading.Lock()
_preparing_encoder = threading.Event()


@dataclass(frozen=True, eq=False)
class Shipped:
    cuts: Linear
    roles: Linear
    clauses: Linear
    words: Linear
    wording: frozenset[str]  # Of requests for a change.
    barring: frozenset[str]
    encoder: Encoder | None = None
    meanings: Linear | None = None  # The clauses' labels again, from the encoder's vectors.

    def roles_in(self, message: Phrase) -> Vectors:
        """For each token, the logarithm of the chance that it plays each role. A mark plays none."""
        scores = np.array([self.roles.scores(row) for row in role_features(message.tokens, self.wording)])
        is_a_word = np.array([[not token.is_a_mark] for token in message])
        return np.asarray(np.log(softmax(ROLE_SHARPNESS * scores)) * is_a_word)

    def labels_of(self, phrase: Phrase, roles: Vectors | None = None, *, use_encoder: bool = False) -> dict[str, float]:
        """`roles` are those of its tokens, where it is part of a message."""
        scores = self.clauses.scores(clause_features(phrase.tokens))
        if use_encoder and self.encoder and self.meanings:
            meant = self.encoder.encode_one(encoder_text(phrase)) @ self.meanings.weights[:-1]
            scores = SHARPNESS_BESIDE_ENCODER * scores + ENCODER_WEIGHT * (meant + self.meanings.weights[-1])
        else:
            scores = SHARPNESS * scores
        if roles is not None:
            mean = roles.sum(axis=0) / max(roles.any(axis=1).sum(), 1)
            scores = OWN_WEIGHT * scores + CONTEXT_WEIGHT * mean[self._role_of_each_label]
        return dict(zip(self.clauses.labels, softmax(scores).tolist(), strict=True))

    @cached_property
    def _role_of_each_label(self) -> list[int]:
        return [self.roles.labels.index(role_of(label)) for label in self.clauses.labels]


def encoder_text(phrase: Phrase) -> str:
    """With a plain word for each room's name, which would mean something else to the encoder."""
    text = phrase.typed
    for token in phrase.tagged("room"):
        text = text.replace(phrase.typed_for(token), vocabulary(phrase.language).room_word)
    text = text.replace(EXAMPLE_EXTRA, "catering")
    return " ".join(text.lower().strip("¿?¡!. ").encode(errors="replace").decode().split())


def shipped() -> Shipped:
    """With the encoder if its files are there, unless another thread is still getting it ready."""
    folder = None if _preparing_encoder.is_set() else encoder_folder()
    with _training:
        return load(folder)


@contextmanager
def encoder_held_back() -> Iterator[None]:
    """Within this, every thread is served on n-grams."""
    _preparing_encoder.set()
    try:
        yield
    finally:
        _preparing_encoder.clear()


def _source_key() -> str:
    files = [path for pattern in SOURCES for path in sorted(ENGINE_DIR.glob(pattern))]
    files += [path for language in LANGUAGES for path in example_files(language).values()]
    return disk.digest([path.read_bytes() for path in files])


@cache
def load(folder: Path | None) -> Shipped:
    if folder is None:
        arrays = disk.cached("classifiers", _source_key(), lambda: train_all(*read_samples()))
        cuts, roles, clauses, words = (Linear.of(arrays, name) for name in ("cuts", "roles", "clauses", "words"))
        return Shipped(cuts, roles, clauses, words, frozenset(arrays["wording"]), frozenset(arrays["barring"]))
    plain, encoder = load(None), load_encoder(folder)
    if encoder is None:
        return plain
    meanings = Linear.of(disk.cached("meanings", _source_key(), lambda: _train_meanings(encoder)), "meanings")
    return replace(plain, encoder=encoder, meanings=meanings)


def _train_meanings(encoder: Encoder) -> disk.Arrays:
    from sklearn.linear_model import LogisticRegression

    samples, _ = read_samples()
    vectors = _embeddings([encoder_text(sample.phrase) for sample in samples], encoder)
    estimator = LogisticRegression(C=20, tol=1e-3, max_iter=500)
    return weights_of("meanings", estimator.fit(vectors, [sample.label for sample in samples]))


def _embeddings(texts: list[str], encoder: Encoder) -> Vectors:
    def derive() -> disk.Arrays:
        """Only sentences that the last cached set lacks are encoded, so teaching a phrase takes seconds."""
        last = next(filter(None, map(disk.read, disk.newest_first("embeddings")[:1])), None)
        known = dict(zip(str(last["texts"]).split("\n"), last["vectors"], strict=True)) if last else {}
        if new := sorted(set(texts) - set(known)):
            known |= dict(zip(new, encoder.encode(new), strict=True))
        return {"texts": np.array("\n".join(texts)), "vectors": np.array([known[text] for text in texts])}

    return np.asarray(disk.cached("embeddings", disk.digest(REPOSITORY, texts), derive)["vectors"])
