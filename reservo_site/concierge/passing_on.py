"""What reaches reception from an answer, and when reception is offered. It holds whichever model answered."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from reservo_site.common.text import fold
from reservo_site.concierge.capabilities.person import PersonFact
from reservo_site.concierge.capabilities.question import QuestionFact
from reservo_site.concierge.capabilities.unanswered import UnansweredFact
from reservo_site.concierge.facts import Fact, of_kind
from reservo_site.concierge.refusals import RefusalFact
from reservo_site.concierge.situation import Exchange, Situation

QUOTED_WHOLE = 300  # Characters.
BARE_ORDER = 4  # Words, as in "pass it to reception".
SAME_WORDS = 75  # Percent.


def quoted(message: str, parts: Sequence[str]) -> str:
    """What staff read: always the member's own words, and of a long message those that are for them."""
    is_narrowed = len(message) > QUOTED_WHOLE and all(part and part in message for part in parts)
    return " … ".join(parts) if is_narrowed else message


def accepted(offering: Exchange) -> PersonFact:
    parts = [fact.part for fact in of_kind(offering.facts, UnansweredFact) if fact.offer]
    return PersonFact(topic="request", part=quoted(offering.text, parts))


def for_the_member(fact: Fact, message: str, situation: Situation, *, is_alone: bool) -> Fact:
    """A tool's fact, as it stands in this conversation."""
    if isinstance(fact, PersonFact):
        offering = [one for one in situation.recent[-2:] if any(told.is_an_offer for told in one.facts)]
        if fact.topic == "request" and offering and len((fact.part or message).split()) <= BARE_ORDER:
            return accepted(offering[-1])
        return fact.model_copy(update={"part": quoted(message, [fact.part or ""])})
    if not isinstance(fact, UnansweredFact):
        return fact
    is_again = any(_is_the_same_miss(fact, old) for old in situation.last_facts)
    is_all = is_alone and (fact.cause in ("outside", "no_policy") or fact.part == message)
    return fact.model_copy(update={"offer": fact.offer or is_again, "again": is_again or None, "all": is_all or None})


def offer_if_stuck(facts: Sequence[Fact], situation: Situation) -> list[UnansweredFact]:
    """For an answer that would ask or refuse exactly as the last did, because the member is not understood."""
    misses = [fact for fact in facts if isinstance(fact, QuestionFact) or _names_nothing_of_ours(fact)]
    if any(fact.is_an_offer for fact in facts) or not any(fact in situation.last_facts for fact in misses):
        return []
    return [UnansweredFact(part="", cause="not_followed", offer=True, again=True, all=True)]


def _names_nothing_of_ours(fact: Fact) -> bool:
    return isinstance(fact, RefusalFact) and fact.reason in ("no_booking", "unknown_room")


def _is_the_same_miss(fact: UnansweredFact, old: Fact) -> bool:
    if not isinstance(old, UnansweredFact):
        return False
    is_of_one_request = fact.cause == old.cause == "not_followed" and fact.nearest == old.nearest
    return is_of_one_request or fuzz.token_sort_ratio(fold(fact.part), fold(old.part)) >= SAME_WORDS
