"""Linear classifiers over named features. scikit-learn trains them, and serving needs only their weights."""

import zlib
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reservo_site.concierge.builtin.learning.cache import Arrays

Vectors = NDArray[np.float32]
Features = dict[int, float]  # By column.

COLUMNS = 2**17


def column(feature: str) -> int:
    return zlib.crc32(feature.encode(errors="replace")) % COLUMNS


def present(features: Iterable[str]) -> Features:
    return dict.fromkeys(map(column, features), 1.0)


def softmax(scores: Vectors) -> Vectors:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


@dataclass(frozen=True)
class Linear:
    labels: list[Any]
    weights: Vectors  # A row for each column, and a last one that is always added.

    @classmethod
    def of(cls, arrays: Arrays, name: str) -> Self:
        return cls(arrays[f"{name}_labels"].tolist(), arrays[f"{name}_weights"])

    def scores(self, row: Features) -> Vectors:
        return np.asarray(np.fromiter(row.values(), np.float32) @ self.weights[list(row)] + self.weights[-1])

    def chance(self, row: Features) -> float:
        """Of yes, where there are two labels."""
        return float(1 / (1 + np.exp(-self.scores(row)[0])))


def train(name: str, labelled: Iterable[tuple[Features, Any]], estimator: Any) -> Arrays:
    from scipy.sparse import csr_matrix

    values, columns, ends, labels = array("f"), array("i"), [0], []
    for row, label in labelled:
        values.extend(row.values())
        columns.extend(row)
        ends.append(len(columns))
        labels.append(label)
    return weights_of(name, estimator.fit(csr_matrix((values, columns, ends), shape=(len(labels), COLUMNS)), labels))


def weights_of(name: str, fitted: Any) -> Arrays:
    weights = np.vstack([fitted.coef_.T, fitted.intercept_]).astype(np.float32)
    return {f"{name}_labels": fitted.classes_, f"{name}_weights": weights}
