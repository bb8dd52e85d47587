"""Whatever a card shows can be picked, and the words that a button sends are understood."""

import html
import re

import pytest

from reservo_site.bookings.models import Booking, Extra, Plan, Proposal, Room, Wait
from reservo_site.chat.agent_lanes import lanes_of
from reservo_site.chat.models import Turn
from reservo_site.chat.running import store_answer
from reservo_site.concierge.answer import Answer
from reservo_site.concierge.details import Details
from reservo_site.concierge.refusals import RefusalFact
from tests.support.space import book, facts, offer, proposed

BUTTON = re.compile(r'<button[^>]*name="text"\s+value="([^"]+)"')


def page_of(chat):
    """The newest turn."""
    return chat.client.get(f"/chat/{chat.id}/").text.rpartition("<article")[2].partition("</article>")[0]


def sayings(chat):
    return [*map(html.unescape, BUTTON.findall(page_of(chat)))]


def press(chat, route, number=0):
    chat.client.post(re.findall(rf'hx-post="([^"]+/{route}/\d+/)"', page_of(chat))[number])
    return [(one.action, str(one.stays[0])) for one in Turn.objects.latest("id").proposals.all()]


@pytest.mark.parametrize("opening", ["Which rooms are there?", "¿Qué salas hay?"])
def test_a_room_a_day_a_start_and_a_length_are_tapped_into_a_proposal(chat, opening):
    chat.say(opening)
    press(chat, "request", 1)
    for _ in ("day", "start", "length"):
        turn = chat.say(sayings(chat)[1])
    assert proposed(turn) == [("book", "Studio", "03-03 09:00", "10:00")]


def test_an_hour_of_the_strip_proposes_what_is_free_of_it(chat, basic):
    book(basic, "Focus", "03-03 08:30", "10:15")
    chat.say("When is Focus free tomorrow?")
    assert press(chat, "pick", 1) == [("book", "Focus, Wednesday 3 March, 10:15–11:15")]
    chat.client.post(f"/chat/turns/{Turn.objects.earliest('id').pk}/pick/0/")
    assert Proposal.objects.filter(status="pending").count() == 1
    chat.say("When is Focus free tomorrow?")
    assert press(chat, "pick", 0) == [("book", "Focus, Wednesday 3 March, 08:00–08:30")]


def test_a_listed_booking_is_cancelled_only_by_a_proposal_and_only_by_its_member(chat, pro, basic):
    book(pro, "Focus", "03-03 10:00", "11:00")
    other = book(basic, "Studio", "03-03 10:00", "11:00")
    turn = chat.say("My bookings")
    assert press(chat, "cancel") == [("cancel", "Focus, Wednesday 3 March, 10:00–11:00")]
    assert chat.client.post(f"/chat/turns/{turn['id']}/cancel/{other.pk}/").status_code == 404
    assert not Booking.objects.exclude(status="confirmed").exists()


@pytest.mark.parametrize(
    ("ask", "yes", "waits"),
    [
        ("Book Focus tomorrow 10 to 11", "yes", "What am I waiting for?"),
        ("Reserva Focus mañana de 10 a 11", "sí", "¿En qué listas de espera estoy?"),
    ],
)
def test_the_waitlist_is_joined_and_left_by_button(chat, basic, ask, yes, waits):
    book(basic, "Focus", "03-03 10:00", "11:00")
    chat.say(ask)
    assert press(chat, "wait") == [("wait", "Focus, Wednesday 3 March, 10:00–11:00")]
    chat.say(yes)
    chat.say(waits)
    assert press(chat, "leave") == [("leave_wait", "Focus, Wednesday 3 March, 10:00–11:00")]


@pytest.mark.parametrize("ask", ["What extras are there?", "¿Qué extras hay?"])
def test_an_extra_is_added_by_button(chat, pro, ask):
    Extra.objects.create(slug="lunch", name_en="lunch", name_es="almuerzo", price_cents=900, per="booking")
    book(pro, "Focus", "03-04 10:00", "11:00")
    chat.say(ask)
    assert [(one["action"], one["price_cents"]) for one in chat.say(*sayings(chat))["proposals"]] == [("edit", 2900)]


def test_the_text_does_not_repeat_a_card(chat, pro):
    book(pro, "Studio", "03-04 10:00", "11:00")
    for text in ("Book Focus tomorrow 10 to 11", "My bookings"):
        chat.say(text)
        assert page_of(chat).partition('class="flow"')[0].count("March, 10:00–11:00</p>") == 1
        assert not re.search("•|I can book", page_of(chat).partition('class="flow"')[0])
    chat.say("What do I owe this month?")
    assert 'href="/statement/?month=2027-03' in page_of(chat)


def test_a_plan_and_a_price_have_their_cards(chat, pro):
    Plan.objects.update(included_minutes=120)
    book(pro, "Focus", "03-04 10:00", "10:30")
    chat.say("How many included hours do I have left?")
    assert re.search(r'<progress\s+max="120"\s+value="90"', page_of(chat))
    chat.say("How much is Studio for three hours?")
    assert facts(chat.say("Why that price?"), "arithmetic")
    answer = page_of(chat).partition('class="flow"')[0]
    assert "$120.00" in answer
    assert "•" not in answer


def test_the_lanes_tell_a_split_from_a_handoff_and_a_chain(chat):
    def lanes(text):
        trace = Turn.objects.get(pk=chat.say(text)["id"]).trace
        return [[(stage.follows, stage.run["agent"]) for stage in lane] for lane in lanes_of(trace)]

    assert lanes("Quote Focus for 3 hours. What if I don't show up?") == [
        [(None, "booking_agent"), ("handoff", "policy_agent")]
    ]
    assert sorted(lanes("Compare Focus and Studio and book the cheaper on Friday 4 to 5. Can I bring guests?")) == [
        [(None, "policy_agent")],
        [(None, "pricing_agent"), ("chain", "booking_agent")],
    ]


def test_each_waitlist_button_asks_for_its_own_booking_with_title_guests_and_extras(chat, pro, basic):
    book(basic, "Focus", "03-03 10:00", "11:00")
    Extra.objects.create(slug="coffee", name_en="Coffee", name_es="Café", price_cents=300)
    meeting = {"title": "Kickoff", "guests": ["ana@example.com"], "extras": {"coffee": 1}}
    known = Details(action="book", room="Focus", date="2027-03-03", start="10:00", minutes=60, **meeting)
    refusals = [RefusalFact(reason="taken", message="Taken.", known=one) for one in (known.but(room="Studio"), known)]
    store_answer(turn := offer(pro, chat.id, 0), Answer.of(refusals))
    assert press(chat, "wait", 1) == [("wait", "Focus, Wednesday 3 March, 10:00–11:00")]
    chat.say("yes")
    assert Wait.objects.values(*meeting).get() == meeting
    assert chat.client.post(f"/chat/turns/{turn.pk}/wait/2/").status_code == 404


def test_the_list_marks_the_bookings_that_await_approval(chat, pro):
    Room.objects.filter(name="Focus").update(needs_approval=True)
    book(pro, "Studio", "03-03 09:00", "10:00")
    book(pro, "Focus", "03-03 10:00", "11:00")
    chat.say("My bookings")
    assert re.findall("Waiting for approval|<strong>(?:Focus|Studio)", page_of(chat)) == [
        "<strong>Studio",
        "<strong>Focus",
        "Waiting for approval",
    ]


def test_book_on_an_older_card_proposes_that_cards_quote(chat):
    chat.say("How much is Focus on Friday from 10 to 12?")
    (address,) = re.findall(r'hx-post="([^"]+/request/\d+/)"', page_of(chat))
    chat.say("How much is Focus on Monday from 3 to 4?")
    chat.client.post(address)
    assert str(Proposal.objects.get().stays[0]) == "Focus, Friday 5 March, 10:00–12:00"


def test_the_card_of_a_priced_change_proposes_the_move(chat, pro):
    book(pro, "Focus", "03-04 10:00", "11:00")
    chat.say("How much would it cost if I moved it to Studio?")
    assert press(chat, "request") == [("move", "Studio, Thursday 4 March, 10:00–11:00")]


def test_several_of_one_kind_are_one_card_whose_button_does_all_or_none(chat, pro):
    for day in ("03-04", "03-05", "03-08", "03-09"):
        book(pro, "Focus", f"{day} 10:00", "11:00")
    turn = chat.say("Cancel all my bookings except Friday's")
    page = page_of(chat)
    assert (page.count('class="card proposal"'), page.count(">Confirm<"), "Confirm all" in page) == (1, 1, False)
    assert "I can cancel 3 bookings, from Thursday 4 March to Tuesday 9 March, at no charge. You keep Focus on" in page
    assert "Shall I go ahead" not in page.partition('class="flow')[0]
    chat.post(f"proposals/{turn['proposals'][0]['id']}/decline/")
    chat.client.post(f"/chat/turns/{turn['id']}/card/cancel/confirm/")
    assert not Booking.objects.filter(status="cancelled")
    chat.client.post(f"/chat/turns/{Turn.objects.latest('id').pk}/card/cancel/confirm/")
    assert Booking.objects.filter(status="cancelled").count() == 2
