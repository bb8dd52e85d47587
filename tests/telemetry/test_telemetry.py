"""Turns as traces, from the real exporter to a receiver on loopback."""

import json

import pytest

from reservo_site.chat.models import Turn
from reservo_site.chat.running import stopped_turn_traced, turn_finished
from reservo_site.telemetry import export
from tests.support.collector import Collector, attributes
from tests.support.processes import free_port, wait_until
from tests.support.provider import FANOUT, HANDOFF, QUOTE, RULES, Raw

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.parametrize("llm", ["anthropic"], indirect=True)]


@pytest.fixture
def collector(monkeypatch, settings, llm):
    with Collector() as collector:
        settings.OTEL_ENDPOINT = collector.url
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
        monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "10")
        provider = export.start_exporting()
        collector.flush = provider.force_flush
        yield collector
        collector.awake.set()
        provider.shutdown()
        for signal in (turn_finished, stopped_turn_traced):
            signal.disconnect(dispatch_uid=export.__name__)


def received(collector):
    collector.flush()
    return collector.spans


def named(spans, name):
    [span] = [span for span in spans if span.name == name]
    return span


def below(spans, parent):
    return [span.name for span in spans if span.parent_span_id == parent.span_id]


def test_cache_writes_have_the_conventions_name(chat, collector):
    chat.say(HANDOFF)
    names = {name for span in received(collector) for name in attributes(span) if ".cache_" in name}
    assert names == {"gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_write.input_tokens"}


def test_langfuse_gets_its_version_beside_the_operators_headers(collector, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Basic%20dummy")
    assert export.collector_accepts()
    assert (collector.headers["x-langfuse-ingestion-version"], collector.headers["Authorization"]) == (
        "4",
        "Basic dummy",
    )


def test_a_fanout_is_one_trace_with_its_branches_side_by_side(chat, llm, collector):
    gates = [llm.hold(QUOTE), llm.hold(RULES)]
    turn = chat.send(FANOUT, prefer="respond-async").json()
    wait_until(lambda: len(llm.requests) == 3)
    for gate in gates:
        gate.set()
    spans = wait_until(lambda: len(collector.spans) == 12 and collector.spans)
    root, booking, policy = (named(spans, f"invoke_agent {n}") for n in ("reservo", "booking_agent", "policy_agent"))
    assert (len({span.trace_id for span in spans}), attributes(root)["reservo.turn.id"]) == (1, turn["id"])
    assert below(spans, root) == ["invoke_agent supervisor", booking.name, policy.name]
    assert below(spans, booking) == ["chat test-model", "execute_tool get_quote", "chat test-model"]
    assert booking.start_time_unix_nano < policy.end_time_unix_nano
    assert policy.start_time_unix_nano < booking.end_time_unix_nano
    chats = [attributes(span) for span in spans if span.name.startswith("chat")]
    tokens = ("input_tokens", "cache_read.input_tokens", "output_tokens")
    assert [sum(one[f"gen_ai.usage.{name}"] for one in chats) for name in tokens] == [5000, 4000, 250]
    assert {(one["gen_ai.operation.name"], one["gen_ai.provider.name"]) for one in chats} == {("chat", "anthropic")}


def test_a_handoff_is_linked_to_its_sender(chat, collector):
    chat.say(HANDOFF)
    spans = received(collector)
    links = [(span.name, link.span_id) for span in spans for link in span.links]
    assert links == [("invoke_agent policy_agent", named(spans, "invoke_agent booking_agent").span_id)]


def test_members_text_leaves_only_if_asked_for_and_thinking_never(chat, llm, collector, settings):
    llm.plays["Xylophone"] = [[("Xylophone", {"word": "Xylophone"})], Raw(400, {"error": {"message": "Xylophone"}})]
    for text in (HANDOFF, "Xylophone"):
        chat.say(text)
    assert "execute_tool unknown" in [span.name for span in received(collector)]
    assert [word for word in (b"Focus", b"show up", b"Xylophone") if word in b"".join(collector.bodies)] == []
    collector.bodies.clear()
    settings.RESERVO_OTEL_CONTENT = True
    chat.say(HANDOFF)
    spans = received(collector)
    asked = json.loads(attributes(named(spans, "invoke_agent reservo"))["gen_ai.input.messages"])
    assert asked == [{"role": "user", "parts": [{"type": "text", "content": HANDOFF}]}]
    assert "6000" in attributes(named(spans, "execute_tool get_quote"))["gen_ai.tool.call.result"]
    assert b"musing" not in b"".join(collector.bodies)


def test_a_failed_model_is_marked_beside_the_engine_that_took_over(chat, llm, collector):
    llm.override = Raw(429, {}, {"Retry-After": 600})
    chat.say(QUOTE)
    spans = received(collector)
    failed = {span.name: attributes(span)["error.type"] for span in spans if span.status.code}
    assert failed == {"invoke_agent supervisor": "rate_limited", "chat test-model": "rate_limited"}
    assert "chat builtin" in [span.name for span in spans]


def test_a_stopped_turn_is_one_trace(chat, llm, collector):
    gate = llm.hold(FANOUT)
    turn = chat.send(FANOUT, prefer="respond-async").json()
    wait_until(lambda: llm.requests)
    chat.post(f"turns/{turn['id']}/stop/")
    gate.set()
    wait_until(lambda: "invoke_agent supervisor" in [span.name for span in collector.spans])
    assert attributes(named(collector.spans, "invoke_agent reservo"))["reservo.turn.outcome"] == "stopped"


def test_turns_go_on_while_the_collector_hangs_or_refuses(chat, collector):
    collector.awake.clear()
    chat.say(FANOUT)
    assert collector.called.wait(30)
    chat.say(FANOUT)
    assert (Turn.objects.filter(outcome="answered").count(), collector.bodies) == (2, [])
    collector.status = 400
    collector.awake.set()
    assert ("$60.00" in chat.say(FANOUT)["answer"], received(collector)) == (True, [])


def test_doctor_tries_the_collector(collector, doctor, monkeypatch):
    assert doctor("telemetry").startswith("ok: The collector accepts traces, which go without")
    collector.status = 401
    assert "OTEL_EXPORTER_OTLP_HEADERS" in doctor("telemetry")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setattr(export, "PROBE_SECONDS", 0.1)
    assert doctor("telemetry").startswith("BROKEN")
