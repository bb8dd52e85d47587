"""The threads on which turns run, in a web process or a worker."""

import logging
from concurrent.futures import Future

from django.conf import settings

from reservo_site.chat.running import run_turn
from reservo_site.common.threads import Threads

logger = logging.getLogger(__name__)


turn_threads = Threads(name="turn", size=settings.RESERVO_TURNS_AT_ONCE)


def run_on_a_thread(turn_id: int) -> Future[None]:
    def run_and_log() -> None:
        try:
            run_turn(turn_id)
        except Exception:
            logger.exception("Turn %s was interrupted, and will run again when its lease ends", turn_id)

    return turn_threads.submit(run_and_log)
