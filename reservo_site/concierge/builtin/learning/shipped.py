"""The classifier of intents and topics, trained from the examples that ship with Reservo."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from reservo_site.concierge.builtin.catalog import EXAMPLE_CATALOG, EXAMPLE_ROOM
from reservo_site.concierge.builtin.entities import find_entities
from reservo_site.concierge.builtin.learning import cache as disk
from reservo_site.concierge.builtin.learning.classifier import Classifier, encoder_text, train
from reservo_site.concierge.builtin.learning.encoder import REPOSITORY, Encoder, encoder_folder, load_encoder
from reservo_site.concierge.builtin.learning.features import COLUMNS, Vectors, ngram_features
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.vocabulary import LANGUAGES, examples

TOPIC = "topic:"
ENGINE_DIR = Path(__file__).parent.parent
# Whatever decides an example's features or the weights, and so belongs in the cache's key.
SOURCES = (
    *("languages/*/*", "grammar/*.py", "learning/*.py", "../../common/text.py"),
    *("catalog.py", "entities.py", "language.py", "phrase.py", "policy_search.py", "tokens.py", "vocabulary.py"),
)
ANY_DAY = date(2024, 1, 1)

_training = threading.Lock()
_preparing_encoder = threading.Event()


@dataclass(frozen=True, eq=False)
class Shipped:
    key: str
    classifier: Classifier

    def examples(self) -> tuple[sparse.csr_array, Vectors | None, list[str]]:
        """The examples' n-grams, embeddings and labels, which the policy classifier is trained on too."""
        return _example_features(self.classifier.encoder)


def example_phrase(sentence: str, language: str) -> Phrase:
    text = sentence.replace("{room}", EXAMPLE_ROOM)
    return Phrase(tuple(find_entities(text, language=language, catalog=EXAMPLE_CATALOG, today=ANY_DAY)), language, text)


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


@cache
def _source_key() -> str:
    return disk.digest([path.read_bytes() for pattern in SOURCES for path in sorted(ENGINE_DIR.glob(pattern))])


@cache
def load(folder: Path | None) -> Shipped:
    encoder = load_encoder(folder) if folder else None
    key = disk.digest(_source_key(), bool(encoder))

    def derive() -> disk.Arrays:
        ngrams, embeddings, labels = _example_features(encoder)
        return train(ngrams, embeddings, labels, [1.0] * len(labels))

    return Shipped(key, Classifier.of(disk.cached("intents", key, derive), encoder))


def _example_features(encoder: Encoder | None) -> tuple[sparse.csr_array, Vectors | None, list[str]]:
    def derive() -> disk.Arrays:
        rows = [
            (prefix + label, example_phrase(sentence, language))
            for language in LANGUAGES
            for kind, prefix in (("intents", ""), ("topics", TOPIC))
            for label, sentence in examples(language, kind)
        ]
        ngrams = ngram_features([phrase for _, phrase in rows])
        texts = "\n".join(encoder_text(phrase) for _, phrase in rows)
        parts = {"data": ngrams.data, "indices": ngrams.indices, "indptr": ngrams.indptr}
        return {**parts, "labels": np.array([label for label, _ in rows]), "texts": np.array(texts)}

    arrays = disk.cached("examples", _source_key(), derive)
    labels = arrays["labels"].tolist()
    ngrams = sparse.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), shape=(len(labels), COLUMNS))
    return ngrams, _embeddings(str(arrays["texts"]).split("\n"), encoder) if encoder else None, labels


def _embeddings(texts: list[str], encoder: Encoder) -> Vectors:
    def derive() -> disk.Arrays:
        """Only sentences that the last cached set lacks are encoded, so teaching a phrase takes seconds."""
        last = next(filter(None, map(disk.read, disk.newest_first("embeddings")[:1])), None)
        known = dict(zip(str(last["texts"]).split("\n"), last["vectors"], strict=True)) if last else {}
        if new := sorted(set(texts) - set(known)):
            known |= dict(zip(new, encoder.encode(new), strict=True))
        return {"texts": np.array("\n".join(texts)), "vectors": np.array([known[text] for text in texts])}

    return np.asarray(disk.cached("embeddings", disk.digest(REPOSITORY, texts), derive)["vectors"])
