"""Facts that release 1.0.0 stored take today's form, in turns and in their traces' results."""

from collections.abc import Callable
from typing import Any

from django.db import migrations

BATCH = 500


def renew(facts: list[dict[str, Any]]) -> bool:
    """Whether any was old."""
    before = repr(facts)
    for fact in facts:
        if fact["kind"] == "statement":
            fact["month"] = fact["month"][:7]
        if fact["kind"] == "quote":
            fact.setdefault("breakdown", [{"kind": "room", "amount_cents": fact["price_cents"]}])
        if (known := fact.get("known", {})).keys() & {"weekly", "weeks"}:
            known.pop("weekly", None)
            known.setdefault("repeat", "week")
            if weeks := known.pop("weeks", None):
                known.setdefault("count", weeks)
    return repr(facts) != before


def facts_in(history: list[dict[str, Any]]) -> list[dict[str, Any]]:
    results = [block for message in history for block in message["content"] if block["type"] == "tool_result"]
    return [fact for result in results for fact in result["content"].get("facts", [])]


def rewrite(rows: Any, field: str, facts_of: Callable[[Any], list[dict[str, Any]]]) -> None:
    done = 0
    while batch := list(rows.filter(pk__gt=done).order_by("id").only(field)[:BATCH]):
        rows.bulk_update([row for row in batch if renew(facts_of(getattr(row, field)))], [field])
        done = batch[-1].pk


def renew_facts(apps: Any, schema_editor: Any) -> None:
    rewrite(apps.get_model("chat", "Turn").objects, "facts", list)
    rewrite(apps.get_model("agents", "AgentRun").objects, "history", facts_in)


class Migration(migrations.Migration):
    dependencies = [("agents", "0001_initial"), ("chat", "0009_no_subjects")]

    operations = [migrations.RunPython(renew_facts, migrations.RunPython.noop)]
