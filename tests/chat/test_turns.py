import re
import time
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from agents.models import ModelPrice
from reservo_site.bookings.models import Booking
from reservo_site.chat import dispatch, running
from reservo_site.chat.intake import accept_message
from reservo_site.chat.models import Turn
from reservo_site.concierge import answering
from reservo_site.review.models import TurnTally
from tests.support.provider import FANOUT, QUOTE, RULES
from tests.support.space import NOW, book, client_for

pytestmark = pytest.mark.both_databases


def poll_address(response):
    return re.search(r'hx-get="([^"]+)"', response.text)[1]


def eventually(read, wanted):
    deadline = time.monotonic() + 20
    while (found := read()) != wanted and time.monotonic() < deadline:
        time.sleep(0.02)
    assert found == wanted


def test_the_page_works_with_plain_posts_and_keeps_a_refused_text(pro):
    client = client_for(pro)
    for _ in range(2):  # A double click.
        page = client.post(
            "/chat/send/", {"text": "Book Focus tomorrow 10 to 11. <b>Thanks</b>", "key": "k"}, follow=True
        )
    turn = Turn.objects.get()
    assert "&lt;b&gt;Thanks&lt;/b&gt;" in page.text
    assert "<b>" not in page.text
    assert "default-src 'self'" in page["Content-Security-Policy"]
    for _ in range(2):
        client.post(f"/chat/turns/{turn.pk}/confirm/{turn.proposals.get().pk}/")
    assert (Booking.objects.count(), Turn.objects.count()) == (1, 2)
    refused = client.post("/chat/send/", {"text": "x" * 2001, "conversation": turn.conversation_id})
    assert refused.status_code == 400
    assert "x" * 2001 in refused.text


def test_a_click_on_an_alternative_proposes_it_with_no_model_call(chat, basic):
    book(basic, "Focus", "03-03 10:00", "11:00")
    turn = chat.say("Book Focus tomorrow 10 to 11")
    chat.client.post(f"/chat/turns/{turn['id']}/pick/1/")
    picked = Turn.objects.latest("id")
    assert (picked.trace, str(picked.proposals.get().stays[0])) == (None, "Studio, Wednesday 3 March, 10:00–11:00")


def test_a_message_that_shows_no_language_keeps_the_conversations(chat):
    assert [
        chat.say(text)["language"] for text in ("reserva Focus mañana una hora", "16:00", "ok", "is there wifi?")
    ] == ["es", "es", "es", "en"]


def test_a_crash_gives_a_failed_turn_for_review_and_frees_the_conversation(chat, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(running, "answer_message", lambda *args, **more: 1 / 0)
        turn = chat.send("hello").json()
    assert (turn["status"], Turn.objects.get().needs_review) == ("failed", True)
    assert "Division" not in str(turn)
    chat.say("hello")


def test_a_turn_whose_process_died_runs_again_and_at_last_gives_up(pro, monkeypatch):
    monkeypatch.setattr(dispatch, "start_in_background", running.run_turn)
    for attempts, status in ((1, "done"), (dispatch.MOST_ATTEMPTS, "failed")):
        turn, _ = accept_message(member=pro, conversation=None, text="hello", now=NOW)
        Turn.objects.filter(pk=turn.pk).update(status="running", attempts=attempts)
        dispatch.recover_turns(now=timezone.now())
        assert Turn.objects.get(pk=turn.pk).status == "running"
        dispatch.recover_turns(now=NOW + timedelta(minutes=1))
        assert Turn.objects.get(pk=turn.pk).status == status


@pytest.mark.django_db(transaction=True)
def test_progress_can_be_polled_and_one_turn_runs_at_a_time(chat, llm):
    gate = llm.hold(RULES)
    accepted = chat.send(FANOUT, prefer="respond-async")
    assert accepted.status_code == 202
    progress = [{"agent": "booking_agent", "done": True}, {"agent": "policy_agent", "done": False}]
    eventually(lambda: chat.client.get(accepted["Location"]).json()["progress"], progress)
    assert chat.send(QUOTE).status_code == 409
    gate.set()
    eventually(lambda: chat.client.get(accepted["Location"]).json()["status"], "done")


@pytest.mark.django_db(transaction=True)
def test_a_stopped_turn_proposes_nothing_and_keeps_its_trace(chat, llm, pro):
    text = "Book Focus tomorrow from 10 to 11"
    gate = llm.hold(text)
    turn = chat.send(text, prefer="respond-async").json()
    eventually(lambda: len(llm.requests), 1)
    assert chat.post(f"turns/{turn['id']}/stop/").json()["status"] == "stopped"
    gate.set()
    eventually(Turn.objects.filter(trace__isnull=False).count, 1)
    assert (Turn.objects.get().status, pro.proposals.count()) == ("stopped", 0)


def test_a_poll_is_empty_until_the_turn_moves_on(pro):
    turn, _ = accept_message(member=pro, conversation=None, text="¿Qué salas hay?", now=NOW)
    client, htmx = client_for(pro), {"HX-Request": "true"}
    address = poll_address(client.get(turn.conversation.get_absolute_url()))
    assert client.get(address, headers=htmx).status_code == 204
    Turn.objects.update(progress=[{"done": False, "agent": "policy_agent"}])
    news = client.get(address, headers=htmx)
    assert ("Agente de políticas: trabajando" in news.text, news["HX-Retarget"]) == (True, "this")
    assert client.get(poll_address(news), headers=htmx).status_code == 204


def test_only_its_member_can_poll_a_turn(pro, basic):
    turn, _ = accept_message(member=pro, conversation=None, text="hello", now=NOW)
    address = poll_address(client_for(pro).get(turn.conversation.get_absolute_url()))
    polls = [client.get(address, headers={"HX-Request": "true"}) for client in (Client(), client_for(basic))]
    assert [poll.status_code for poll in polls] == [401, 404]


def test_a_poll_starts_a_dead_turn_again(pro, clock, monkeypatch):
    monkeypatch.setattr(dispatch, "start_in_background", running.run_turn)
    turn, _ = accept_message(member=pro, conversation=None, text="hello", now=NOW)
    client = client_for(pro)
    address = poll_address(client.get(turn.conversation.get_absolute_url()))
    clock.shift(timedelta(minutes=1))
    assert "Hello! I can" in client.get(address, headers={"HX-Request": "true"}).text


def test_a_crash_while_composing_keeps_the_trace_for_staff_alone(chat, monkeypatch):
    monkeypatch.setattr(answering, "compose", lambda *args, **more: 1 / 0)
    answer, turn = chat.say(QUOTE), Turn.objects.get()
    assert (answer["trace"]["runs"], turn.outcome, turn.needs_review) == ([], "failed", True)
    assert sorted(run.agent for run in turn.trace.runs.all()) == ["booking_agent", "supervisor"]


@pytest.mark.django_db(transaction=True)
def test_what_a_stopped_turn_cost_is_counted(chat, llm, settings):
    ModelPrice.objects.create(model=settings.RESERVO_MODEL, output=1)
    gates = [llm.hold(QUOTE), llm.hold(RULES)]
    turn = chat.send(FANOUT, prefer="respond-async").json()
    eventually(lambda: len(llm.requests), 3)
    chat.post(f"turns/{turn['id']}/stop/")
    eventually(lambda: list(TurnTally.objects.values_list("turns", "cost_micros")), [(1, 50)])
    for gate in gates:
        gate.set()


def test_only_the_newest_answers_choices_can_be_pressed(chat):
    for _ in range(2):
        chat.say("book a room tomorrow from 10 to 11")
    page = chat.client.get(f"/chat/{chat.id}/").text
    assert re.findall(r'<button[^>]* name="text"\s+value="Focus"( disabled)?>', page) == [" disabled", ""]
