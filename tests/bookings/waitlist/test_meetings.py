"""A wait keeps the title, guests and extras of the booking that it stands for."""

from datetime import timedelta

import pytest

from reservo_site.bookings import proposals
from reservo_site.bookings.action import action_of
from reservo_site.bookings.actions.wait import propose_wait
from reservo_site.bookings.models import Extra, Wait
from reservo_site.chat.models import Turn
from reservo_site.concierge.capability import read_facts
from reservo_site.concierge.dialogue import settling
from reservo_site.concierge.situation import Situation
from reservo_site.mail.models import Mail
from tests.bookings.waitlist.test_waitlist import BODY, confirm
from tests.support.space import NOW, Chat, book, client_for, stay
from tests.support.waiting import SLOT, cancel, open_offers

MEETING = {"title": "Budget", "guests": ["ana@example.com"], "extras": {"coffee": 2}}
ASKED = 'Focus tomorrow 10-12, titled "Budget", with coffee for 2, and invite ana@example.com'


@pytest.fixture(autouse=True)
def coffee(taken):
    return Extra.objects.create(slug="coffee", name_en="coffee", name_es="café", price_cents=300, notice_minutes=120)


def meeting_of(row):
    return {name: getattr(row, name) for name in MEETING}


def join(member):
    return confirm(propose_wait(member=member, stay=stay(*SLOT), now=NOW, **MEETING))


def test_the_offer_books_the_meeting_that_was_waited_for_at_the_price_shown(taken, basic):
    assert join(basic).price_cents == 5600
    cancel(taken)
    booking = confirm(*open_offers()).results.get()
    assert (meeting_of(booking), booking.price_cents) == (MEETING, 5600)


def test_an_offers_mail_names_an_extra_that_can_no_longer_be_had(taken, basic):
    join(basic)
    Extra.objects.update(is_active=False)
    cancel(taken)
    assert "It comes without coffee" in Mail.objects.get(subject__startswith="Held").body


@pytest.mark.parametrize(
    "messages",
    [
        [f"book {ASKED}", "let me know if it frees up"],
        [f"book {ASKED}", "Put me on the waitlist for Focus tomorrow 10-12"],
    ],
)
def test_the_chat_takes_the_meeting_onto_the_waitlist(basic, messages):
    chat = Chat(basic)
    answer = [chat.say(message) for message in messages][-1]["answer"]
    assert all(word in answer for word in ("Budget", "ana@example.com", "coffee"))
    chat.say("yes")
    assert meeting_of(Wait.objects.get()) == MEETING


def test_a_refusal_holds_all_that_waiting_needs(basic):
    (refusal,) = read_facts(Chat(basic).say(f"book {ASKED}")["facts"])
    (proposal,) = settling.request(refusal.known.but(action="wait"), Situation(basic, NOW)).proposals
    assert (proposal.action, proposal.stays, meeting_of(proposal)) == ("wait", [stay(*SLOT)], MEETING)


def test_an_alternative_that_has_gone_meanwhile_is_the_one_to_wait_for(basic, third):
    (refusal,) = read_facts(Chat(basic).say(f"book {ASKED}")["facts"])
    row = next(row for row in refusal.stays if row.room != "Focus")
    book(third, row.room, *SLOT[1:])
    (again,) = settling.pick_alternative(row, refusal, Situation(basic, NOW)).facts
    assert settling.request(again.known.but(action="wait"), Situation(basic, NOW)).proposals[0].stays == [
        stay(row.room, *SLOT[1:])
    ]


def test_the_api_takes_the_meeting_and_refuses_what_a_booking_would(basic):
    def post(**more):
        return client_for(basic).post("/api/v1/waits/", BODY | more, "application/json").json()

    assert post(guests=["nobody"])["reason"] == "bad_address"
    assert post(guests=[f"{n}@example.com" for n in range(9)])["reason"] == "capacity"
    assert post(extras={"caviar": 1})["reason"] == "unknown_extra"
    assert post(**MEETING).items() >= MEETING.items()


def test_a_slot_that_has_freed_up_is_proposed_with_the_meeting(taken, basic):
    asked = propose_wait(member=basic, stay=stay(*SLOT), now=NOW, **MEETING)
    cancel(taken)
    again = proposals.propose_again(asked, now=NOW)
    assert (again.action, meeting_of(again)) == ("book", MEETING)


def test_undoing_leaving_brings_the_meeting_back(basic):
    left = confirm(*action_of(join(basic)).opposite(NOW))
    assert meeting_of(*action_of(left).opposite(NOW)) == MEETING


def test_an_offer_names_the_extras_that_it_is_too_late_for(taken, basic, clock):
    join(basic)
    clock.shift(timedelta(hours=23))
    cancel(taken)
    assert meeting_of(*open_offers()) == MEETING | {"extras": {}}
    assert "It comes without coffee, which can no longer be ordered." in Turn.objects.get(is_offer=True).answer


def test_an_extra_that_is_now_sold_by_the_booking_is_offered_once(taken, basic):
    join(basic)
    Extra.objects.update(per=Extra.Per.BOOKING)
    cancel(taken)
    assert open_offers()[0].extras == {"coffee": 1}
