from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from agents.tools import Arguments, Outcome
from reservo_site.bookings.refusals import Refusal
from reservo_site.concierge.details import Action
from reservo_site.concierge.facts import found, refusal_fact
from reservo_site.concierge.situation import Situation

Args = TypeVar("Args", bound=Arguments)
Function = Callable[[Situation, Args], Outcome]


def as_known(action: Action, given: Arguments) -> dict[str, object]:
    """A tool's arguments as `Details`."""
    known = {"action": action, **given.model_dump(mode="json", exclude_defaults=True)}
    if "booking_id" in known:
        known["booking_ids"] = [known.pop("booking_id")]
    return known


def refusals_as_facts(action: Action) -> Callable[[Function[Args]], Function[Args]]:
    """A broken rule is an answer for the member, not a mistake for the model to retry."""

    def decorate(function: Function[Args]) -> Function[Args]:
        @wraps(function)
        def answering(situation: Situation, given: Args) -> Outcome:
            try:
                return function(situation, given)
            except Refusal as refusal:
                return found(refusal_fact(refusal, as_known(action, given)))

        return answering

    return decorate
