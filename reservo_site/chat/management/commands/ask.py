from argparse import ArgumentParser
from textwrap import indent
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone, translation

from reservo_site.accounts.models import User
from reservo_site.chat import agent_history
from reservo_site.chat.intake import NotAccepted, accept_message
from reservo_site.chat.models import Turn
from reservo_site.chat.running import run_turn
from reservo_site.common import formats
from reservo_site.concierge.redaction import member_runs


class Command(BaseCommand):
    help = "Send one message as a member, and print the answer."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("text")
        parser.add_argument("--member", required=True, help="a username")
        parser.add_argument("--trace", action="store_true", help="add each agent's history")
        parser.add_argument("--continue", dest="go_on", action="store_true", help="in the member's last conversation")

    def handle(self, *args: Any, text: str, member: str, trace: bool, go_on: bool, **options: Any) -> None:
        user = User.objects.filter(username=member, is_active=True).first()
        if user is None:
            raise CommandError(f"There is no member {member!r}. The demo command makes `pro` and `basic`.")
        conversation = user.conversations.order_by("updated_at", "id").last() if go_on else None
        try:
            turn, _ = accept_message(member=user, conversation=conversation, text=text, now=timezone.now())
        except NotAccepted as error:
            raise CommandError(error) from None
        run_turn(turn.pk)
        turn.refresh_from_db()
        self.stdout.write(turn.answer)
        if trace and turn.trace:
            self.stdout.write(
                f"\n[{turn.trace.pattern}: {turn.trace.model_calls} model calls, "
                f"{turn.trace.handoff_bytes} handoff bytes]"
            )
            with translation.override(turn.language):
                self._print_runs(turn)

    def _print_runs(self, turn: Turn) -> None:
        for run in member_runs(turn.trace):
            self.stdout.write(f"\n{run['agent']} ({formats.elapsed(run['duration_ms'])}): {run['task']}")
            for entry in agent_history.entries_of(run["history"]):
                arguments = "; ".join(f"{label}: {value}" for label, value in entry.fields)
                self.stdout.write(f"  {entry.tool}({arguments})" if entry.tool else f"  {entry.title}:")
                for paragraph in entry.paragraphs:
                    self.stdout.write(indent(paragraph, "    "))
