"""The state machine, on commands alone: no word of any language is read here."""

from datetime import date, time

import pytest

from reservo_site.bookings.which_bookings import Description, Selection
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.commands import AskFee, Choose, Set, Start
from reservo_site.concierge.dialogue.machine import apply_commands
from reservo_site.concierge.dialogue.slots import Clock, Day, Slots
from reservo_site.concierge.dialogue.state import State
from reservo_site.concierge.situation import Situation
from tests.support.space import NOW, book

THURSDAY = date(2027, 3, 4)
PENDING = Details(action="book", room="Focus", date=THURSDAY, start=time(10), minutes=60, replaces=7)


@pytest.fixture
def run(pro):
    return lambda *commands, state=None: apply_commands(commands, state or State(), Situation(pro, NOW))


def command(kind, action, *variants, **more):
    return kind(action=action, words="", variants=variants or (Slots(),), **more)


def work(agenda):
    return [[(step.agent, step.details) for step in chain] for chain in agenda.chains]


def test_setting_a_slot_keeps_the_rest_and_a_bare_hour_is_the_open_one(run):
    agenda = run(command(Set, "book", Slots(start=Clock(4))), state=State("proposed", [PENDING]))
    assert work(agenda) == [[("booking_agent", PENDING.but(start=time(16)))]]


def test_a_new_request_takes_what_it_leaves_unsaid_but_replaces_nothing(run):
    agenda = run(command(Start, "book"), state=State("answered", [PENDING.but(action="quote")]))
    assert work(agenda) == [[("booking_agent", PENDING.but(replaces=None))]]


def test_choosing_takes_the_option_whole(run):
    state = State("refused", [PENDING], choices=[PENDING, PENDING.but(room="Studio")])
    assert work(run(command(Choose, "book", options=(1,)), state=state))[0][0][1].room == "Studio"


def test_a_day_with_two_readings_is_asked_about(run):
    agenda = run(command(Start, "book", Slots(room="Focus", day=Day(THURSDAY, rival=date(2027, 4, 3)))))
    assert (agenda.chains, len(agenda.questions[0].readings)) == ([], 2)


def test_a_selection_that_fits_two_bookings_is_asked_about_unless_both_are_meant(run, pro):
    ids = [book(pro, room, "03-04 10:00", "11:00").pk for room in ("Focus", "Studio")]
    thursday = (Description(days=(THURSDAY,)),)
    assert run(command(Start, "cancel", selection=Selection(thursday))).questions[0].unclear == ["booking"]
    assert work(run(command(Start, "cancel", selection=Selection(thursday, several=True))))[0][0][1].booking_ids == ids


def test_a_fee_question_rides_with_the_quote_and_other_parts_stand_alone(run):
    fee = AskFee(action="policy", words="fee?")
    agenda = run(fee, command(Start, "quote", Slots(room="Focus")), command(Start, "plan"))
    assert [(chain[0].agent, chain[0].details.then_ask) for chain in agenda.chains] == [
        ("booking_agent", "fee?"),
        ("pricing_agent", None),
    ]
