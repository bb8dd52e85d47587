"""Turning a question that went unanswered into an example for a policy."""

from django.db import transaction

from reservo_site.bookings.models import Policy
from reservo_site.chat.models import Turn
from reservo_site.common.text import fold, one_line


def question_in(turn: Turn) -> str:
    """The part that went unanswered, or else the whole message."""
    parts = [fact["part"] for fact in turn.facts if fact["kind"] == "unanswered" and fact["part"]]
    return one_line(parts[0] if parts else turn.text)[:300]


@transaction.atomic
def add_example(policy: Policy, question: str) -> None:
    policy = Policy.objects.select_for_update().get(pk=policy.pk)
    if fold(question) not in map(fold, policy.example_list):
        policy.examples = "\n".join([*policy.example_list, one_line(question)])
        policy.save(update_fields=["examples"])
