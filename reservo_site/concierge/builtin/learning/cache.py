"""What is derived from examples, kept per user and keyed by content, so that a new space starts in seconds."""

import hashlib
import logging
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from django.conf import settings

logger = logging.getLogger(__name__)

Arrays = dict[str, Any]
KEPT_OF_EACH_KIND = 12


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:20]


def path_of(kind: str, key: str) -> Path:
    return Path(settings.RESERVO_CACHE_DIR) / f"{kind}-{key}.npz"


def read(path: Path) -> Arrays | None:
    with suppress(OSError, ValueError, EOFError, BadZipFile), path.open("rb") as file:
        return dict(np.load(file))
    return None


def cached(kind: str, key: str, derive: Callable[[], Arrays]) -> Arrays:
    path = path_of(kind, key)
    if (arrays := read(path)) is not None:
        return arrays
    arrays = derive()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            np.savez(draft, **arrays)
        os.replace(draft.name, path)
        for old in newest_first(kind)[KEPT_OF_EACH_KIND:]:
            old.unlink(missing_ok=True)
    except OSError as error:
        logger.warning("Cannot write to the cache, so this will be derived again at the next start: %s", error)
    return arrays


def newest_first(kind: str) -> list[Path]:
    return sorted(Path(settings.RESERVO_CACHE_DIR).glob(f"{kind}-*.npz"), key=os.path.getmtime, reverse=True)
