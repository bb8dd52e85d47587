"""Whether a tagged message is a plain yes or a plain no."""

from collections.abc import Sequence
from dataclasses import replace

from reservo_site.concierge.builtin.meaning.values import CHANGES, PARTS, is_a_link, number_in, plain_role
from reservo_site.concierge.builtin.tags import Clause
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.settling import Assent
from reservo_site.concierge.dialogue.state import State

COURTESY = {"talk", "hello", "thanks"}
HOW_MUCH = ("length", "days_count", "all_day", "range", "end", "head_count")


def assent_in(clauses: Sequence[Clause], *, asks_for_more: bool) -> Assent:
    kinds = {clause.kind for clause in clauses}
    if any(clause.kind in ("yes", "unsure") and clause.tokens[-1].text == "?" for clause in clauses):  # "Ok?"
        return Assent.YES_AND
    if "yes" in kinds:
        asks_for_more |= any("only" in one.flags or (one.kind == "talk" and "but" in one.tokens[0]) for one in clauses)
        return Assent.YES if kinds - COURTESY == {"yes"} and not asks_for_more else Assent.YES_AND
    return Assent.NO if kinds & {"no", "retract"} and not asks_for_more else Assent.NEITHER


def without_echoes(clauses: Sequence[Clause], state: State) -> list[Clause]:
    """ "Yes, Focus at ten" adds nothing to that proposal. Any other value in a yes counts, whatever its role."""
    agreeing = ("yes", "detail", "talk") if any(clause.kind == "yes" for clause in clauses) else ()
    if state.offers and agreeing and all(clause.kind in {*COURTESY, "yes", "detail", "if"} for clause in clauses):
        return [replace(_with_no_roles(clause), kind="yes") for clause in clauses]  # The rest is for reception to read.
    return [_heard(clause, state) if clause.kind in agreeing else _unheard(clause, clauses) for clause in clauses]


def _unheard(clause: Clause, clauses: Sequence[Clause]) -> Clause:
    """What a no names matters only to a request beside it: "don't cancel Monday's, move it"."""
    corrects = clause.kind == "no" and clause.having("start", "end", "length")
    is_alone = all(one.kind in {*COURTESY, "no", "unsure"} for one in clauses)
    return _with_no_roles(clause) if clause.kind in ("no", "unsure") and is_alone and not corrects else clause


def _heard(clause: Clause, state: State) -> Clause:
    proposed = state.focus
    if clause.kind == "talk":  # "Yes. I plan to stay all day" may ask for a change, and a yes writes.
        differs = any(t.any(*HOW_MUCH) and not any(_echoes(t, one) for one in proposed) for t in clause.tokens)
        return replace(clause, kind="unsure") if differs else clause
    named = [t for t in clause.tokens if t.role or t.kind or 1 < t.tags.get("number", 0) < 10]
    values = [token for token in named if not is_a_link(token) and not _counts(token, state)]
    each_fits = all(any(_echoes(token, one) for one in proposed) for token in values)
    none_is_left_out = not values or all(any(_echoes(token, one) for token in values) for one in proposed)
    if each_fits and none_is_left_out and "only" not in clause.flags and (values or clause.kind == "yes"):
        return replace(_with_no_roles(clause), kind="yes")
    counted = clause.recast(lambda token: token.role or plain_role(token) or "bar" * (token in values))
    return clause if clause.kind == "detail" else counted


def _with_no_roles(clause: Clause) -> Clause:
    return replace(clause.recast(lambda token: ""), flags=frozenset())


def _counts(token: Token, state: State) -> bool:
    """As in "all three", "both" and "sí, las dos". "A las dos" may be a time."""
    if token.role in ("start", "end", "length", "people", "day", "option") or "at" in token:
        return False
    is_a_word = token.role == "pick" and not (token.kind or token.any("number", "ordinal", "last", "next", *PARTS))
    is_their_number = number_in(token) in {len(state.focus), state.stays} - {1}
    return (is_a_word and len(state.focus) == 1) or "both" in token or is_their_number


def _echoes(token: Token, proposed: Details) -> bool:
    if token.role in ("bar", "not", "or", "off", "option", "title", *CHANGES):
        return False
    if day := token.tags.get("day"):
        if proposed.date and day.lacks in ("week", "month"):
            return day.fits(proposed.date) and not ("repeats" in token) ^ proposed.is_a_series
        return bool(day.date == proposed.date)
    start, end = token.tags.get("range") or (token.tags.get("start"), token.tags.get("end"))
    if start or end:
        ends = {Details(start=proposed.start, end=reading).length_minutes for reading in end.readings} if end else ()
        return (not start or proposed.start in start.readings) and (not end or (proposed.length_minutes or 0) in ends)
    named = {"room": proposed.room, "length": proposed.length_minutes, "head_count": proposed.people}
    is_ordered = "extra" in token and token.tags.get("quantity") in (None, proposed.extras.get(token["extra"]))
    return (is_ordered and token["extra"] in proposed.extras) or token.tags.get(token.kind, "") == named.get(token.kind)
