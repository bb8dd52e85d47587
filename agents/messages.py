"""What agents and models say to each other, whichever provider is behind the model."""

from dataclasses import dataclass
from typing import Any, Literal

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Text:
    text: str

    def as_json(self) -> Json:
        return {"type": "text", "text": self.text}


@dataclass(frozen=True, slots=True)
class Thinking:
    """The provider's own block, which must go back to it unchanged and to nobody else."""

    raw: Json

    def as_json(self) -> Json:
        return {"type": "thinking", "thinking": self.raw.get("thinking", "")}


@dataclass(frozen=True, slots=True)
class ToolUse:
    id: str
    name: str
    input: Any  # Whatever the model wrote; the tool validates it.

    def as_json(self) -> Json:
        return {"type": "tool_use", "id": self.id, "name": self.name, "input": self.input}


@dataclass(frozen=True, slots=True)
class ToolResult:
    tool_use_id: str
    content: Json
    is_error: bool = False

    def as_json(self) -> Json:
        return {
            "type": "tool_result",
            "tool_use_id": self.tool_use_id,
            "content": self.content,
            "is_error": self.is_error,
        }


Block = Text | Thinking | ToolUse | ToolResult


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant"]
    blocks: tuple[Block, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(block.text.strip() for block in self.blocks if isinstance(block, Text)).strip()

    @property
    def calls(self) -> list[ToolUse]:
        return [block for block in self.blocks if isinstance(block, ToolUse)]

    @property
    def results(self) -> list[ToolResult]:
        return [block for block in self.blocks if isinstance(block, ToolResult)]

    def as_json(self) -> Json:
        return {"role": self.role, "content": [block.as_json() for block in self.blocks]}
