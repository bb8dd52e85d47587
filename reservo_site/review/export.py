"""Traces as JSON Lines: one turn a line, with all that staff can see of it."""

import json
from collections.abc import Iterator

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.forms.models import model_to_dict

from reservo_site.chat.models import Turn

TURN_FIELDS = ("text", "language", "status", "outcome", "answer", "facts", "feedback", "comment", "created_at")


def as_json_lines(turns: QuerySet[Turn]) -> Iterator[str]:
    rows = turns.select_related("member", "trace").prefetch_related("trace__runs__handoff").order_by("id")
    for turn in rows.iterator(chunk_size=200):
        row = {"id": turn.pk, "conversation": turn.conversation_id, "member": turn.member.username, "trace": None}
        row |= {name: getattr(turn, name) for name in TURN_FIELDS}
        if turn.trace:
            runs = [
                model_to_dict(run, exclude=["id", "trace"])
                | {"handoff": model_to_dict(run.handoff, exclude=["id", "run"]) if hasattr(run, "handoff") else None}
                for run in turn.trace.runs.all()
            ]
            row["trace"] = {**model_to_dict(turn.trace, exclude=["id"]), "runs": runs}
        yield json.dumps(row, cls=DjangoJSONEncoder) + "\n"
