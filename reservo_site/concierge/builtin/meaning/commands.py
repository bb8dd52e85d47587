"""The one function from a tagged message to commands, and to whether it is a yes or a no."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Any

from reservo_site.bookings.which_bookings import Selection
from reservo_site.concierge.builtin.meaning.asks import LOOKING, Ask, amends, asks_in, runs_of, typed
from reservo_site.concierge.builtin.meaning.assent import assent_in, without_echoes
from reservo_site.concierge.builtin.meaning.picks import places_in, selection_in
from reservo_site.concierge.builtin.meaning.stays import Said, month_in, stays_in
from reservo_site.concierge.builtin.meaning.stories import pointed_back
from reservo_site.concierge.builtin.meaning.values import CHANGES, is_a_link, plain_role, settled
from reservo_site.concierge.builtin.tags import YES_OR_NO, Clause
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.builtin.vocabulary import vocabulary
from reservo_site.concierge.capability import registry
from reservo_site.concierge.details import Details, Whether
from reservo_site.concierge.dialogue.commands import AskFee, CannotHandle, Choose, Command, Set, Start
from reservo_site.concierge.dialogue.settling import Assent
from reservo_site.concierge.dialogue.slots import Repeat, Slots
from reservo_site.concierge.dialogue.state import State

COMMON = 250  # Times that the examples have a word.
MEETING = ("title", "guest", "off", "extra")
TIMING = ("room", "day", "start", "end", "length", *CHANGES)
# In each state, what "cancel it" does where "it" is no booking, and "do it" where nothing is proposed.
BARE = {f"proposed {action}": {"cancel": "no"} for action in ("book", "again", "wait")}
BARE |= {"done wait": {"cancel": "leave_wait"}, "answered what_if": {"yes": "move"}, "answered quote": {"yes": "book"}}
# The roles with which a detail follows up each aside, and not the request in focus.
ASIDES = {
    "hours": {"day", "old", "not", "later", "earlier"},
    "plan": {"plan", "day"},
    "statement": {"day", "pick", "money"},
}
ASIDES |= {"tax": {"pick"}, "fee": {"pick", "day"}}


@dataclass(frozen=True)
class Meaning:
    commands: list[Command]
    assent: Assent = Assent.NEITHER
    talk: str = field(default="", compare=False)  # The kind of talk to answer, if there is nothing else.


def meaning_of(clauses: Sequence[Clause], state: State, said: Said) -> Meaning:
    clauses = [replace(one, tokens=settled(_recounted(one, state), said.text, said.today)) for one in clauses]
    if not any(one.flags or one.roles for one in clauses):
        meant = BARE.get(state.words.removesuffix(" several"), {}) if not state.options[1:] or state.is_open else {}
        clauses = [replace(one, kind=meant.get(one.kind, one.kind)) for one in clauses]
    clauses = [replace(one, kind="booking") if _asks_of_arriving(one, said) else one for one in clauses]
    clauses = without_echoes(pointed_back(clauses), state)
    asks = _joined(asks_in(clauses), state)
    kinds = {clause.kind for clause in clauses}
    commands: list[Command] = []
    for ask in asks:
        is_instead = "no" in kinds and state.is_open and ask.kind == state.action == "book" and not ask.having("day")
        ask = _with_what_stands(_as_an_answer(replace(ask, kind="detail") if is_instead else ask, state), state)
        commands += [command for part in _parts(ask, state) for command in _commands(*part, state, said)]
    talk = next((kind for kind in ("help", "no", "retract", "unsure", "thanks", "yes", "hello") if kind in kinds), "")
    if clauses and not (commands or talk):
        commands = [CannotHandle(said.text)]
    return Meaning(commands, assent_in(clauses, asks_for_more=bool(asks)), talk)


def _asks_of_arriving(clause: Clause, said: Said) -> bool:
    """A question never checks a member in, unless a statement comes before it."""
    text = said.text[clause.tokens[0].start : clause.tokens[-1].end] if clause.kind == "check_in" else ""
    return bool(re.fullmatch(r"¿.*|[^,.!;¿]*\?+|.*, \w+\?", text))


def _recounted(clause: Clause, state: State) -> Sequence[Token]:
    """Where one extra is proposed, a number by itself may be how many of it."""
    ordered = [slug for one in state.focus[-1:] for slug, count in one.extras.items() if count != 0]
    match [token for token in clause.tokens if token.role and not is_a_link(token)], ordered, clause.kind:
        case [n], [slug], "detail" if "number" in n and (n.role == "extra" or state.action == "edit"):
            return [replace(n, role="extra", tags={"extra": slug, "quantity": n["number"]})]
    return clause.tokens


def _joined(asks: list[Ask], state: State) -> list[Ask]:
    """In "Friday's, put it at five" the detail belongs to the request after it, unless it changes something else."""
    for search, ask in pairwise(asks):  # "Find two hours, and book the first" is what it would book anyway.
        if search.kind in LOOKING and places_in(ask.having("option")) == (0,):
            ask.tokens = [token for token in ask.tokens if token.role != "option"]
    if len(asks) > 1 and asks[0].kind == "detail" and asks[1].takes_values and asks[1].kind != "fee":
        only_picks = not asks[0].having(*TIMING, *MEETING, "people", "bar")
        if only_picks or not state.is_open or asks[1].kind == state.action:
            asks[1].take(asks[0])
            return asks[1:]
    return [ask for ask in asks if ask.kind != "detail" or ask.flags or ask.roles]


def _as_an_answer(ask: Ask, state: State) -> Ask:
    """Asked only how long, a time by itself is the end."""
    match [token for token in ask.tokens if not token.is_a_mark]:
        case [time] if state.missing == ["duration"] and time.tags.get("start") and "at" not in time:
            return replace(ask, tokens=[replace(time, role="end", tags={"end": time["start"]})])
    return ask


def _with_what_stands(ask: Ask, state: State) -> Ask:
    """In "at nine for an hour, sorry, at ten", the hour is not taken back, since nothing takes its place."""
    has_an_end = "end" in ask.roles or any("range" in token for token in ask.having("start"))
    given = ask.roles | {"length"} if has_an_end else ask.roles
    old = {plain_role(token) for token in ask.having("old")} & {"room", "day", "start", "length"}
    corrects = old & given and ask.kind in ("book", "quote") and not ask.flags
    says_which = ask.kind == "detail" and state.focus[1:] and given - {"old"} and "pick" not in given
    stand = old - given if corrects or says_which else set()
    return ask.recast(lambda t: plain_role(t) if t.role == "old" and plain_role(t) in stand else t.role)


def _parts(ask: Ask, state: State) -> list[tuple[Ask, bool]]:
    """As requests of a capability's kind, each with whether it carries on the one under discussion."""
    aside = replace(state, stage="").words.removeprefix("answered ")
    is_a_follow_up = ask.kind == "detail" and state.aside and ask.roles and ask.roles <= ASIDES.get(aside, set())
    if is_a_follow_up and (not state.is_open or ask.tokens[-1].text == "?"):
        ask = replace(ask.recast(lambda token: token.role and "pick") if aside == "fee" else ask, kind=aside)
    ask = replace(ask, kind="detail") if state.is_open and amends(ask, state.action) else ask
    says_it_all = ask.roles >= {"room", "day", "start"}
    is_past_it = state.stage == "refused" or (state.stage == "asked" and not {"room", "date"} & {*state.missing})
    if ask.kind == "detail" and state.action == "book" and says_it_all and is_past_it:
        ask = replace(ask, kind="book")  # It is more than an answer.
    keeps_its_room = state.stage == "refused" and any("room" in token for token in ask.having("pick"))
    if ask.kind == "detail" and state.action == "move" and keeps_its_room and not ask.having("room"):
        ask = replace(ask, kind="move")  # It starts over from the booking as it is.
    if ask.kind == "rooms" and any("day" in token for token in ask.having("day")) and not ask.having("room"):
        ask = replace(ask, kind="availability")
    is_complete = says_it_all and ask.kind == "book"
    is_an_answer = state.stage == "asked" and ask.kind == state.action and not is_complete
    carries_on = bool(state.focus) and (ask.kind == "detail" or is_an_answer)
    if ask.kind == "detail":
        is_of_a_new_one = state.is_open and not ask.having("pick") and any(d.action == "book" for d in state.focus)
        kind = "book" if is_of_a_new_one else state.action or ("policy" if state.told == "policy" else "book")
        can_change = state.stage == "done" or (registry()[kind].proposes and "booking" not in state.missing)
        is_a_change = state.booking_ids and ask.having(*TIMING, *MEETING) and can_change
        ask = replace(ask, kind="move" if is_a_change and kind not in ("again", "book") else kind)
    ask = _with_its_roles(_on_such_days(ask) if ask.kind == "hours" else ask)
    if ask.kind in ("search", "availability") and not carries_on:
        has_a_start = any(token.kind or "now" in token for token in ask.having("start"))
        is_a_search = not has_a_start and (ask.having("length") or (ask.kind == "search" and not ask.having("day")))
        ask = replace(ask, kind="search" if is_a_search else "availability")
    if ask.kind not in ("move", "edit") or not ask.having(*TIMING, *MEETING):
        return [(ask, carries_on)]
    parts = [("move", TIMING, MEETING), ("edit", MEETING, TIMING)]
    return [
        (replace(ask, kind=kind, tokens=[token for token in ask.tokens if token.role not in others]), carries_on)
        for kind, roles, others in parts
        if ask.having(*roles)
    ]


def _on_such_days(ask: Ask) -> Ask:
    """The hours of several weekdays in general, or of a weekday and a date, are those of the usual week."""
    days = [token for token in ask.tokens if token.role and token.any("day", "period", "rhythm")]
    is_general = any(token.any("rhythm") or ("repeats" in token and days[1:]) for token in days)
    return Ask(ask.kind, own=ask.own) if is_general else ask


def _with_its_roles(ask: Ask) -> Ask:
    """A day can only pick a booking where none can be set, and only set one where none can be picked."""
    slots, roles = ask.capability.slots, {token.role for token in ask.tokens}  # With "", if a word has none.
    can_pick, can_set = "booking_ids" in slots, "date" in slots or (ask.kind == "edit" and "pick" in roles)
    has_a_day = any("day" in token for token in ask.having("pick"))  # "Move my Mondays to Tuesdays."
    is_the_new_day = has_a_day or (ask.kind == "move" and "pick" in roles and not roles & {*TIMING})
    compared = {"room"} if ask.kind == "quote" else set()

    def role_of(token: Token) -> str:
        if token.role in ("room", "day", "start", "end", "length") and can_pick and not can_set:
            return "pick"
        if token.role == "repeat" and ask.kind in ("move", "cancel") and not (is_the_new_day and "day" in token):
            return "pick" * ("day" in token or ("rhythm" in token and token["rhythm"] == Repeat("week"))) or "repeat"
        if ask.kind == "release" and token.role in ("pick", "shorter", "length") and not token.any("room", "day"):
            return ""  # Only one booking can be under way.
        if token.role == "pick" and not can_pick and ask.kind != "fee" and plain_role(token) not in roles - compared:
            return plain_role(token)
        if token.role == "people" and ask.kind == "edit" and "extra" in roles:
            return "extra"
        if token.role == "people" and can_pick and "people" not in slots and ("room" in roles or ask.kind != "move"):
            return ""
        if token.role == "not" and ask.kind == "again" and "pick" in roles and not roles & {"repeat", "count"}:
            return ""  # The booking that is copied stays anyway.
        is_exact = token.kind == "start" or (token.kind == "range" and "length" not in roles)
        if token.role == "from" and ask.kind == "book" and is_exact and "beyond" not in token:
            return "from" if ask.flags & {"whenever", "cheapest"} or ask.having("until") else "start"
        is_a_bound = token.role == "start" and token.kind and "beyond" in token and "last_date" in slots
        return "from" if is_a_bound else token.role

    each = {"all"} if any(role_of(token) == "pick" for token in ask.having("repeat")) else set()
    return replace(ask.recast(role_of), flags=ask.flags | each)


def _commands(ask: Ask, carries_on: bool, state: State, said: Said) -> list[Command]:
    capability, words = ask.capability, typed(said.text, ask.own)
    if capability.name == "unanswered":
        return [CannotHandle(words)]
    if not ask.takes_values:
        return [Start(action=capability.name, words=words)]
    slots = registry()["quote"].slots if ask.kind == "fee" else capability.slots
    is_about_bookings = "booking_ids" in slots or ask.kind == "fee"
    options = tuple(place for run in runs_of(ask.tokens, "option") for place in places_in(run))
    if ask.kind == "book" and len(state.choices) == 1 and not (ask.flags or ask.roles):
        options = (0,)  # "Book it."
    chooses = bool(options) and all(-len(state.options) <= option < len(state.options) for option in options)
    if is_about_bookings:  # Places among bookings are the selection's to read, unless one is picked from a question.
        chooses &= len(options) == 1 and bool(state.choices) and state.options[0].action == ask.kind

    base = state.focus[-1] if carries_on else Details()
    variants, unused = ([month_in(ask, said)], []) if "month" in slots else stays_in(ask, slots, base, said)
    variants = [Slots()] * (variants[0].joint == "or" and not (carries_on or chooses)) + variants  # "Book it, or else…"
    selection, unpicked = selection_in(ask) if is_about_bookings and not chooses else (None, [])
    if selection is None and is_about_bookings and not (carries_on or chooses or variants[0].source):
        selection = Selection() if capability.proposes or ask.kind == "what_if" else None
    unused += unpicked + ask.having("option") * (not chooses and not is_about_bookings)
    if ask.kind == "move":  # A booking cannot go to two places.
        unused += ask.having(*TIMING) * any(one.joint != "or" for one in variants[1:])
    if capability.proposes and unused:
        starts = {token.start for token in unused}
        runs = groupby(ask.tokens, lambda token: token.start in starts)
        return [CannotHandle(typed(said.text, [*run]), capability.name) for is_unused, run in runs if is_unused]

    if selection and not capability.proposes and ask.kind not in ("fee", "what_if"):
        selection = replace(selection, several=True)
    variants[0] = replace(variants[0], whether=None if unused or variants[0].unclear else _whether(ask, variants[0]))
    request: dict[str, Any] = {"action": capability.name, "words": words, "selection": selection}
    request |= {"variants": tuple(variants), "wants_the_cheapest": "cheapest" in ask.flags}
    counts, idle = vocabulary(said.language).word_counts, [token.text for token in ask.having("") if token.is_plain]
    request["clues"] = tuple(word for word in idle if len(word) > 3 and counts[word] < COMMON)
    if ask.kind == "fee":
        return [AskFee(**request)]
    if chooses:
        if carries_on and state.choices:
            request["action"] = state.options[options[0]].action
        return [Choose(**request, options=options, only="only" in ask.flags)]
    if carries_on:
        return [Set(**request, only="only" in ask.flags)]
    is_that_one = any("plan" not in t for t in ask.having("plan")) or any(t.any("that_day") for t in ask.tokens)
    request |= {"follows_on": "same" in ask.flags or is_that_one, "compares_plans": "plans" in ask.flags}
    return [Start(**request, any_of_the_rooms="any" in ask.flags)]


def _whether(ask: Ask, said: Slots) -> Whether | None:
    """ "Are you open at seven?" has no sure yes or no, since it may be either seven."""
    is_exact = said.start and not said.start.in_part(said.part).readings[1:]
    is_vague = ask.kind == "hours" and ask.having("start", "from", "until") and not is_exact
    return next((flag for flag in YES_OR_NO if flag in ask.flags and not is_vague), None)
