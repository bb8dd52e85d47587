"""Every attribute that can hold a member's words, in the conventions' JSON. A model's thinking is in none."""

from collections.abc import Iterator, Sequence

from agents.messages import Json, Message, Text, ToolResult, ToolUse
from agents.records import Run, compact
from agents.store import storable
from reservo_site.chat.models import Turn


def of_turn(turn: Turn) -> Json:
    return of_chat([Message("user", (Text(turn.text),))], [Message("assistant", (Text(turn.answer),))])


def of_run(run: Run) -> Json:
    return of_chat(run.history[:1], [Message("assistant", (Text(run.text),))] if run.text else [])


def of_chat(asked: Sequence[Message], replies: Sequence[Message]) -> Json:
    output = [_message(reply) | {"finish_reason": "tool_call" if reply.calls else "stop"} for reply in replies]
    return {"gen_ai.input.messages": _json([*map(_message, asked)]), "gen_ai.output.messages": _json(output)}


def of_tool(call: ToolUse, result: ToolResult | None) -> Json:
    outcome = {"gen_ai.tool.call.result": _json(result.content)} if result else {}
    return {"gen_ai.tool.call.arguments": _json(call.input), **outcome}


def _message(message: Message) -> Json:
    return {"role": "tool" if message.results else message.role, "parts": [*_parts(message)]}


def _parts(message: Message) -> Iterator[Json]:
    for block in message.blocks:
        match block:
            case Text():
                yield {"type": "text", "content": block.text}
            case ToolUse():
                yield {"type": "tool_call", "id": block.id, "name": block.name, "arguments": block.input}
            case ToolResult():
                yield {"type": "tool_call_response", "id": block.tool_use_id, "response": block.content}


def _json(value: object) -> str:
    return compact(storable(value))  # Half a surrogate pair would spoil the whole batch.
