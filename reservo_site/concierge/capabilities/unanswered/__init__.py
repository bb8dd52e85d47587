"""The honest no: it names the words, says what can be done nearby, and points to a person."""

from collections.abc import Sequence
from typing import Literal, Self

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from agents.records import Gap
from agents.tools import Arguments, Outcome, final_tool
from reservo_site.common import formats
from reservo_site.concierge.capability import EVERY_AGENT, Capability, registry
from reservo_site.concierge.details import Name
from reservo_site.concierge.facts import Fact, Part, Place, found
from reservo_site.concierge.situation import Situation

MOST_QUOTED = 5


class Unanswerable(Arguments):
    part: str = Field(description="The member's own words for the part that cannot be answered.")
    nearest: Name | None = Field(None, description="If those words keep you from proposing: book, move or cancel.")


class UnansweredFact(Fact):
    place = Place.NOTE

    kind: Literal["unanswered"] = "unanswered"
    part: str
    cause: Literal["outside", "not_followed", "no_policy", "failed"]
    nearest: str | None = None  # The capability that the request resembles.
    partly: bool | None = None  # Some of what failed was done.

    @classmethod
    def of_gap(cls, gap: Gap) -> Self:
        return cls(part=gap.task, cause="failed", partly=gap.cause == "failed_call" or None)

    @property
    def wording(self) -> str:
        return "partly" if self.partly else self.cause

    @classmethod
    def describe(cls, facts: Sequence[Self]) -> list[Part]:
        sentences = {
            "outside": _(
                "I can't help with %(part)s. I handle our meeting rooms and house rules; "
                "for anything else, ask me for a person."
            ),
            "not_followed": _(
                "I did not follow %(part)s, so I have proposed nothing for that. I can %(offers)s. "
                "Say it another way, or ask me for a person."
            ),
            "no_policy": _("Our policies say nothing on %(part)s. Ask me for a person and staff will answer here."),
            "failed": _("I could not deal with %(part)s just now. Please ask me again."),
            "partly": _("I could deal with only some of %(part)s. Please ask me again for the rest."),
        }
        parts = []
        for wording in dict.fromkeys(fact.wording for fact in facts):
            alike = [fact for fact in facts if fact.wording == wording]
            quoted = [_("“%(words)s”") % {"words": Truncator(fact.part).chars(80)} for fact in alike if fact.part]
            quoted[MOST_QUOTED:] = [_("the rest")] if quoted[MOST_QUOTED:] else []
            offers = dict.fromkeys(str(registry()[fact.nearest].offer) for fact in alike if fact.nearest)
            values = {"part": formats.all_of(quoted) or _("that part"), "offers": formats.all_of(offers)}
            parts.append(Part(sentences[wording] % values, alike))
        return parts


@final_tool
def cannot_answer(situation: Situation, given: Unanswerable) -> Outcome:
    """Say that the request, or a part of it, is outside this assistant's job, or has words that no tool can take."""
    if given.nearest in registry() and registry()[given.nearest].offer:
        return found(UnansweredFact(part=given.part, cause="not_followed", nearest=given.nearest))
    return found(UnansweredFact(part=given.part, cause="outside"))


CAPABILITY = Capability(
    name="unanswered",
    tool=cannot_answer,
    agents=EVERY_AGENT,
    did=gettext_lazy("Left a part unanswered"),
    facts=(UnansweredFact,),
    chat_only=True,
)
