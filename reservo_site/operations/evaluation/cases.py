"""The file of cases: one conversation a line. docs/models.md describes the fields."""

from datetime import datetime
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from pydantic import BaseModel, Field, ValidationError

SHIPPED = Path(__file__).with_name("cases.jsonl")
Row = dict[str, Any]


class Given(BaseModel):
    member: str
    room: str
    start: datetime
    end: datetime


class Expected(BaseModel):
    say: str
    facts: list[Row] = []
    # Left out: none but earlier ones shown again. Null: not checked.
    proposals: list[Row] | None = None
    pattern: str | None = None
    agents: list[str] | None = None
    writes: bool = False


class Case(BaseModel):
    id: str
    kind: str = "other"
    lang: str | None = None
    member: str = "pro"
    now: datetime = datetime.fromisoformat("2027-03-02T09:30")
    given: list[Given] = []
    turns: list[Expected] = Field(min_length=1)
    bookings: list[Row] | None = None


def read_cases(path: Path) -> list[Case]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise CommandError(f"Cannot read {path} as UTF-8 text: {error}") from None
    cases = []
    for number, line in enumerate(lines, 1):
        try:
            cases += [Case.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            problem = error.errors()[0]
            raise CommandError(f"Line {number}: {'.'.join(map(str, problem['loc']))} {problem['msg']}") from None
    return cases
