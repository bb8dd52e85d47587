"""Chat Completions, as OpenAI, Ollama, llama.cpp and vLLM speak it."""

import json
import os
import re
from contextlib import suppress
from typing import Any

import openai

from agents.interface import ModelRequest, Reply, Usage
from agents.messages import Block, Json, Message, Text, Thinking, ToolUse
from agents.providers.calling import call_provider, encoded, token_count
from agents.providers.clients import Clients
from agents.records import compact

INLINE_THINKING = re.compile(r"<think>(.*?)(?:</think>|\Z)", re.DOTALL)
UNFINISHED = {"length": "max_tokens", "content_filter": "refusal"}


class OpenAIModel:
    is_remote = True

    def __init__(self, model: str, *, url: str, key: str, most_tokens: int) -> None:
        self.name, self._model = f"openai:{model}", model
        # The SDK insists on a key, and local servers want none.
        key = key or os.environ.get("OPENAI_API_KEY") or "no-key-needed"
        self._clients = Clients(lambda: openai.OpenAI(api_key=key, base_url=url or None, max_retries=0))
        # OpenAI refuses max_tokens for its newer models, and Ollama reads nothing else.
        hosted = self._clients.first.base_url.host.endswith(("openai.com", "openai.azure.com"))
        self._limit = {"max_completion_tokens" if hosted else "max_tokens": most_tokens}

    def complete(self, request: ModelRequest) -> Reply:
        # These servers cache a repeated prefix by themselves, so the stable text goes first.
        system = {"role": "system", "content": f"{request.agent.instructions}\n\n{request.briefing}".strip()}
        body: Json = {
            "model": self._model,
            "messages": [system, *(part for message in request.messages for part in _messages(message))],
            **self._limit,
        }
        if request.agent.tools:
            body["parallel_tool_calls"] = True
            body["tools"] = [
                {
                    "type": "function",
                    "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema},
                }
                for tool in request.agent.tools
            ]

        def send(timeout: float) -> Reply:
            options: openai.RequestOptions = {"timeout": timeout, "security": {"bearer_auth": True}}
            with self._clients.lend() as client:
                answer = client.post("/chat/completions", content=encoded(body), cast_to=object, options=options)
            return _reply(answer, request)

        return call_provider(send, sdk=openai, key=self._clients.first.api_key, seconds=request.timeout_seconds)


def _messages(message: Message) -> list[Json]:
    if results := message.results:
        return [{"role": "tool", "tool_call_id": r.tool_use_id, "content": compact(r.content)} for r in results]
    sent: Json = {"role": message.role, "content": message.text}
    if calls := message.calls:
        sent["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                # Servers parse what comes back to them, so broken arguments return as none at all.
                "function": {"name": call.name, "arguments": compact(call.input if type(call.input) is dict else {})},
            }
            for call in calls
        ]
    for block in message.blocks:
        if isinstance(block, Thinking) and block.raw.get("field"):
            sent[block.raw["field"]] = block.raw["thinking"]
    return [sent]


def _reply(answer: Any, request: ModelRequest) -> Reply:
    choice = answer["choices"][0]
    message = choice["message"]
    content = message.get("content") or ""
    blocks: list[Block] = [
        Thinking({"thinking": thought, "field": field})
        for field in ("reasoning_content", "reasoning")
        if (thought := message.get(field))
    ]
    blocks += [Thinking({"thinking": thought}) for thought in INLINE_THINKING.findall(content)]
    if text := INLINE_THINKING.sub("", content).rpartition("</think>")[2].strip():
        blocks.append(Text(text))

    calls = message.get("tool_calls") or []
    used = {call.id for earlier in request.messages for call in earlier.calls}
    for call in calls:
        given_id, function = call.get("id"), call["function"]
        call_id = str(given_id) if given_id and given_id not in used else f"reservo_call_{len(used)}"
        used.add(call_id)
        blocks.append(ToolUse(call_id, str(function.get("name")), _arguments(function.get("arguments"))))

    # Some servers say "stop" after tool calls, so the calls decide, unless the reply is unfinished.
    stop_reason = UNFINISHED.get(choice.get("finish_reason"), "tool_use" if calls else "end_turn")
    counts = answer.get("usage") or {}
    usage = Usage(
        input_tokens=token_count(counts, "prompt_tokens"),
        cached_tokens=token_count(counts.get("prompt_tokens_details"), "cached_tokens"),
        output_tokens=token_count(counts, "completion_tokens"),
    )
    return Reply(tuple(blocks), "refusal" if message.get("refusal") else stop_reason, usage)


def _arguments(given: object) -> object:
    """Broken JSON stays as it came, and the tool reports it to the model."""
    if isinstance(given, str):
        with suppress(ValueError, RecursionError):
            return json.loads(given or "{}")
    return given or {}
