"""Chat Completions, as OpenAI, Ollama, llama.cpp and vLLM speak it."""

import json
import os
import re
from contextlib import suppress
from typing import Any

import openai

from agents.interface import ModelRequest, Reply, Usage
from agents.messages import Block, Json, Message, Text, Thinking, ToolUse
from agents.providers.calling import call_provider, token_count
from agents.records import compact

INLINE_THINKING = re.compile(r"<think>(.*?)(?:</think>|\Z)", re.DOTALL)
UNFINISHED = {"length": "max_tokens", "content_filter": "refusal"}


class OpenAIModel:
    is_remote = True

    def __init__(self, model: str, *, url: str, key: str, most_tokens: int) -> None:
        self.name, self._model = f"openai:{model}", model
        # The SDK insists on a key, and local servers want none.
        key = key or os.environ.get("OPENAI_API_KEY") or "no-key-needed"
        self._client = openai.OpenAI(api_key=key, base_url=url or None, max_retries=0)
        # OpenAI refuses max_tokens for its newer models, and Ollama reads nothing else.
        hosted = self._client.base_url.host.endswith(("openai.com", "openai.azure.com"))
        self._limit = {"max_completion_tokens" if hosted else "max_tokens": most_tokens}

    def complete(self, request: ModelRequest) -> Reply:
        # These servers cache a repeated prefix by themselves, so the stable text goes first.
        system = {"role": "system", "content": f"{request.agent.instructions}\n\n{request.briefing}".strip()}
        body: dict[str, Any] = {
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
        return call_provider(
            # As `extra_body`, the long parts skip the SDK's slow walk over their types.
            lambda timeout: _reply(
                self._client.chat.completions.create(model=self._model, messages=[], extra_body=body, timeout=timeout),
                request,
            ),
            sdk=openai,
            key=self._client.api_key,
            seconds=request.timeout_seconds,
        )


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
    choice = answer.choices[0]
    message = choice.message
    content = message.content or ""
    blocks: list[Block] = [
        Thinking({"thinking": thought, "field": field})
        for field in ("reasoning_content", "reasoning")
        if (thought := getattr(message, field, None))
    ]
    blocks += [Thinking({"thinking": thought}) for thought in INLINE_THINKING.findall(content)]
    if text := INLINE_THINKING.sub("", content).rpartition("</think>")[2].strip():
        blocks.append(Text(text))

    calls = message.tool_calls or []
    used = {call.id for earlier in request.messages for call in earlier.calls}
    for call in calls:
        call_id = str(call.id) if call.id and call.id not in used else f"reservo_call_{len(used)}"
        used.add(call_id)
        blocks.append(ToolUse(call_id, str(call.function.name), _arguments(call.function.arguments)))

    # Some servers say "stop" after tool calls, so the calls decide, unless the reply is unfinished.
    stop_reason = UNFINISHED.get(choice.finish_reason, "tool_use" if calls else "end_turn")
    usage = Usage(
        input_tokens=token_count(getattr(answer.usage, "prompt_tokens", 0)),
        cached_tokens=token_count(getattr(getattr(answer.usage, "prompt_tokens_details", None), "cached_tokens", 0)),
        output_tokens=token_count(getattr(answer.usage, "completion_tokens", 0)),
    )
    return Reply(tuple(blocks), "refusal" if message.refusal else stop_reason, usage)


def _arguments(given: object) -> object:
    """Broken JSON stays as it came, and the tool reports it to the model."""
    if isinstance(given, str):
        with suppress(ValueError, RecursionError):
            return json.loads(given or "{}")
    return given or {}
