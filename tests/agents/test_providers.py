"""One contract for every adapter, through the real SDKs."""

import json
from dataclasses import replace

import httpx2
import pytest

from agents.interface import Fault, ModelError, ModelRequest, Usage
from agents.messages import Message, Text, Thinking, ToolResult
from agents.providers import connect
from agents.providers.openai_responses import ResponsesModel
from agents.records import opening_message
from tests.agents.library import TEAM
from tests.support.processes import free_port
from tests.support.provider import KEY, Raw, Unfinished

OPENING = opening_message("Find two.")


def connected(provider, protocol, key=KEY):
    provider.plays["Find two."] = [[("find_book", {"title": "Emma"}), ("find_book", {"title": "It"})], "Both found."]
    if protocol == "responses":  # `connect` chooses it only for OpenAI's own address.
        return ResponsesModel("test-model", url=f"{provider.url}/v1", key=key, most_tokens=4096)
    settings = provider.settings(protocol)
    return connect(settings["RESERVO_MODEL"], url=settings["RESERVO_MODEL_URL"], key=key)


@pytest.fixture(params=["anthropic", "openai", "responses"])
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


@pytest.mark.parametrize(
    ("why", "reason"), [("length", "max_tokens"), ("refusal", "refusal"), ("abort", "abort"), ("error", "error")]
)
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


@pytest.mark.parametrize(
    ("url", "variable", "adapter"),
    [
        ("", None, "ResponsesModel"),
        ("https://eu.api.openai.com/v1", None, "ResponsesModel"),
        ("https://api.openai.com.example/v1", None, "OpenAIModel"),
        ("", "http://127.0.0.1:9/v1", "OpenAIModel"),
    ],
)
def test_only_openai_itself_gets_the_responses_api(monkeypatch, url, variable, adapter):
    if variable:
        monkeypatch.setenv("OPENAI_BASE_URL", variable)
    assert type(connect("openai:test-model", url=url, key=KEY)).__name__ == adapter  # Nothing is sent.


def test_responses_are_not_stored_and_a_failed_one_is_tried_again(provider):
    provider.override = Raw(200, {"status": "failed", "error": {"code": "server_error", "message": "Oops."}})
    assert fault_of(connected(provider, "responses")) == Fault.UNAVAILABLE
    assert [request["store"] for request in provider.requests] == [False, False]


@pytest.mark.parametrize(
    ("host", "limit"),
    [
        ("a.services.ai.azure.com", "max_completion_tokens"),
        ("a.cognitiveservices.azure.com", "max_completion_tokens"),
        ("a.openai.azure.com", "max_completion_tokens"),
        ("notopenai.com", "max_tokens"),
    ],
)
def test_each_host_gets_the_token_limit_by_the_name_that_it_reads(monkeypatch, host, limit):
    sent = []

    def answer(transport, request):  # In place of the network.
        sent.append(json.loads(request.read()))
        return httpx2.Response(200, json={"choices": [{"message": {"content": "Hello."}}]})

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", answer)
    complete(connect("openai:test-model", url=f"https://{host}/openai/v1", key=KEY))
    assert sent[0].keys() & {"max_tokens", "max_completion_tokens"} == {limit}


def test_tokens_written_to_the_cache_are_counted(model, provider, protocol):
    details = {"cached_tokens": 600, "cache_write_tokens": 300}
    usage = {
        "anthropic": {"input_tokens": 100, "cache_read_input_tokens": 600, "cache_creation_input_tokens": 300},
        "openai": {"prompt_tokens": 1000, "prompt_tokens_details": details},
        "responses": {"input_tokens": 1000, "input_tokens_details": details},
    }
    provider.override = Raw(200, {"content": [], "choices": [{"message": {}}], "output": [], "usage": usage[protocol]})
    assert complete(model).usage == Usage(1000, 600, 300, 0)


def test_a_failed_connection_says_why(provider, protocol):
    provider.url = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(ModelError, match="refused"):
        complete(connected(provider, protocol))


def test_a_malformed_url_is_a_fault_that_does_not_quote_it(provider, protocol):
    provider.url = "http://user:hunter/2@127.0.0.1:9"
    with pytest.raises(ModelError, match="bad host or port") as caught:
        connected(provider, protocol)
    assert ("hunter" in str(caught.value), caught.value.__context__) == (False, None)
