"""Runs the shipped network with ONNX Runtime."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from reservo_site.concierge.builtin.network.inputs import Input, message_input, passage_input
from reservo_site.concierge.builtin.network.pieces import Pieces, Vectors, best_pieces
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.builtin.vocabulary import TRAINED_DIR


@dataclass(frozen=True)
class Network:
    pieces: Pieces
    folder: Path = TRAINED_DIR

    @cached_property
    def facts(self) -> dict[str, Any]:
        """What training wrote down: the order of the tags, and the weights that go with the network."""
        return _facts(self.folder)

    def scores(self, text: str, tokens: Sequence[Token], state: str) -> Vectors:
        """A row for each token: whether a clause starts there, then the kinds, the flags and the roles."""
        given = message_input(text, tokens, state, self.pieces)
        owners, scores = np.array(given.owners), self._run(given, "tags")
        rows = np.array([scores[owners == place].mean(axis=0) for place in range(owners.max() + 1)])
        rest = tokens[len(rows) :]
        return np.vstack([rows, self.scores(text, rest, state)]) if rest else rows

    def sense_of(self, text: str) -> Vectors:
        """A vector of length one, which lies near those of the texts that answer it or that it answers."""
        return self._run(passage_input(text, self.pieces), "sense")

    def _run(self, given: Input, output: str) -> Vectors:
        words, spellings = self.pieces.vectors_of(given.ids), np.array(given.spellings, np.int64)
        inputs = {"words": words[None], "features": given.features[None], "spellings": spellings[None]}
        return np.asarray(_session(self.folder).run([output], inputs)[0][0])


def network() -> Network:
    return Network(best_pieces())


@cache
def _facts(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / "network.json").read_bytes()))


@cache
def _session(folder: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Turns run side by side, and waiting threads would spin.
    return onnxruntime.InferenceSession(folder / "network.onnx", options, providers=["CPUExecutionProvider"])
