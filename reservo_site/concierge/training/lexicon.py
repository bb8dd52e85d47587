"""The words that ship: which are known in each language, and the encoder's commonest pieces with their vectors."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sentencepiece import sentencepiece_model_pb2

from reservo_site.concierge.builtin.network.pieces import UNKNOWN, Pieces
from reservo_site.concierge.builtin.vocabulary import LANGUAGES, TRAINED_DIR
from reservo_site.concierge.training.examples import MARKED, all_examples, word_counts
from reservo_site.concierge.training.spaces import invented_spaces

MOST_PIECES = 11_500  # With the network, 30 MB.
LETTERS = set("▁abcdefghijklmnopqrstuvwxyzáéíóúüñ0123456789")


def ship_words() -> None:
    counts = {language: word_counts(language) for language in LANGUAGES}
    (TRAINED_DIR / "words.json").write_text(json.dumps(counts, separators=(",", ":")))


def ship_pieces(encoder: Path, pieces: Pieces) -> None:
    """Those of the training texts, and then the encoder's likeliest in our alphabet."""
    texts = [MARKED.sub(r"\1", text) for one in all_examples() if not one.is_held_out for _, text in one.parts]
    for space in invented_spaces():
        texts += [*(text for _, text in space.questions), *(text for own in space.policies.values() for text in own)]
    used = Counter(piece - 1 for text in texts for word in text.lower().split() for piece in pieces.split(word))
    stored = (encoder / "sentencepiece.bpe.model").read_bytes()
    model = sentencepiece_model_pb2.ModelProto.FromString(stored)  # type: ignore[attr-defined]
    every = list(model.pieces)

    def worth(number: int) -> tuple[bool, int, float]:
        piece = every[number].piece
        return len(piece) == 1 and (piece.isascii() or piece in LETTERS), used[number], every[number].score

    wanted = [n for n in range(UNKNOWN, len(every)) if used[n] or set(every[n].piece) <= LETTERS or worth(n)[0]]
    kept = [*range(UNKNOWN), *sorted(sorted(wanted, key=worth, reverse=True)[:MOST_PIECES])]
    model.ClearField("pieces")
    model.pieces.extend(every[number] for number in kept)
    (TRAINED_DIR / "pieces.model").write_bytes(model.SerializeToString())
    vectors = pieces.vectors_of([0, *(number + 1 for number in kept)])
    scales = np.abs(vectors).max(axis=1, keepdims=True) / 127
    save_file(
        {"rows": (vectors / scales).round().astype(np.int8), "scales": scales}, TRAINED_DIR / "pieces.safetensors"
    )
    (TRAINED_DIR / "pieces.safetensors").chmod(0o644)
