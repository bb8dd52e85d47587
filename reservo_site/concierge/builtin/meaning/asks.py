"""Gathers a message's clauses into the things that it asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from reservo_site.concierge.builtin.meaning.values import PARTS
from reservo_site.concierge.builtin.tags import STAND_INS, TALK, Clause
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.capability import Capability, registry

LONGEST_BACKGROUND = 30  # Words.
TOLD = ("other", "reception", "talk")  # In the sentence of a "tell them", these are what to tell.
ASKED_TWICE = ("quote", "hours")
LOOKING = ("availability", "search")
OF_A_SEARCH = {"room", "day", "start", "length", "people", "need", "from", "until", "or", "not"}


@dataclass
class Ask(Clause):
    """Clauses that ask for one thing together. Its kind is "detail" if it carries on what is under discussion."""

    own: list[Token] = field(default_factory=list)  # Those that the member would call the request.

    @property
    def capability(self) -> Capability:
        return registry()[STAND_INS.get(self.kind, self.kind)]

    @property
    def takes_values(self) -> bool:
        return self.kind in ("detail", "fee") or bool(self.capability.slots & {"room", "date", "booking_ids", "month"})

    def take(self, clause: Clause, *, is_its_own: bool = True) -> None:
        self.tokens = sorted([*self.tokens, *clause.tokens], key=lambda token: token.start)
        self.flags |= clause.flags
        self.own += clause.tokens if is_its_own else ()


def asks_in(clauses: Sequence[Clause]) -> list[Ask]:
    """A detail belongs to the request before it. So does a condition within its sentence; other talk leads on."""
    asks: list[Ask] = []
    leading: list[Clause] = []
    clauses = [sentence for clause in clauses for sentence in _sentences(clause)]
    for place, clause in enumerate(clauses):
        last = next((ask for ask in reversed(asks) if ask.takes_values), None)
        if clause.kind == "retract":
            asks[-1:] = _left_of(asks[-1], clauses[place + 1]) if asks and clauses[place + 1 :] else []
        elif clause.kind == "if":
            condition = clause.recast(lambda token: "bar")
            if last and "stop" not in clauses[place - 1].tokens[-1]:
                last.take(condition)
            else:
                leading.append(condition)
        elif asks and asks[-1].kind == "tell" and clause.kind in TOLD and "stop" not in clauses[place - 1].tokens[-1]:
            asks[-1].take(clause)
        elif clause.kind in TALK or all(token.is_a_mark for token in clause.tokens):
            leading += [clause] * bool("whenever" in clause.flags or clause.roles)
        else:
            if not (ask := last if last and _goes_on(last, clause) else None):
                asks.append(ask := Ask(clause.kind))
                ask.own += _background(clauses[:place]) if clause.kind == "policy" else ()
            ask.kind = clause.kind if ask.kind == "book" and clause.kind in LOOKING else ask.kind
            ask.take(clause)
            while leading and ask.takes_values and ask.kind != "fault":
                ask.take(_beside(ask, leading.pop()), is_its_own=False)
    if leading:
        if not (last := next((ask for ask in reversed(asks) if ask.takes_values), None)):
            asks.insert(0, last := Ask("detail"))
        for clause in leading:
            last.take(_beside(last, clause), is_its_own=not last.own)
    return asks


def _beside(ask: Ask, talk: Clause) -> Clause:
    """A room in a story is not one more to book."""
    has_a_room = any("room" in token for token in ask.having("room")) and ask.kind in ("book", "detail")
    return talk.recast(lambda token: "" if has_a_room and token.role == "room" else token.role)


def _sentences(clause: Clause) -> list[Clause]:
    """Prices or hours that are asked in two sentences may be two requests, which is for `_goes_on` to say."""
    if clause.kind not in ASKED_TWICE:
        return [clause]
    pairs = enumerate(pairwise(clause.tokens), 2)
    stops = [place for place, (before, token) in pairs if "stop" in token and not before.is_a_mark]
    parts = (clause.tokens[start:end] for start, end in pairwise([0, *stops, len(clause.tokens)]))
    return [replace(clause, tokens=tokens) for tokens in parts if tokens]


def _background(earlier: Sequence[Clause]) -> Sequence[Token]:
    """ "Two clients are coming. Do they need a pass?" Talk that follows a request is that request's."""
    opens = bool(earlier) and earlier[-1].kind == "talk" and all(clause.kind in TALK for clause in earlier)
    return earlier[-1].tokens[-LONGEST_BACKGROUND:] if opens else ()


def _left_of(ask: Ask, following: Clause) -> list[Ask]:
    """Of a request that is taken back, what the next one is about: "cancel Friday's. No, just move it"."""
    if "pick" in following.roles:
        return []
    if "pick" in ask.roles and following.kind in ("detail", "move", "cancel", "edit"):
        return [Ask("move" if following.kind == "detail" else following.kind, ask.having("pick"))]
    kept = ask.recast(lambda token: "old" if token.role in following.roles else token.role)
    return [kept] if following.kind == "detail" and following.roles else []


def _goes_on(ask: Ask, clause: Clause) -> bool:
    """One request may take several sentences. Another of its kind gives some value a second time."""
    days = [token["day"] for token in ask.having("day") if "day" in token]  # "Book Friday, and Friday's with coffee."
    unsaid = tuple(token for token in clause.tokens if clause.kind != "edit" or token.tags.get("day") not in days)
    if clause.kind == "detail" or amends(replace(clause, tokens=unsaid), ask.kind):
        return True
    if clause.kind == ask.kind == "hours":  # "Are you open on Sunday? Until when?"
        return len(clause.tokens) < 6 and not clause.roles
    roles = {token.role for token in clause.tokens if token.kind}
    if clause.kind == ask.kind == "book" and "end" in roles and not roles & {"day", "start"}:  # "Then Loft until 12."
        return True
    if (ask.kind, clause.kind) == ("quote", "book") and "for" in clause.tokens[0] and not ask.tokens[-1].is_a_mark:
        return True  # "What would Loft cost for a workshop on Friday?"
    earlier, later = ask.roles - {"old"}, clause.roles - {"old"}
    if clause.kind == ask.kind == "book" and "start" in later - earlier and "stop" not in ask.tokens[-1]:
        return True  # "Loft on Monday and Birch on Friday, both at four."
    if ask.kind == "book" and _only_looks(ask) and clause.kind in LOOKING and later == {"start"}:
        return True  # "I need a room tomorrow afternoon. What is there from four to six?"
    if clause.kind == ask.kind and not later and [token for token in ask.having("pick") if "day" in token][1:]:
        return True  # "I'm away on the 17th and the 24th. Cancel both" never means all that there are.
    by_time = all(any(map(_is_a_time_picked, one.tokens)) for one in (ask, clause))
    picks_twice = by_time or all(one.flags & {"all", "series"} or _picks_one(one) for one in (ask, clause))
    is_alike = {clause.kind, ask.kind} in ({ask.kind}, {*LOOKING}) or (_only_looks(ask) and _only_looks(clause))
    is_a_lead_in = earlier == {"room"} if clause.kind == "book" else earlier <= {"pick"} and clause.kind == "move"
    given_twice = earlier & later - ({"pick", "extra", "guest"} if ask.kind == "edit" else {"pick", "need"})
    return is_alike and (is_a_lead_in or not (given_twice or picks_twice or "same" in clause.flags))


def _picks_one(part: Clause) -> bool:
    """A time by itself may be the one that is replaced: "instead of ten"."""
    return any(not (part.kind == "move" and _is_a_time_picked(token)) for token in part.having("pick"))


def _is_a_time_picked(token: Token) -> bool:
    return token.role == "pick" and token.any("start", "clock", *PARTS) and "day" not in token


def _only_looks(part: Clause) -> bool:
    """ "I need it for two hours", with no start, is what "when is it free?" asks about."""
    has_a_start = any(token.kind or "now" in token for token in part.having("start"))
    is_a_wish = part.kind == "book" and part.roles and part.roles <= OF_A_SEARCH and part.flags <= {"any"}
    return bool(part.kind in LOOKING or is_a_wish) and not has_a_start


def amends(clause: Clause, kind: str) -> bool:
    """ "Invite Ana" and "move it to five" are about the booking that is being made, unless they pick another."""
    picks_one = "pick" in clause.roles or clause.flags & {"all", "series"}
    return clause.kind in ("edit", "move") and kind in ("book", "again", "wait") and not picks_one


def typed(text: str, tokens: Sequence[Token]) -> str:
    """From the first of them to the last, as the member wrote it."""
    start, end = min((t.start for t in tokens), default=0), max((t.end for t in tokens), default=0)
    return text[start:end].strip(" \n,;:+").lstrip(".?!) ").rstrip("¿¡ ")


def runs_of(tokens: Sequence[Token], role: str) -> list[list[Token]]:
    """Each stretch of neighbours that have the role."""
    return [list(run) for has_it, run in groupby(tokens, lambda token: token.role == role) if has_it]
