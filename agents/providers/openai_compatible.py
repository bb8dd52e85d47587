"""Chat Completions, as Ollama, llama.cpp, vLLM and Azure speak it."""

import re
from typing import cast

import openai
from openai.types.chat import ChatCompletionFunctionToolParam, ChatCompletionMessageParam

from agents.interface import ModelRequest, Reply
from agents.messages import Block, Json, Message, Text, Thinking, ToolUse
from agents.providers.calling import call_provider
from agents.providers.openai_shared import OpenAIAdapter, read_arguments, read_usage, system_prompt, write_arguments
from agents.records import compact

INLINE_THINKING = re.compile(r"<think>(.*?)(?:</think>|\Z)", re.DOTALL)
UNFINISHED = {"length": "max_tokens", "model_length": "max_tokens", "content_filter": "refusal"}
# Any other reason, such as vLLM's "abort" and "error", leaves a fragment.
_FINISHED = {"stop", "tool_calls", "function_call", "eos", "eos_token", "stop_sequence", "end_turn"}
# These refuse max_tokens for their newer models, and Ollama reads nothing else.
_HOSTED = (".openai.com", ".openai.azure.com", ".services.ai.azure.com", ".cognitiveservices.azure.com")


class OpenAIModel(OpenAIAdapter):
    def complete(self, request: ModelRequest) -> Reply:
        system = {"role": "system", "content": system_prompt(request)}
        messages = [system, *(part for message in request.messages for part in _messages(message))]
        tools = [
            ChatCompletionFunctionToolParam(
                type="function",
                function={"name": tool.name, "description": tool.description, "parameters": tool.schema},
            )
            for tool in request.agent.tools
        ]
        is_hosted = self._client.base_url.host.endswith(_HOSTED)

        def send(timeout: float) -> Reply:
            answer = self._client.chat.completions.create(
                model=self._model,
                messages=cast(list[ChatCompletionMessageParam], messages),
                tools=tools or openai.omit,
                parallel_tool_calls=True if tools else openai.omit,
                max_completion_tokens=self._most_tokens if is_hosted else openai.omit,
                max_tokens=openai.omit if is_hosted else self._most_tokens,
                timeout=timeout,
            )
            # Compatible servers stray from the SDK's types, which it does not enforce.
            return _reply(answer.to_dict(warnings=False), request)

        return call_provider(send, sdk=openai, key=self._client.api_key, seconds=request.timeout_seconds)


def _messages(message: Message) -> list[Json]:
    if results := message.results:
        return [{"role": "tool", "tool_call_id": r.tool_use_id, "content": compact(r.content)} for r in results]
    sent: Json = {"role": message.role, "content": message.text}
    if calls := message.calls:
        sent["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": write_arguments(call)}}
            for call in calls
        ]
    for block in message.blocks:
        if isinstance(block, Thinking) and block.raw.get("field"):
            sent[block.raw["field"]] = block.raw["thinking"]
    return [sent]


def _reply(answer: Json, request: ModelRequest) -> Reply:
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
        blocks.append(ToolUse(call_id, str(function.get("name")), read_arguments(function.get("arguments"))))

    reason = str(choice.get("finish_reason") or "stop")
    if message.get("refusal"):
        stop_reason = "refusal"
    elif reason in _FINISHED:  # Some servers say "stop" after tool calls, so the calls decide.
        stop_reason = "tool_use" if calls else "end_turn"
    else:
        stop_reason = UNFINISHED.get(reason, reason)
    usage = read_usage(answer.get("usage") or {}, input_name="prompt_tokens", output_name="completion_tokens")
    return Reply(tuple(blocks), stop_reason, usage)
