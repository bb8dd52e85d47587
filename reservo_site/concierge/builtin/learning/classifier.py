"""A classifier with two heads: n-grams alone, and n-grams with the embedding for when those are unsure."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from reservo_site.concierge.builtin.learning.cache import Arrays
from reservo_site.concierge.builtin.learning.encoder import Encoder
from reservo_site.concierge.builtin.learning.features import Vectors, ngram_features
from reservo_site.concierge.builtin.learning.regression import Regression, fit
from reservo_site.concierge.builtin.phrase import Phrase

SURE = 0.9


def train(ngrams: sparse.csr_array, embeddings: Vectors | None, labels: list[str], weights: list[float]) -> Arrays:
    names = sorted(set(labels))
    numbers, arrays = [names.index(label) for label in labels], Arrays(labels=np.array(names))
    heads = {"quick": None} if embeddings is None else {"quick": None, "deep": embeddings}
    for head, dense in heads.items():
        regression = fit(ngrams, dense, numbers, np.array(weights, np.float32))
        arrays |= {f"{head}_ngrams": regression.ngram_weights, f"{head}_dense": regression.dense_weights}
    return arrays


@dataclass(frozen=True)
class Classifier:
    labels: list[str]
    quick: Regression
    deep: Regression | None
    encoder: Encoder | None

    @classmethod
    def of(cls, arrays: Arrays, encoder: Encoder | None) -> Self:
        quick = Regression(arrays["quick_ngrams"], arrays["quick_dense"])
        deep = Regression(arrays["deep_ngrams"], arrays["deep_dense"]) if encoder else None
        return cls(arrays["labels"].tolist(), quick, deep, encoder)

    def probabilities(self, phrase: Phrase, *, use_encoder: bool = True) -> dict[str, float]:
        ngrams = ngram_features([phrase])
        found = self.quick.probabilities(ngrams)[0]
        if use_encoder and self.deep and self.encoder and found.max() < SURE:
            found = self.deep.probabilities(ngrams, self.encoder.encode_one(encoder_text(phrase))[None])[0]
        return dict(zip(self.labels, found.tolist(), strict=True))


def encoder_text(phrase: Phrase) -> str:
    return phrase.typed_without_names.lower().strip("¿?¡!. ").encode(errors="replace").decode()
