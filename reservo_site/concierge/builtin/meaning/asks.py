"""Gathers a message's clauses into the things that it asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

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
class Ask:
    kind: str  # "detail" if it carries on what is under discussion.
    tokens: list[Token] = field(default_factory=list)
    flags: frozenset[str] = frozenset()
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

    def having(self, *roles: str) -> list[Token]:
        return [token for token in self.tokens if token.role in roles]


def asks_in(clauses: Sequence[Clause]) -> list[Ask]:
    """A detail belongs to the request before it. So does a condition within its sentence; other talk leads on."""
    asks: list[Ask] = []
    leading: list[Clause] = []
    clauses = [sentence for clause in clauses for sentence in _sentences(clause)]
    for place, clause in enumerate(clauses):
        last = next((ask for ask in reversed(asks) if ask.takes_values), None)
        if clause.kind == "retract":
            asks[-1:] = [kept for ask in asks[-1:] for kept in _left_of(ask, clauses[place + 1 : place + 2])]
        elif clause.kind == "if":
            condition = replace(clause, tokens=tuple(replace(token, role="bar") for token in clause.tokens))
            if last and "stop" not in clauses[place - 1].tokens[-1]:
                last.take(condition)
            else:
                leading.append(condition)
        elif asks and asks[-1].kind == "tell" and clause.kind in TOLD and "stop" not in clauses[place - 1].tokens[-1]:
            asks[-1].take(clause)
        elif clause.kind in TALK or all(token.is_a_mark for token in clause.tokens):
            leading += [clause] * ("whenever" in clause.flags or any(token.role for token in clause.tokens))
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
    return replace(
        talk, tokens=tuple(replace(t, role="") if has_a_room and t.role == "room" else t for t in talk.tokens)
    )


def _sentences(clause: Clause) -> list[Clause]:
    """Prices or hours that are asked in two sentences may be two requests, which is for `_goes_on` to say."""
    stops = [
        place
        for place, (before, token) in enumerate(pairwise(clause.tokens), 2)
        if "stop" in token and not before.is_a_mark and clause.kind in ASKED_TWICE
    ]
    parts = (clause.tokens[start:end] for start, end in pairwise([0, *stops, len(clause.tokens)]))
    return [replace(clause, tokens=tokens) for tokens in parts if tokens]


def _background(earlier: Sequence[Clause]) -> tuple[Token, ...]:
    """ "Two clients are coming. Do they need a pass?" Talk that follows a request is that request's."""
    opens = bool(earlier) and earlier[-1].kind == "talk" and all(clause.kind in TALK for clause in earlier)
    return earlier[-1].tokens[-LONGEST_BACKGROUND:] if opens else ()


def _left_of(ask: Ask, following: Sequence[Clause]) -> list[Ask]:
    """Of a request that is taken back, what the next one is about: "cancel Friday's. No, just move it"."""
    picks = ask.having("pick")
    if not following or any(token.role == "pick" for token in following[0].tokens):
        return []
    if picks and following[0].kind in ("detail", "move", "cancel", "edit"):
        return [Ask("move" if following[0].kind == "detail" else following[0].kind, picks)]
    given = {token.role for token in following[0].tokens} - {""}
    kept = [replace(token, role="old") if token.role in given else token for token in ask.tokens]
    return [replace(ask, tokens=kept)] if following[0].kind == "detail" and given else []


def _goes_on(ask: Ask, clause: Clause) -> bool:
    """One request may take several sentences. Another of its kind gives some value a second time."""
    days = [token["day"] for token in ask.having("day") if "day" in token]  # "Book Friday, and Friday's with coffee."
    unsaid = tuple(token for token in clause.tokens if clause.kind != "edit" or token.tags.get("day") not in days)
    if clause.kind == "detail" or amends(replace(clause, tokens=unsaid), ask.kind):
        return True
    if clause.kind == ask.kind == "hours":  # "Are you open on Sunday? Until when?"
        return len(clause.tokens) < 6 and not any(token.role for token in clause.tokens)
    roles = {token.role for token in clause.tokens if token.kind}
    if clause.kind == ask.kind == "book" and "end" in roles and not roles & {"day", "start"}:  # "Then Loft until 12."
        return True
    if (ask.kind, clause.kind) == ("quote", "book") and "for" in clause.tokens[0] and not ask.tokens[-1].is_a_mark:
        return True  # "What would Loft cost for a workshop on Friday?"
    earlier, later = ({token.role for token in one.tokens} - {"", "old"} for one in (ask, clause))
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


def _picks_one(part: Clause | Ask) -> bool:
    """A time by itself may be the one that is replaced: "instead of ten"."""
    return any(t.role == "pick" and not (part.kind == "move" and _is_a_time_picked(t)) for t in part.tokens)


def _is_a_time_picked(token: Token) -> bool:
    return token.role == "pick" and token.any("start", "clock", *PARTS) and "day" not in token


def _only_looks(part: Clause | Ask) -> bool:
    """ "I need it for two hours", with no start, is what "when is it free?" asks about."""
    roles = {token.role for token in part.tokens} - {""}
    has_a_start = any(token.role == "start" and (token.kind or "now" in token) for token in part.tokens)
    is_a_wish = part.kind == "book" and roles and roles <= OF_A_SEARCH and part.flags <= {"any"}
    return bool(part.kind in LOOKING or is_a_wish) and not has_a_start


def amends(clause: Clause | Ask, kind: str) -> bool:
    """ "Invite Ana" and "move it to five" are about the booking that is being made, unless they pick another."""
    picks_one = any(token.role == "pick" for token in clause.tokens) or clause.flags & {"all", "series"}
    return clause.kind in ("edit", "move") and kind in ("book", "again", "wait") and not picks_one


def typed(text: str, tokens: Sequence[Token]) -> str:
    """From the first of them to the last, as the member wrote it."""
    start, end = min((t.start for t in tokens), default=0), max((t.end for t in tokens), default=0)
    return text[start:end].strip(" \n,;:+").lstrip(".?!) ").rstrip("¿¡ ")


def runs_of(tokens: Sequence[Token], role: str) -> list[list[Token]]:
    """Each stretch of neighbours that have the role."""
    runs: list[list[Token]] = [[]]
    for token in tokens:
        if token.role == role:
            runs[-1].append(token)
        elif runs[-1]:
            runs.append([])
    return [run for run in runs if run]
