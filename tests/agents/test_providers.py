"""One contract for both adapters, through the real SDKs."""

from dataclasses import replace

import pytest

from agents.interface import Fault, ModelError, ModelRequest
from agents.messages import Message, Text, Thinking, ToolResult
from agents.providers import connect
from agents.records import opening_message
from tests.agents.library import TEAM
from tests.support.provider import KEY, Raw, Unfinished

pytestmark = pytest.mark.any_database

OPENING = opening_message("Find two.")


def connected(provider, protocol, key=KEY):
    provider.plays["Find two."] = [[("find_book", {"title": "Emma"}), ("find_book", {"title": "It"})], "Both found."]
    settings = provider.settings(protocol)
    return connect(settings["RESERVO_MODEL"], url=settings["RESERVO_MODEL_URL"], key=key)


@pytest.fixture(params=["anthropic", "openai"])
def protocol(request):
    return request.param


@pytest.fixture
def model(provider, protocol):
    return connected(provider, protocol)


def complete(model, *later, seconds=20):
    return model.complete(ModelRequest(TEAM.specialists["shelves"], "It is Tuesday.", [OPENING, *later], seconds))


def fault_of(model, *later, **more):
    with pytest.raises(ModelError) as caught:
        complete(model, *later, **more)
    return caught.value.fault


def answers_to(reply):
    said = Message("assistant", reply.blocks)
    return said, Message("user", tuple(ToolResult(call.id, {"shelf": 1}) for call in said.calls))


def test_a_loop_with_parallel_calls_is_accepted(model, provider):
    first = complete(model)
    said, results = answers_to(first)
    assert (first.stop_reason, [call.input for call in said.calls]) == (
        "tool_use",
        [{"title": "Emma"}, {"title": "It"}],
    )
    assert (first.usage.input_tokens, first.usage.cached_tokens, first.usage.output_tokens) == (1000, 800, 50)
    last = complete(model, said, results)
    assert (last.blocks, last.stop_reason, provider.rejections) == ((Text("Both found."),), "end_turn", [])
    assert provider.requests[0]["model"] == "test-model"


def test_the_server_rejects_unanswered_and_misplaced_results(model):
    said, results = answers_to(complete(model))
    assert fault_of(model, said, Message("user", results.blocks[:1])) == Fault.BAD_REQUEST
    assert fault_of(model, said, Message("user", (Text("Well?"),)), results) == Fault.BAD_REQUEST


def test_claude_rejects_altered_thinking_and_gets_a_cache_mark_on_the_stable_prefix(provider):
    model = connected(provider, "anthropic")
    said, results = answers_to(complete(model))
    altered = replace(said, blocks=(Thinking({**said.blocks[0].raw, "thinking": "Other."}), *said.blocks[1:]))
    assert fault_of(model, altered, results) == Fault.BAD_REQUEST
    assert provider.requests[0]["system"] == [
        {"type": "text", "text": "Find.", "cache_control": {"type": "ephemeral"}},
        {"type": "text", "text": "It is Tuesday."},
    ]


@pytest.mark.parametrize(("why", "reason"), [("length", "max_tokens"), ("refusal", "refusal")])
def test_an_unfinished_reply_says_so_even_with_calls_in_it(model, provider, why, reason):
    provider.override = Unfinished([("find_book", {"title": "Em"})], why)
    assert complete(model).stop_reason == reason


@pytest.mark.parametrize(
    ("answer", "fault", "requests"),
    [
        (Raw(500, {}), Fault.UNAVAILABLE, 2),
        (Raw(429, {}, {"Retry-After": 0}), Fault.RATE_LIMITED, 2),
        (Raw(429, {}, {"Retry-After": 3600}), Fault.RATE_LIMITED, 1),
        (Raw(404, {}), Fault.BAD_REQUEST, 1),
        (Raw(200, b"<html>"), Fault.NONSENSE, 1),
        (Raw(200, {"choices": [], "content": None}), Fault.NONSENSE, 1),
    ],
)
def test_failures_become_faults_with_few_retries(model, provider, answer, fault, requests):
    provider.override = answer
    assert (fault_of(model), len(provider.requests)) == (fault, requests)


def test_a_call_ends_at_its_deadline(model, provider):
    provider.hold("Find two.")
    assert fault_of(model, seconds=0.2) == Fault.TIMEOUT


def test_a_rejected_key_is_not_in_the_error(provider, protocol):
    with pytest.raises(ModelError) as caught:
        complete(connected(provider, protocol, key="wrong-dummy-key"))
    assert (caught.value.fault, caught.value.__context__) == (Fault.BAD_KEY, None)
    assert "provided: [key]" in str(caught.value)


def test_a_local_servers_sloppy_calls_are_put_right(provider):
    model = connected(provider, "openai")
    calls = [{"function": {"name": "find_book", "arguments": given}} for given in ({"title": "It"}, '{"title": ')]
    message = {"content": "<think>Hmm.</think>Looking.", "tool_calls": calls}
    provider.override = Raw(200, {"choices": [{"message": message, "finish_reason": "stop"}]})
    said, results = answers_to(complete(model))
    assert (said.text, [call.input for call in said.calls]) == ("Looking.", [{"title": "It"}, '{"title": '])
    assert len({call.id for call in said.calls}) == 2
    complete(model, said, results)
    assert provider.rejections == []
    assert {"max_tokens", "parallel_tool_calls"} <= provider.requests[0].keys()
