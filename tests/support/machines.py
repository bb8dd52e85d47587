"""State machines whose steps may be refused, and which so must show that enough of them were not."""

from collections import Counter
from contextlib import suppress

from django.db import transaction
from hypothesis import seed, settings
from hypothesis.stateful import RuleBasedStateMachine, multiple, run_state_machine_as_test

from reservo_site.bookings.models import BookingEvent, Charge, IssuedStatement
from reservo_site.bookings.refusals import Refusal
from tests.support.environment import SOAK

RUNS, ENOUGH = (300, 50) if SOAK else (10, 5)
MOST_ROUNDS = 10


class Changes(RuleBasedStateMachine):
    """Each run starts from the test's database, and what it wrote is counted before it is rolled back."""

    def __init__(self, done):
        super().__init__()
        self.done, self.start = done, transaction.savepoint()

    def teardown(self):
        try:
            self.done.update(BookingEvent.objects.values_list("kind", flat=True))
            self.done.update(Charge.objects.values_list("kind", flat=True))
            self.done["statement"] += IssuedStatement.objects.count()
        finally:
            transaction.savepoint_rollback(self.start)

    def attempt(self, action, **arguments):
        with suppress(Refusal):
            return action(by=self.actor, now=self.now, **arguments)
        return multiple()

    def wait_for(self, booking):
        """Until it starts. Waiting at random seldom gets that far."""
        booking.refresh_from_db()
        self.now = max(self.now, booking.starts_at)


def run_until_each_is_done(machine, kinds, *, steps):
    """`kinds` are those of booking events and of charges, and "statement".

    Hypothesis draws on the constants in our source, so any edit changes what a seed plays. A round that falls short
    is therefore followed by another.
    """
    done = Counter()
    for round_ in range(MOST_ROUNDS):
        start = seed(round_)(lambda: machine(done))
        run_state_machine_as_test(start, settings=settings(max_examples=RUNS, stateful_step_count=steps))
        too_rare = {kind: done[kind] for kind in kinds if done[kind] < ENOUGH}
        if not too_rare:
            return
    raise AssertionError(f"Carried out fewer than {ENOUGH} times: {too_rare}")
