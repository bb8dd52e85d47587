"""Loads the network before members need it, and fetches the encoder when asked to."""

import logging
import sys
import threading

from django.conf import settings

from reservo_site.concierge.builtin.network.pieces import download_encoder, encoder_folder
from reservo_site.concierge.builtin.network.running import network
from reservo_site.concierge.builtin.policies import read_policies

logger = logging.getLogger(__name__)

fetch_when_warming_up = threading.Event()


def engine_status() -> str:
    if folder := encoder_folder():
        return f"The built-in engine uses the whole vocabulary of the encoder in {folder}."
    if settings.RESERVO_ENCODER == "off":
        why = "RESERVO_ENCODER is off"
    elif settings.RESERVO_ENCODER != "auto":
        why = f"the encoder's files are not in {settings.RESERVO_ENCODER}"
    elif fetch_when_warming_up.is_set():
        why = "the encoder is being downloaded"
    else:
        why = "the encoder is missing; the fetch_encoder command gets it"
    return f"The built-in engine runs on the vocabulary that ships with it: {why}."


def warm_up() -> None:
    """Members are served on the shipped vocabulary until the download is over, so none waits for it."""
    network().sense_of("")
    read_policies()
    if fetch_when_warming_up.is_set() and settings.RESERVO_ENCODER == "auto" and not encoder_folder():
        try:
            download_encoder()
        except Exception as error:  # The hub's client has many errors for being offline.
            logger.warning("The encoder could not be downloaded, so the shipped vocabulary stays: %s", error)
            return
        read_policies()
        sys.stderr.write(f"{engine_status()}\n")
