from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def leave_to_assistants(apps: Any, schema_editor: Any) -> None:
    """A token that has made an MCP call is in an assistant's hands."""
    calls = apps.get_model("chat", "Conversation").objects.filter(
        member=OuterRef("user"), opening_key__startswith="mcp:", updated_at__gte=OuterRef("created_at")
    )
    apps.get_model("accounts", "ApiToken").objects.filter(Exists(calls)).update(holder="assistant")


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_assistants_tokens"), ("chat", "0005_offers")]

    operations = [migrations.RunPython(leave_to_assistants, migrations.RunPython.noop)]
