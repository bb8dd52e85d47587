"""Turning a question that went unanswered into an example for a policy."""

from collections.abc import Iterable

from django.db import transaction

from reservo_site.bookings.models import Policy
from reservo_site.bookings.policies import claim_examples, wording_of
from reservo_site.chat.models import Turn
from reservo_site.common.text import one_line

LONGEST_QUESTION = 300
UNCOVERED = ("no_policy", "outside")  # A question on a subject that no policy has is often taken for off-topic.


def question_in(turn: Turn) -> str:
    """The first unanswered part that is still to teach, or else the whole message."""
    parts = [_as_example(fact["part"]) for fact in turn.facts if fact["kind"] == "unanswered" and fact["part"]]
    taught = _taught()
    return min(parts, key=lambda part: wording_of(part) in taught, default=_as_example(turn.text))


def uncovered_questions(turns: Iterable[Turn]) -> list[tuple[str, int]]:
    """Each that no policy has as an example, once, with the id of the first of these turns to ask it."""
    seen, questions = _taught(), []
    for turn in turns:
        for question in (_as_example(fact["part"]) for fact in turn.facts if fact.get("cause") in UNCOVERED):
            if (wording := wording_of(question)) and wording not in seen:
                seen.add(wording)
                questions.append((question, turn.pk))
    return questions


@transaction.atomic
def add_example(policy: Policy, question: str) -> None:
    policy = Policy.objects.select_for_update().get(pk=policy.pk)
    if wording_of(question) not in map(wording_of, policy.example_list):
        policy.examples = "\n".join([*policy.example_list, one_line(question)])
        policy.save(update_fields=["examples"])
    claim_examples(policy, [question])


def _as_example(text: str) -> str:
    return one_line(text)[:LONGEST_QUESTION]


def _taught() -> set[str]:
    return {wording_of(example) for policy in Policy.objects.only("examples") for example in policy.example_list}
