"""Each subject of an enquiry becomes a message, and each paragraph of an answer a typed part."""

import re
from typing import Any

from django.db import migrations

A_LIST = re.compile(r"(?P<text>.+)(?P<items>(?:\n(?:•|\d+\.) .*)+)(?:\n(?P<footer>.*))?")
BATCH = 500


def make_messages(apps: Any, schema_editor: Any) -> None:
    replies = apps.get_model("chat", "StaffReply").objects.order_by("id")
    for enquiry in apps.get_model("chat", "Enquiry").objects.all():
        turns = enquiry.conversation.turns.order_by("-id")
        asking = [*turns.filter(wants_person=True)] or [*turns[:1]]
        for subject in enquiry.subjects if asking else ():
            topic, room = subject["topic"], subject["room"]
            alike = (one for one in asking if (topic, room) in [(f.get("topic"), f.get("room")) for f in one.facts])
            turn = next(alike, asking[0])
            waits = enquiry.waiting_since and enquiry.waiting_since <= turn.created_at
            enquiry.messages.create(
                turn=turn,
                topic=topic,
                room=room or "",
                text=turn.text,
                created_at=turn.created_at,
                reply=None if waits else replies.filter(turn__conversation=enquiry.pk).last(),
                is_mailed=not (waits and enquiry.topic_to_mail),
            )


def typed(part: dict[str, Any]) -> dict[str, Any]:
    if not (found := A_LIST.fullmatch(part["text"])):
        return {"kind": "text", **part}
    lines = found["items"].split("\n")[1:]
    listing = {"items": [line.partition(" ")[2] for line in lines], "numbered": lines[0][0] != "•"}
    return {"kind": "list", **part, **listing, "text": found["text"], "footer": found["footer"] or ""}


def type_parts(apps: Any, schema_editor: Any) -> None:
    turns, done = apps.get_model("chat", "Turn").objects, 0
    while batch := list(turns.filter(pk__gt=done).order_by("id").only("parts")[:BATCH]):
        for turn in batch:
            turn.parts = [*map(typed, turn.parts)]
        turns.bulk_update([turn for turn in batch if turn.parts], ["parts"])
        done = batch[-1].pk


class Migration(migrations.Migration):
    dependencies = [("chat", "0007_messages")]

    operations = [migrations.RunPython(make_messages), migrations.RunPython(type_parts)]
