"""Word pieces and their vectors: all of the pretrained encoder's if it is at hand, or else those that ship."""

import json
import logging
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

from reservo_site.concierge.builtin.vocabulary import TRAINED_DIR

logger = logging.getLogger(__name__)

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
FILES = ("config.json", "sentencepiece.bpe.model", "model.safetensors")
WORDS = "embeddings.word_embeddings.weight"
START, END, UNKNOWN = 0, 2, 3

Vectors = NDArray[np.float32]


class Pieces:
    def __init__(self, splitter: Path, vectors_of: Callable[[Sequence[int]], Vectors]) -> None:
        self._splitter, self.vectors_of = SentencePieceProcessor(model_file=str(splitter)), vectors_of
        self.split = lru_cache(maxsize=20_000)(self._split)

    def _split(self, text: str) -> list[int]:
        """The encoder numbers its pieces one higher than SentencePiece does."""
        return [piece + 1 if piece else UNKNOWN for piece in self._splitter.encode(text)] or [UNKNOWN]


@cache
def shipped_pieces() -> Pieces:
    table = load_file(TRAINED_DIR / "pieces.safetensors")
    return Pieces(TRAINED_DIR / "pieces.model", lambda ids: table["rows"][ids] * table["scales"][ids])


@cache
def encoder_pieces(folder: Path) -> Pieces | None:
    """None if its files are damaged. The table is read a row at a time, since mapping it grows the process."""
    path = folder / "model.safetensors"

    def vectors_of(ids: Sequence[int]) -> Vectors:
        found = bytearray()
        with path.open("rb", buffering=0) as file:
            for piece in ids:
                file.seek(first + piece * width * 4)
                found += file.read(width * 4)
        return np.frombuffer(found, "<f4").reshape(len(ids), width)

    try:
        with path.open("rb") as file:  # The format is the header's size, the header as JSON, and the tensors.
            table = json.loads(file.read(min(int.from_bytes(file.read(8), "little"), 10**6)))[WORDS]
            first, (rows, width) = file.tell() + table["data_offsets"][0], table["shape"]
        vectors_of([rows - 1])
        # Another encoder's vectors would mean nothing to the network.
        if not np.allclose(vectors_of([START]), shipped_pieces().vectors_of([START]), atol=0.05):
            raise ValueError(f"It is not {REPOSITORY}.")
        return Pieces(folder / "sentencepiece.bpe.model", vectors_of)
    except (OSError, ValueError, KeyError, RuntimeError) as error:
        logger.warning("The encoder in %s cannot be read, so it is not used: %s", folder, error)
        return None


def best_pieces() -> Pieces:
    folder = encoder_folder()
    return (folder and encoder_pieces(folder)) or shipped_pieces()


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
