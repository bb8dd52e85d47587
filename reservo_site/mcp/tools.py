"""One MCP tool for each capability in the registry that makes sense outside a chat."""

from functools import cache

from django.utils import timezone
from mcp import types
from mcp.shared.exceptions import MCPError

from agents.messages import Json
from reservo_site.accounts.models import User
from reservo_site.chat.intake import TooManyMessages
from reservo_site.concierge.capability import Capability, registry
from reservo_site.mcp.calls import CallFailed, run_call
from reservo_site.mcp.results import Result


def offered() -> dict[str, Capability]:
    return {capability.tool.name: capability for capability in registry().values() if not capability.chat_only}


def tools() -> list[types.Tool]:
    return [
        types.Tool(
            name=name,
            description=capability.tool.description,
            input_schema=capability.tool.schema,
            output_schema=_result_schema(),
            annotations=types.ToolAnnotations(
                read_only_hint=not capability.proposes, destructive_hint=False, open_world_hint=False
            ),
        )
        for name, capability in offered().items()
    ]


@cache
def _result_schema() -> Json:
    return Result.model_json_schema(mode="serialization")


def call(member: User, name: str, arguments: Json) -> types.CallToolResult:
    if name not in offered():
        raise MCPError(types.INVALID_PARAMS, f"There is no such tool. There are: {', '.join(offered())}.")
    now = timezone.now()
    try:
        result = Result.of(run_call(member, offered()[name].tool, arguments, now=now), now=now)
    except (CallFailed, TooManyMessages) as error:
        return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
    # As the protocol advises, the text repeats the data for clients that read nothing else.
    content = types.TextContent(text=result.model_dump_json(exclude_none=True))
    return types.CallToolResult(content=[content], structured_content=result.model_dump(mode="json"))
