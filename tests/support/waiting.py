"""Fixtures and steps for the waitlist and check-in."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reservo_site.accounts.models import User
from reservo_site.bookings import actions
from reservo_site.bookings.actions.wait import join_waitlist
from reservo_site.bookings.models import Proposal, Space
from reservo_site.operations.background import all_jobs, run_job
from tests.support.space import at, book, stay

SLOT = ("Focus", "03-03 10:00", "12:00")


@pytest.fixture
def third(space):
    return User.objects.create_user("third", email="third@example.com")


@pytest.fixture
def taken(pro):
    return book(pro, *SLOT, title="Zanzibar")


@pytest.fixture
def checking(space):
    Space.objects.update(check_in_minutes=10)


@pytest.fixture
def run_through(clock):
    """Runs the jobs every five minutes from one moment to another."""

    def run_through(first, last):
        moment = at(first)
        while moment <= at(last):
            clock.move_to(moment.timestamp())
            run_jobs()
            moment += timedelta(minutes=5)

    return run_through


def run_jobs():
    for job in all_jobs():
        if job.name in ("no-shows", "waitlist", "offers"):
            run_job(job)


def wait(member, *slot):
    return join_waitlist(member=member, stay=stay(*slot or SLOT), now=timezone.now())


def cancel(booking):
    actions.cancel_booking(booking=booking, by=booking.member, now=timezone.now())
    run_jobs()


def open_offers():
    return list(Proposal.objects.filter(is_offer=True, status="pending").order_by("id"))
