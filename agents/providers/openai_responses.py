"""The Responses API, for OpenAI itself, whose reasoning models may refuse tools on Chat Completions."""

import openai
from openai.types.responses import FunctionToolParam, Response, ResponseInputItemParam

from agents.interface import Fault, ModelError, ModelRequest, Reply
from agents.messages import Block, Json, Message, Text, Thinking, ToolUse
from agents.providers.calling import call_provider
from agents.providers.openai_shared import OpenAIAdapter, read_arguments, read_usage, system_prompt, write_arguments
from agents.records import compact

_UNFINISHED = {"max_output_tokens": "max_tokens", "content_filter": "refusal"}
_FAULTS = {"server_error": Fault.UNAVAILABLE, "rate_limit_exceeded": Fault.RATE_LIMITED}


class ResponsesModel(OpenAIAdapter):
    def complete(self, request: ModelRequest) -> Reply:
        # A strict schema can have neither optional arguments nor a free-form object.
        tools = [
            FunctionToolParam(
                type="function", name=tool.name, description=tool.description, parameters=tool.schema, strict=False
            )
            for tool in request.agent.tools
        ]

        def send(timeout: float) -> Reply:
            answer = self._client.responses.create(
                model=self._model,
                instructions=system_prompt(request),
                input=[item for message in request.messages for item in _items(message)],
                tools=tools,
                max_output_tokens=self._most_tokens,
                store=False,  # Or OpenAI would keep members' messages for at least 30 days.
                timeout=timeout,
            )
            return _reply(answer)

        return call_provider(send, sdk=openai, key=self._client.api_key, seconds=request.timeout_seconds)


def _items(message: Message) -> list[ResponseInputItemParam]:
    for block in message.blocks:
        if isinstance(block, Thinking) and "output" in block.raw:
            return list(block.raw["output"])
    items: list[ResponseInputItemParam] = [
        {"type": "function_call_output", "call_id": result.tool_use_id, "output": compact(result.content)}
        for result in message.results
    ]
    if message.text:
        items.append({"role": message.role, "content": message.text})
    for call in message.calls:
        items.append(
            {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": write_arguments(call)}
        )
    return items


def _reply(answer: Response) -> Reply:
    if answer.error:
        raise ModelError(_FAULTS.get(answer.error.code, Fault.BAD_REQUEST), str(answer.error.message))
    parts = [part for item in answer.output if item.type == "message" for part in item.content]
    calls = [
        ToolUse(str(item.call_id), str(item.name), read_arguments(item.arguments))
        for item in answer.output
        if item.type == "function_call"
    ]
    blocks: list[Block] = [Text(part.text) for part in parts if part.type == "output_text" and part.text.strip()]
    if calls:
        # With nothing stored there, the reasoning must go back with the items that followed it, ids and phase intact.
        blocks = [Thinking({"output": [item.to_dict() for item in answer.output]}), *blocks, *calls]

    if any(part.type == "refusal" for part in parts):
        stop_reason = "refusal"
    elif answer.status == "completed":
        stop_reason = "tool_use" if calls else "end_turn"
    else:
        reason = str(answer.incomplete_details.reason if answer.incomplete_details else answer.status)
        stop_reason = _UNFINISHED.get(reason, reason)
    counts: Json = answer.usage.to_dict() if answer.usage else {}
    return Reply(tuple(blocks), stop_reason, read_usage(counts, input_name="input_tokens", output_name="output_tokens"))
