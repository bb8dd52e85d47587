"""Giving up a place on the waitlist."""

from datetime import datetime

from django.utils.translation import gettext as _, gettext_lazy

from reservo_site.bookings.action import Action
from reservo_site.bookings.drafts import draft
from reservo_site.bookings.models import Booking, Price, Proposal, Wait
from reservo_site.bookings.refusals import NothingToChange
from reservo_site.bookings.waitlist.places import leave_waitlist


class LeaveWaitlist(Action):
    name, label, done = "leave_wait", gettext_lazy("Leave the waitlist"), gettext_lazy("Off the waitlist: %(stay)s")
    turn = 0

    def renew(self, now: datetime) -> Proposal:
        return propose_leaving(wait=self.wait, now=now)

    def carry_out(self, now: datetime) -> list[Booking]:
        leave_waitlist(wait=self.wait, now=now)
        return []

    def opposite(self, now: datetime) -> list[Proposal]:
        return [self.renew_as("wait", now, **self.wait.meeting)]

    def check_terms(self, current: Proposal) -> None:
        """Leaving is free, and has none."""

    @property
    def wait(self) -> Wait:
        return Wait.objects.get(pk=self.proposal.wait_id or 0)

    @property
    def amount_cents(self) -> None:
        return None


def propose_leaving(*, wait: Wait, now: datetime) -> Proposal:
    if not Wait.objects.open(now).filter(pk=wait.pk).exists():
        raise NothingToChange(_("You are no longer on the waitlist for that."))
    proposal = draft(LeaveWaitlist.name, wait.member, [wait.stay], now=now, price=Price())
    proposal.wait = wait
    return proposal
