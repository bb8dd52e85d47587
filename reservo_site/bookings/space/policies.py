"""Policy texts, with the figures that the fee code reads filled in, and their example questions."""

import re
from collections.abc import Iterable
from functools import cache

from django.utils import timezone

from reservo_site.bookings.models import Policy, Space
from reservo_site.bookings.models.policy import PLACEHOLDER
from reservo_site.bookings.space.hours import Schedule
from reservo_site.common import formats
from reservo_site.common.text import fold

FEE_POLICIES = ("cancellation-policy", "no-show-policy")


def is_about_fees(policy: Policy) -> bool:
    """Whether an answer that cites this policy should add the exact fee."""
    figures = set(PLACEHOLDER.findall(policy.text_en + policy.text_es))
    return policy.slug in FEE_POLICIES or bool(figures & {"fee_percent", "free_cancellation"})


def policy_text(policy: Policy) -> str:
    space = cache(Space.load)

    def figure(name: str) -> str:
        match name:
            case "free_cancellation":
                return formats.length(space().free_cancellation_minutes)
            case "fee_percent":
                return f"{space().fee_percent}%"
            case "opening_hours":
                return Schedule.load().describe_week(today=timezone.localdate())
        return "{" + name + "}"

    return PLACEHOLDER.sub(lambda found: figure(found[1]), getattr(policy, f"text_{formats.language()}"))


def wording_of(question: str) -> str:
    """The same for questions that differ only in case, accents and punctuation."""
    return " ".join(re.findall(r"\w+", fold(question)))


def claim_examples(policy: Policy, questions: Iterable[str]) -> None:
    """Take these from every other policy, so that the latest lesson is the one that wins."""
    claimed = set(map(wording_of, questions))
    for other in Policy.objects.exclude(pk=policy.pk):
        kept = [example for example in other.example_list if wording_of(example) not in claimed]
        if kept != other.example_list:
            other.examples = "\n".join(kept)
            other.save(update_fields=["examples"])
