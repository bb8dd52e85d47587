"""Linear classifiers over named features. scikit-learn trains them, and serving needs only their weights."""

import zlib
from collections.abc import Iterable, Sequence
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


def train(name: str, rows: Sequence[Features] | Vectors, labels: Sequence[Any], estimator: Any) -> Arrays:
    from scipy.sparse import csr_matrix

    matrix: Any = rows
    if not isinstance(rows, np.ndarray):
        values = np.fromiter((value for row in rows for value in row.values()), np.float32)
        columns = np.fromiter((place for row in rows for place in row), np.int32)
        matrix = csr_matrix((values, columns, np.cumsum([0, *map(len, rows)])), shape=(len(rows), COLUMNS))
    estimator.fit(matrix, labels)
    weights = np.vstack([estimator.coef_.T, estimator.intercept_]).astype(np.float32)
    return {f"{name}_labels": estimator.classes_, f"{name}_weights": weights}
