"""Turning a question that went unanswered into an example for a policy, and a reply into a policy."""

from collections.abc import Iterable
from itertools import count

from django import forms
from django.db import transaction
from django.http import QueryDict
from django.utils.text import Truncator, slugify
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.models import Policy
from reservo_site.bookings.space.policies import claim_examples, wording_of
from reservo_site.chat.models import Message, StaffReply, Turn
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


class ReplyAsPolicyForm(forms.ModelForm[Policy]):
    """Filled in, so that one press saves it. The reply stands in both languages until one is translated."""

    question = forms.CharField(label=_("The question that it answers"), max_length=LONGEST_QUESTION)

    class Meta:
        model = Policy
        fields = ["question", "title_es", "text_es", "title_en", "text_en"]
        widgets = {name: forms.Textarea({"rows": 2}) for name in ("text_es", "text_en")}
        help_texts = {"text_en": ""}

    def __init__(self, reply: StaffReply, data: QueryDict | None = None) -> None:
        self.reply, message = reply, reply.messages.last()
        if message and message.topic == Message.Topic.HELP and reply.turn.to_staff:
            message = None  # It only called staff, and the question came after it.
        question = _as_example(message.text if message else reply.turn.text)
        initial = dict.fromkeys(("title_es", "title_en"), Truncator(question).chars(60))
        super().__init__(data, initial=initial | {"question": question, "text_es": reply.text, "text_en": reply.text})

    @transaction.atomic
    def save(self, commit: bool = True) -> Policy:
        stem = slugify(self.cleaned_data["title_en"])[:40].strip("-") or "reply"
        slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        self.instance.slug = next(slug for slug in slugs if not Policy.objects.filter(slug=slug).exists())
        add_example(policy := super().save(), self.cleaned_data["question"])
        return policy


def _as_example(text: str) -> str:
    return one_line(text)[:LONGEST_QUESTION]


def _taught() -> set[str]:
    return {wording_of(example) for policy in Policy.objects.only("examples") for example in policy.example_list}
