"""The sentences that the engine learns from. A capability's are in its own folder.

In a request to change something, <angle brackets> mark the words that no capability can honour.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from reservo_site.concierge.capability import registry

LANGUAGES_DIR = Path(__file__).parent / "languages"
LANGUAGES = sorted(folder.name for folder in LANGUAGES_DIR.iterdir() if (folder / "vocabulary.toml").exists())
MARKED = re.compile(r"<[^<>]*>")
COMMONEST = ("book", "move", "cancel", "quote", "availability", "policy")
ALIKE = dict.fromkeys(("tag", "greeting", "thanks"), "chatter") | {"addition": "condition", "help": "offtopic"}


@dataclass(frozen=True)
class Example:
    label: str  # A capability, "policy:TOPIC", or a kind of talk.
    text: str


@cache
def role_of(label: str) -> str:
    """The part that a clause plays in its message. Whole messages are too few to tell every label apart."""
    name = label.partition(":")[0]
    if name in registry() and name not in COMMONEST:
        return "change" if registry()[name].proposes else "question"
    return ALIKE.get(name, name)


def example_files(language: str) -> dict[str, Path]:
    """By the label that their lines have, before any [section]."""
    files = {name: capability.folder / f"examples.{language}.txt" for name, capability in registry().items()}
    return {"": LANGUAGES_DIR / language / "talk.txt"} | {name: path for name, path in files.items() if path.exists()}


def _lines(path: Path) -> list[str]:
    return [line for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()) if line[:1] not in "#"]


@cache
def clause_examples(language: str) -> list[Example]:
    examples = []
    for name, path in example_files(language).items():
        label = name
        for line in _lines(path):
            if line.startswith("["):
                label = f"{name}:{line.strip('[]')}".lstrip(":")
            else:
                examples.append(Example(label, line))
    return examples


@cache
def message_examples(language: str) -> list[list[Example]]:
    """Whole messages, cut into their clauses."""
    lines = _lines(LANGUAGES_DIR / language / "messages.txt")
    return [[Example(*clause.split(": ", 1)) for clause in line.split(" | ")] for line in lines]


def all_examples(language: str) -> list[Example]:
    return [*clause_examples(language), *(clause for message in message_examples(language) for clause in message)]
