"""Invented spaces' policies, and questions that one of them or none answers."""

from dataclasses import dataclass, field
from pathlib import Path

from reservo_site.concierge.builtin.policies import passages_of

HELD_OUT = 8  # One space in so many.


@dataclass
class InventedSpace:
    is_held_out: bool
    policies: dict[str, list[str]] = field(default_factory=dict)  # The passages of each slug.
    questions: list[tuple[str, str]] = field(default_factory=list)  # Each after the slug that answers it, or "none".


def invented_spaces() -> list[InventedSpace]:
    spaces: list[InventedSpace] = []
    for line in Path(__file__).with_name("spaces.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            spaces.append(InventedSpace(is_held_out=len(spaces) % HELD_OUT == 1))
        elif line.startswith("="):
            slug, title, text = map(str.strip, line[1:].split("|", 2))
            spaces[-1].policies[slug] = passages_of(title, text)
        elif line and not line.startswith("#"):
            slug, _, question = line.partition(": ")
            spaces[-1].questions.append((slug, question))
    return spaces
