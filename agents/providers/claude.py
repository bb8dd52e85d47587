"""Anthropic's Messages API.

It sends no temperature, forced tool choice or prefill, which later models answer with a 400.
"""

from typing import Any

import anthropic

from agents.interface import Fault, ModelError, ModelRequest, Reply, Usage
from agents.messages import Block, Json, Message, Text, Thinking, ToolResult, ToolUse
from agents.providers.calling import call_provider, encoded, token_count
from agents.providers.clients import Clients
from agents.records import compact


class ClaudeModel:
    is_remote = True

    def __init__(self, model: str, *, url: str, key: str, most_tokens: int) -> None:
        self.name, self._model, self._most_tokens = f"anthropic:{model}", model, most_tokens
        self._clients = Clients(lambda: anthropic.Anthropic(api_key=key or None, base_url=url or None, max_retries=0))

    def complete(self, request: ModelRequest) -> Reply:
        with self._clients.lend() as client:
            return self._complete(request, client)

    def _complete(self, request: ModelRequest, client: anthropic.Anthropic) -> Reply:
        if not (client.api_key or client.auth_token or client.credentials):
            raise ModelError(Fault.BAD_KEY, "No key is set.")
        # Tools come before the system prompt in the cached prefix, so this one mark covers both.
        system: list[Json] = [
            {"type": "text", "text": request.agent.instructions, "cache_control": {"type": "ephemeral"}}
        ]
        if request.briefing:
            system.append({"type": "text", "text": request.briefing})
        body = {
            "model": self._model,
            "max_tokens": self._most_tokens,
            "system": system,
            "messages": [_message(message) for message in request.messages],
            "tools": [
                {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
                for tool in request.agent.tools
            ],
        }
        return call_provider(
            lambda timeout: _reply(
                client.post("/v1/messages", content=encoded(body), cast_to=object, options={"timeout": timeout})
            ),
            sdk=anthropic,
            key=client.api_key or client.auth_token or "",
            seconds=request.timeout_seconds,
        )


def _message(message: Message) -> Json:
    return {"role": message.role, "content": [_block(block) for block in message.blocks]}


def _block(block: Block) -> Json:
    if isinstance(block, Thinking):
        return block.raw
    if isinstance(block, ToolResult):
        return {**block.as_json(), "content": compact(block.content)}
    return block.as_json()


def _reply(answer: Any) -> Reply:
    blocks: list[Block] = []
    for block in answer["content"]:
        if block["type"] == "tool_use":
            blocks.append(ToolUse(str(block["id"]), str(block["name"]), block.get("input")))
        elif block["type"] in ("thinking", "redacted_thinking"):
            blocks.append(Thinking(block))
        elif block["type"] == "text" and block["text"].strip():  # An empty text block is refused when sent back.
            blocks.append(Text(block["text"]))
    fresh, cached, written, output = (
        token_count(answer.get("usage"), f"{name}_tokens")
        for name in ("input", "cache_read_input", "cache_creation_input", "output")
    )
    usage = Usage(fresh + cached + written, cached, written, output)
    return Reply(tuple(blocks), str(answer.get("stop_reason")), usage)
