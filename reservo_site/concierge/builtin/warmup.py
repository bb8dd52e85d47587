"""Gets the classifiers ready before members need them, and fetches the encoder when asked to."""

import logging
import sys
import threading

from django.conf import settings

from reservo_site.concierge.builtin.learning import shipped
from reservo_site.concierge.builtin.learning.encoder import download_encoder, encoder_folder
from reservo_site.concierge.builtin.policies import Library

logger = logging.getLogger(__name__)

fetch_when_warming_up = threading.Event()


def engine_status() -> str:
    if folder := encoder_folder():
        return f"The built-in engine uses n-grams and the sentence encoder in {folder}."
    if settings.RESERVO_ENCODER == "off":
        why = "RESERVO_ENCODER is off"
    elif settings.RESERVO_ENCODER != "auto":
        why = f"the encoder's files are not in {settings.RESERVO_ENCODER}"
    elif fetch_when_warming_up.is_set():
        why = "the sentence encoder is being downloaded"
    else:
        why = "the sentence encoder is missing; the fetch_encoder command gets it"
    return f"The built-in engine runs on n-grams alone: {why}."


def warm_up() -> None:
    """Members are served on n-grams until the encoder is wholly ready, so none waits for it."""
    with shipped.encoder_held_back():
        Library(shipped.shipped()).prepare()
        fetches = fetch_when_warming_up.is_set() and settings.RESERVO_ENCODER == "auto" and not encoder_folder()
        if fetches:
            try:
                download_encoder()
            except Exception as error:  # The hub's client has many errors for being offline.
                logger.warning("The encoder could not be downloaded, so the engine stays on n-grams: %s", error)
                return
        Library(shipped.load(encoder_folder())).prepare()
    if fetches:
        sys.stderr.write(f"{engine_status()}\n")
