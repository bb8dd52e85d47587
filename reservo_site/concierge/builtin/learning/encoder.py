"""paraphrase-multilingual-MiniLM-L12-v2, run in NumPy from its own files."""

import json
import logging
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from django.conf import settings

from reservo_site.concierge.builtin.learning.linear import Vectors, softmax

logger = logging.getLogger(__name__)

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
FILES = ("config.json", "sentencepiece.bpe.model", "model.safetensors")
WORDS = "embeddings.word_embeddings.weight"
LONGEST_PIECES = 48
BATCH = 64
MOST_THREADS = 4
START, END, UNKNOWN = 0, 2, 3


def download_folder() -> Path:
    return Path(settings.RESERVO_CACHE_DIR) / "encoder"


def encoder_folder() -> Path | None:
    """Where the files are, or None if they are missing or the encoder is off. Never downloads."""
    if settings.RESERVO_ENCODER == "off":
        return None
    folder = download_folder() if settings.RESERVO_ENCODER == "auto" else Path(settings.RESERVO_ENCODER).expanduser()
    return folder if all((folder / name).is_file() for name in FILES) else None


def download_encoder() -> None:
    from huggingface_hub import hf_hub_download

    for name in FILES:
        hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=download_folder())


class Encoder:
    def __init__(self, folder: Path) -> None:
        from safetensors import safe_open
        from sentencepiece import SentencePieceProcessor

        config = json.loads((folder / "config.json").read_text())
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._pieces = SentencePieceProcessor(model_file=str(folder / "sentencepiece.bpe.model"))
        self._file = folder / "model.safetensors"
        with safe_open(self._file, framework="np") as file:
            self._weights = {name: file.get_tensor(name) for name in file.keys() if name != WORDS}  # noqa: SIM118
        with self._file.open("rb") as raw:  # The format is the header's size, the header as JSON, and the tensors.
            table = json.loads(raw.read(int.from_bytes(raw.read(8), "little")))[WORDS]
            self._table_start, self._row_bytes = raw.tell() + table["data_offsets"][0], table["shape"][1] * 4
        if table["dtype"] != "F32":
            raise ValueError(f"Its weights are {table['dtype']}, not F32.")
        self.encode_one = lru_cache(maxsize=2048)(lambda sentence: self.encode([sentence])[0])

    def encode(self, sentences: Sequence[str]) -> Vectors:
        """One vector of unit length a sentence."""
        # The model numbers its pieces one higher than SentencePiece does.
        rows = [
            [START, *(piece + 1 if piece else UNKNOWN for piece in pieces[:LONGEST_PIECES]), END]
            for pieces in (self._pieces.encode(sentence) for sentence in sentences)
        ]
        vectors = np.empty((len(rows), self._weights["embeddings.LayerNorm.bias"].size), np.float32)
        batches = []
        for size in set(map(len, rows)):  # Sentences of one size need no padding and no mask.
            indexes = [index for index, row in enumerate(rows) if len(row) == size]
            batches += [indexes[start : start + BATCH] for start in range(0, len(indexes), BATCH)]

        def fill(batch: list[int]) -> None:
            vectors[batch] = self._forward([rows[index] for index in batch])

        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
            list(pool.map(fill, batches))
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def _forward(self, rows: list[list[int]]) -> Vectors:
        count, size = len(rows), len(rows[0])
        state = self._word_vectors(rows)
        state += self._weights["embeddings.position_embeddings.weight"][:size]
        state += self._weights["embeddings.token_type_embeddings.weight"][0]
        state = self._normalise(state.reshape(count * size, -1), "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            query, key, value = (
                self._linear(state, f"{layer}.attention.self.{name}")
                .reshape(count, size, self._heads, -1)
                .swapaxes(1, 2)
                for name in ("query", "key", "value")
            )
            attention = softmax(query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5)
            attended = (attention @ value).swapaxes(1, 2).reshape(count * size, -1)
            state = state + self._linear(attended, f"{layer}.attention.output.dense")
            state = self._normalise(state, f"{layer}.attention.output")
            hidden = self._linear(state, f"{layer}.intermediate.dense")
            # GELU by tanh, which NumPy vectorises where it has no erf.
            hidden *= 0.5 + 0.5 * np.tanh(hidden * (0.7978846 + 0.0356774 * hidden * hidden))
            state = self._normalise(state + self._linear(hidden, f"{layer}.output.dense"), f"{layer}.output")
        return np.asarray(state.reshape(count, size, -1).mean(axis=1))

    def _word_vectors(self, rows: list[list[int]]) -> Vectors:
        """Four fifths of the file is this table. Mapping it would make the process grow with every new word."""
        found = bytearray()
        with self._file.open("rb", buffering=0) as file:
            for piece in (piece for row in rows for piece in row):
                file.seek(self._table_start + piece * self._row_bytes)
                found += file.read(self._row_bytes)
        return np.frombuffer(found, "<f4").reshape(len(rows), len(rows[0]), -1)

    def _linear(self, state: Vectors, name: str) -> Vectors:
        # With the weights first, a short sentence takes a third less time.
        return np.asarray((self._weights[f"{name}.weight"] @ state.T).T + self._weights[f"{name}.bias"])

    def _normalise(self, state: Vectors, name: str) -> Vectors:
        centred = state - state.mean(axis=1, keepdims=True)
        scaled = centred / np.sqrt((centred**2).mean(axis=1, keepdims=True) + 1e-12)
        return np.asarray(scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"])


@cache
def load_encoder(folder: Path) -> Encoder | None:
    try:
        return Encoder(folder)
    except Exception as error:  # Each of the three libraries has its own errors for a damaged file.
        logger.warning("The sentence encoder in %s cannot be read, so it is not used: %s", folder, error)
        return None
