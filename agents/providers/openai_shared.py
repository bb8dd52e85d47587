"""What OpenAI's two APIs have in common."""

import json
import os
from contextlib import suppress

import openai

from agents.interface import ModelRequest, Usage
from agents.messages import Json, ToolUse
from agents.providers.calling import make_client, token_count
from agents.records import compact


class OpenAIAdapter:
    is_remote = True

    def __init__(self, model: str, *, url: str, key: str, most_tokens: int) -> None:
        self.name, self._model, self._most_tokens = f"openai:{model}", model, most_tokens
        # The SDK insists on a key, and local servers want none.
        key = key or os.environ.get("OPENAI_API_KEY") or "no-key-needed"
        self._client = make_client(openai.OpenAI, url=url, key=key)


def system_prompt(request: ModelRequest) -> str:
    """These servers cache a repeated prefix by themselves, so the stable text goes first."""
    return f"{request.agent.instructions}\n\n{request.briefing}".strip()


def read_arguments(given: object) -> object:
    """Broken JSON stays as it came, and the tool reports it to the model."""
    if isinstance(given, str):
        with suppress(ValueError, RecursionError):
            return json.loads(given or "{}")
    return given or {}


def write_arguments(call: ToolUse) -> str:
    """Servers parse what comes back to them, so broken arguments return as none at all."""
    return compact(call.input if type(call.input) is dict else {})


def read_usage(counts: Json, *, input_name: str, output_name: str) -> Usage:
    details = counts.get(f"{input_name}_details")
    return Usage(
        input_tokens=token_count(counts, input_name),
        cached_tokens=token_count(details, "cached_tokens"),
        cache_write_tokens=token_count(details, "cache_write_tokens"),
        output_tokens=token_count(counts, output_name),
    )
