"""The work that nobody's request starts. Every job is harmless to run twice, or in two processes at once."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import Error
from django.utils import timezone

from reservo_site.bookings.attendance.no_shows import mark_no_shows
from reservo_site.bookings.mail.notices import queue_reminders
from reservo_site.bookings.staff.approvals import chase_approvals
from reservo_site.bookings.staff.leavers import see_leavers_out
from reservo_site.bookings.waitlist.moving_along import move_along
from reservo_site.chat.dispatch import recover_turns
from reservo_site.chat.notices import mail_the_desk, mail_unseen_replies
from reservo_site.chat.offers import post_offers
from reservo_site.common.text import one_line
from reservo_site.mail.outbox import deliver_mail
from reservo_site.operations.backups import back_up_nightly
from reservo_site.operations.models import Incident, JobRun
from reservo_site.operations.process import release_free_memory
from reservo_site.operations.queue import clear_dead_workers_jobs
from reservo_site.review.retention import prune

STALE_AFTER = timedelta(minutes=15)


@dataclass(frozen=True)
class Job:
    name: str
    work: Callable[..., object]
    every_seconds: int
    is_watched: bool = False  # The admin warns when this one stops.

    def run(self) -> None:
        try:
            self.work(now=timezone.now())
        except Exception as error:
            with suppress(Error):  # The database may be what failed.
                Incident.note(self.name, one_line(f"{type(error).__name__}: {error}")[:500])
            raise
        Incident.clear(self.name)
        if self.is_watched:
            JobRun.objects.update_or_create(name=self.name, defaults={"finished_at": timezone.now()})


JOBS = [
    Job("turns", recover_turns, every_seconds=2),
    Job("leavers", see_leavers_out, every_seconds=60),
    Job("approvals", chase_approvals, every_seconds=30),
    Job("reminders", queue_reminders, every_seconds=30, is_watched=True),
    Job("no-shows", mark_no_shows, every_seconds=15),
    Job("waitlist", move_along, every_seconds=5),
    Job("offers", post_offers, every_seconds=5),
    Job("desk", mail_the_desk, every_seconds=30),
    Job("replies", mail_unseen_replies, every_seconds=30),
    Job("mail", deliver_mail, every_seconds=2),
    Job("queue", clear_dead_workers_jobs, every_seconds=30),
    Job("memory", lambda now: release_free_memory(), every_seconds=60),
    Job("retention", prune, every_seconds=3600),
    Job("backup", back_up_nightly, every_seconds=600),
]


def jobs_have_stopped(*, now: datetime) -> bool:
    return not JobRun.objects.filter(name="reminders", finished_at__gte=now - STALE_AFTER).exists()
