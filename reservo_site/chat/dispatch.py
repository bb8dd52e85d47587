"""Where a turn runs (in the request, on a thread or on a worker), and what happens if it dies there."""

import time
from datetime import datetime, timedelta

from django.conf import settings

from reservo_site.chat.models import Conversation, Turn
from reservo_site.chat.running import give_up, new_lease, run_turn
from reservo_site.chat.threads import run_on_a_thread
from reservo_site.common.threads import release_connection
from reservo_site.concierge.providers import BUILTIN

MOST_ATTEMPTS = 3
LONGEST_WAIT = timedelta(minutes=5)


def start_in_background(turn_id: int) -> None:
    if settings.RESERVO_WORKERS:
        from reservo_site.chat.tasks import answer_turn

        answer_turn.defer(turn_id=turn_id)
    else:
        run_on_a_thread(turn_id)


def start(turn: Turn) -> None:
    """The built-in engine answers sooner than a first poll would ask, so it runs in the request."""
    if settings.RESERVO_MODEL == BUILTIN and not settings.RESERVO_WORKERS:
        run_turn(turn.pk)
        turn.refresh_from_db()
    else:
        start_in_background(turn.pk)


def run_to_the_end(turn: Turn, *, is_new: bool) -> Turn | None:
    """Returns the answered turn if it ran here, so that the caller need not read it back."""
    if is_new and settings.RESERVO_WORKERS:
        start_in_background(turn.pk)
    elif is_new and (answered := run_turn(turn.pk)):
        return answered
    unfinished = Turn.objects.filter(pk=turn.pk, lease_until__isnull=False)
    deadline = time.monotonic() + settings.RESERVO_TURN_SECONDS + settings.RESERVO_LEASE_SECONDS
    pause = 0.02
    while unfinished.exists() and time.monotonic() < deadline:
        release_connection()
        time.sleep(pause := min(pause * 1.5, 0.5))
    return None


def recover_turns(*, now: datetime, conversation: Conversation | None = None) -> None:
    """Run again the turns whose process died, and give up on those that keep dying or that nothing picks up."""
    overdue = Turn.objects.filter(lease_until__lt=now)
    for turn in overdue.filter(conversation=conversation) if conversation else overdue:
        row = overdue.filter(pk=turn.pk)
        if turn.attempts >= MOST_ATTEMPTS or now - turn.created_at > LONGEST_WAIT:
            give_up(turn, row)
        elif row.update(status=Turn.Status.QUEUED, progress=[], lease_until=new_lease()):
            start_in_background(turn.pk)
