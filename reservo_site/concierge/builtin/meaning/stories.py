"""Words that point back to a date in the member's story."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, starmap

from reservo_site.bookings.stays import DAY
from reservo_site.concierge.builtin.tags import Clause
from reservo_site.concierge.builtin.tokens import NOTHING, Token
from reservo_site.concierge.dialogue.slots import Day


def pointed_back(clauses: Sequence[Clause]) -> list[Clause]:
    return _after_that([_without_their_weekday(_with_that_day(one, clauses), clauses) for one in clauses])


def _after_that(clauses: list[Clause]) -> list[Clause]:
    """In "the 15th is our last, so cancel the ones after that", the date is a bound and no pick."""
    changes = [one for one in clauses if one.kind in ("cancel", "move")]
    orders = [one for one in changes if any(starmap(_is_after_it, pairwise(one.tokens)))]
    dates = [t for one in clauses if one not in orders for t in one.tokens if t.any("dated", "day_number")]
    if not (orders and len(dates) == 1):
        return clauses
    bound = replace(dates[0], role="from", tags={"day": Day(dates[0]["day"].date + DAY), "dated": True})
    return [replace(one, tokens=tuple(bound if t is dates[0] else t for t in one.tokens)) for one in clauses]


def _is_after_it(first: Token, second: Token) -> bool:
    is_after = first.any("beyond", "beyond_of") and not first.kind and first.role != "later"
    return is_after and second.any("same", "this") and not second.kind


def _with_that_day(clause: Clause, clauses: Sequence[Clause]) -> Clause:
    """In "I'm away on the 17th, so cancel that Wednesday", the story has the date."""
    dates = [t for one in clauses for t in one.tokens if not t.role and "day" in t and not t["day"].by_weekday]

    def dated(before: Token, token: Token) -> Token:
        picks_one = token.role == "pick" and "own" in before and not (clause.flags or "repeats" in token)
        named = dates if "same" in before else [one for one in dates if one.any("dated", "day_number")]
        is_that = token.role and "day" in token and token["day"].by_weekday and (picks_one or "same" in before)
        alike = [one for one in named if is_that and one["day"].date.weekday() == token["day"].date.weekday()]
        return replace(token, tags=alike[0].tags) if len(alike) == 1 else token

    return replace(clause, tokens=tuple(starmap(dated, pairwise([NOTHING, *clause.tokens])))) if dates else clause


def _without_their_weekday(clause: Clause, clauses: Sequence[Clause]) -> Clause:
    """In "I'm away on the 17th and 24th, so I won't need my Wednesday room", the weekday picks no third date."""
    tokens = [token for one in clauses for token in one.tokens]
    picks = [token for token in tokens if token.role == "pick" and "day" in token]
    if not (picks[1:] and picks[-1]["day"].by_weekday) or any(one["day"].by_weekday for one in picks[:-1]):
        return clause
    *dates, weekday = picks
    between = [token for token in tokens if dates[-1].start < token.start < weekday.start]
    is_apart = len(between) > 2 and not any(token.any("and", "plus") for token in between[-3:])
    if not (is_apart and "repeats" not in weekday and all(weekday["day"].fits(one["day"].date) for one in dates)):
        return clause
    return clause.recast(lambda token: "" if token is weekday else token.role)
