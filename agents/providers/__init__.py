"""Remote models behind the model interface. Each SDK is slow to import, so none loads until it is used."""

import os
import re

from agents.interface import Model

PROVIDERS = ("anthropic", "openai")
_OPENAI_ITSELF = re.compile(r"https://([\w-]+\.)*api\.openai\.com(:443)?(/|$)", re.IGNORECASE)


class UnknownProvider(ValueError):
    pass


def split_name(name: str) -> tuple[str, str]:
    provider, _, model = name.partition(":")
    if provider not in PROVIDERS or not model:
        raise UnknownProvider(f"{name!r} is not a model. Use builtin, anthropic:NAME or openai:NAME.")
    return provider, model


def connect(name: str, *, url: str = "", key: str = "", most_tokens: int = 4096) -> Model:
    """`name` is `anthropic:NAME` or `openai:NAME`. With no `key`, the SDK's usual variable is read.

    `most_tokens` bounds each reply, thinking included. Raises `ModelError` if the SDK's client cannot be made.
    """
    provider, model = split_name(name)
    if provider == "anthropic":
        from agents.providers.claude import ClaudeModel

        return ClaudeModel(model, url=url, key=key, most_tokens=most_tokens)
    address = url or os.environ.get("OPENAI_BASE_URL")
    if not address or _OPENAI_ITSELF.match(address):
        from agents.providers.openai_responses import ResponsesModel

        return ResponsesModel(model, url=url, key=key, most_tokens=most_tokens)
    from agents.providers.openai_compatible import OpenAIModel

    return OpenAIModel(model, url=url, key=key, most_tokens=most_tokens)
