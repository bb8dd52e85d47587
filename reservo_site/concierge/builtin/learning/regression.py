"""Multinomial logistic regression, in the few lines that spare the server scikit-learn's memory."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

from reservo_site.concierge.builtin.learning.features import Vectors

# Chosen on a held-out sixth of the shipped examples.
STEPS = 150
STEP_SCALE = 40
PENALTY = 0.015


@dataclass(frozen=True)
class Regression:
    ngram_weights: Vectors
    dense_weights: Vectors  # For a constant 1, then for the embedding if it was trained with one.

    def probabilities(self, ngrams: sparse.csr_array, embeddings: Vectors | None = None) -> Vectors:
        scores = ngrams @ self.ngram_weights + _dense(ngrams, embeddings) @ self.dense_weights
        return np.asarray(softmax(scores, axis=1))


def _dense(ngrams: sparse.csr_array, embeddings: Vectors | None) -> Vectors:
    ones = np.full((ngrams.shape[0], 1), 0.3, np.float32)
    return ones if embeddings is None else np.hstack([ones, embeddings])


def fit(ngrams: sparse.csr_array, embeddings: Vectors | None, labels: list[int], weights: Vectors) -> Regression:
    """Nesterov's method from zero, so the same examples always give the same weights.

    The weights are always a mix of the examples, so the search is over that mix: one number for each
    example and class, which is far fewer than one for each feature and class.
    """
    dense, transposed = _dense(ngrams, embeddings), ngrams.T.tocsr()
    targets = np.eye(max(labels) + 1, dtype=np.float32)[labels]

    def scores(mix: Vectors) -> Vectors:
        return np.asarray(ngrams @ (transposed @ mix) + dense @ (dense.T @ mix))

    # The first step is set by the largest curvature, which a few rounds of power iteration find.
    direction = np.ones((len(labels), 1), np.float32)
    for _ in range(8):
        direction = weights[:, None] * scores(direction / np.linalg.norm(direction))
    step = np.float32(STEP_SCALE / np.linalg.norm(direction))

    best = mix = previous = np.zeros_like(targets)
    lowest, run = np.inf, 0
    for _ in range(STEPS):
        ahead = mix + np.float32(run / (run + 3)) * (mix - previous)
        found = scores(ahead)
        logs = log_softmax(found, axis=1)
        loss = PENALTY / 2 * np.sum(ahead * found) - np.sum(weights[:, None] * targets * logs)
        if loss > 1.02 * lowest:  # It overshot, so go back and take shorter steps.
            mix, previous, step, run = best, best, step / 2, 0
            continue
        if loss < lowest:
            best, lowest = ahead, loss
        errors = weights[:, None] * (np.exp(logs) - targets)
        previous, mix, run = mix, ahead - step * (errors + np.float32(PENALTY) * ahead), run + 1
    return Regression(np.asarray(transposed @ best), dense.T @ best)
