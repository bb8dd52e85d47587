"""Groups a message's clauses into the things that it asks for, and sets the chatter aside."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from reservo_site.concierge.builtin.clauses import REQUESTS, ROOM_REQUESTS, SMALL_TALK, Clause
from reservo_site.concierge.builtin.phrase import Phrase

FEE_TOPICS = ("cancellation", "no_show")
LEAST_CONFIDENCE = 0.3


@dataclass
class Ask:
    label: str
    phrase: Phrase
    topic: str = ""
    rival: str = ""  # A second label that is nearly as likely.


@dataclass
class Reading:
    asks: list[Ask] = field(default_factory=list)
    chatter: list[Phrase] = field(default_factory=list)  # May hold a day or a head count that an ask lacks.
    kept: list[Phrase] = field(default_factory=list)  # "Leave the Focus one."
    small_talk: str = ""


def group_clauses(clauses: list[Clause], *, is_covered: Callable[[Phrase, float], bool]) -> Reading:
    """`is_covered(phrase, confidence)` says whether one of the space's policies answers the phrase."""
    clauses = [_checked(clause, clauses, is_covered) for clause in clauses]
    if any(clause.phrase.says("otherwise") for clause in clauses):
        clauses = _with_fallback_joined(clauses)
    reading = Reading()
    waiting: list[Phrase] = []  # Details that come before their request.
    for clause in clauses:
        last = next((ask for ask in reversed(reading.asks) if ask.label in (*ROOM_REQUESTS, "details")), None)
        if clause.label in SMALL_TALK:
            reading.small_talk = max(reading.small_talk, clause.label, key=["", *SMALL_TALK].index)
        elif clause.label == "keep":
            reading.kept.append(clause.phrase)
        elif clause.label in ("chatter", "tag"):
            is_correction = clause.phrase.says("correction") and len(clause.phrase) <= 4
            if is_correction and last and not clause.phrase.entities:
                last.phrase += clause.phrase
            else:
                reading.chatter.append(clause.phrase)
        elif clause.label == "details":
            if last:
                last.phrase += clause.phrase
            else:
                waiting.append(clause.phrase)
        elif clause.label == "policy" and reading.asks and reading.asks[-1].topic == clause.topic:
            reading.asks[-1].phrase += clause.phrase
        elif last and last is reading.asks[-1] and _continues(last, clause):
            last.label, last.phrase = _joint_label(last.label, clause.label), last.phrase + clause.phrase
        else:
            ask = Ask(clause.label, clause.phrase, clause.topic if clause.label == "policy" else "", _rival(clause))
            if waiting and (clause.label in ROOM_REQUESTS or clause.label in ("bookings", "statement")):
                ask.phrase, waiting = sum([*waiting[1:], ask.phrase], waiting[0]), []
            reading.asks.append(ask)
    if waiting:
        reading.asks.insert(0, Ask("details", sum(waiting[1:], waiting[0])))
    return reading


def _checked(clause: Clause, clauses: list[Clause], is_covered: Callable[[Phrase, float], bool]) -> Clause:
    """The classifier's label, unless the words around it speak against it."""
    phrase, label = clause.phrase, clause.label
    others = [other for other in clauses if other is not clause and other.label in (*REQUESTS, "details")]
    beside_a_request = any(other.confidence > 0.5 for other in others)
    is_put_to_us = phrase.is_asked or phrase.says("order")
    if not phrase.words_beyond("filler", "glue"):
        return clause

    if label in ("book", "move", "cancel") and _is_negated(phrase, label):
        label = "keep"
    elif label == "keep" and not phrase.says("negation") and phrase.tagged("start", "end", "range", "length"):
        label = "details"
    elif label == "availability" and phrase.says("if") and phrase.says("book"):
        label = "book"
    elif label in ("move", "cancel") and beside_a_request and not phrase.says(label) and not _is_specific(clause):
        label = "chatter"
    elif label in ("offtopic", "help", "tag") and (is_put_to_us or not others) and is_covered(phrase, 0.7):
        label = "policy"
    elif label == "offtopic" and beside_a_request and not (is_put_to_us and clause.confidence > 0.45):
        label = "chatter"
    elif label == "policy" and beside_a_request and not is_put_to_us:
        is_a_list_item = len(phrase.words_beyond("filler", "glue")) <= 2 and clause.confidence > 0.5
        if not (is_a_list_item or (clause.confidence > 0.6 and is_covered(phrase, 0.6))):
            label = "chatter"
    elif label in REQUESTS and clause.confidence < (0.45 if beside_a_request else LEAST_CONFIDENCE):
        if label not in ROOM_REQUESTS or not phrase.tagged("room", "range", "head_count"):
            label = "chatter" if others and not phrase.is_asked else label if label == "policy" else "offtopic"
    elif label == "chatter" and not others and phrase.is_asked and is_covered(phrase, 0.6):
        label = "policy"
    return replace(clause, label=label)


def _is_specific(clause: Clause) -> bool:
    return clause.confidence > 0.7 and bool(clause.phrase.entities)


def _is_negated(phrase: Phrase, verb: str) -> bool:
    """ "No la canceles", but not "no puedo ir, cancela" or "I don't need it"."""
    for index in range(1, len(phrase)):
        before = phrase[max(0, index - 3) : index]
        if phrase[index : index + 1].says(verb) and before.says("negation") and not before.tagged("pause"):
            between = before.words_beyond("negation", "glue", "want", "filler")
            return not between and not before.says("otherwise")
    return False


def _with_fallback_joined(clauses: list[Clause]) -> list[Clause]:
    """ "If Studio is free book it, otherwise the Boardroom" is one request with two options."""
    if not any(clause.label == "book" or clause.phrase.says("book") for clause in clauses):
        return clauses
    turn = next(index for index, clause in enumerate(clauses) if clause.phrase.says("otherwise"))
    if not any(clause.phrase.tagged("room", "day", "range", "start") for clause in clauses[turn : turn + 2]):
        return clauses
    if clauses[turn].label == "policy" and not clauses[turn].phrase.tagged("room"):
        return clauses  # "y si no llego mañana"
    parts = [
        index
        for index, clause in enumerate(clauses)
        if index == turn
        or clause.label in ("book", "availability", "details")
        or (index == turn + 1 and clause.phrase.entities and clause.label != "quote")
    ]
    whole = sum((clauses[index].phrase for index in parts[1:]), clauses[parts[0]].phrase)
    rest = [Clause(whole, "book", 1) if index == parts[0] else clause for index, clause in enumerate(clauses)]
    return [clause for index, clause in enumerate(rest) if index not in parts[1:]]


def _continues(ask: Ask, clause: Clause) -> bool:
    """Whether the clause says more about the same request, rather than making another."""
    labels, phrase = {ask.label, clause.label}, clause.phrase
    if labels == {"move"}:
        return not (ask.phrase.entities and phrase.says("move") and phrase.says("mine") and phrase.opens_with("also"))
    if labels == {"book"}:
        return not (
            phrase.says("book")
            and phrase.tagged("room")
            and ask.phrase.tagged("room")
            and not phrase.says("correction")
        )
    if len(labels) == 1:
        return ask.label != "quote" or not (ask.phrase.tagged("room") and phrase.tagged("room"))
    if labels == {"book", "move"}:
        new = ask.phrase if ask.label == "book" else phrase
        change = phrase if ask.label == "book" else ask.phrase
        return not (new.says("book") and change.says("move") and change.entities and new.tagged("room", "head_count"))
    if labels == {"book", "rooms"}:
        needs = ask.phrase if ask.label == "rooms" else phrase
        return not needs.is_asked and bool(needs.tagged("head_count", "equipment", "for_number"))
    # "I need a room for Friday, how much is Studio?" asks one thing.
    return (
        ask.label == "book"
        and clause.label in ("quote", "availability")
        and not ask.phrase.says("book")
        and not (ask.phrase.tagged("room") and ask.phrase.tagged("range", "start") and phrase.opens_with("also"))
    )


def _joint_label(first: str, second: str) -> str:
    if {first, second} == {"book", "rooms"} or (first, second) == ("book", "move"):
        return "book"
    return first if first == "move" else second


def _rival(clause: Clause) -> str:
    torn = clause.confidence - clause.runner_up_confidence < 0.08 and clause.runner_up_confidence > 0.3
    return clause.runner_up if torn and {clause.label, clause.runner_up} <= set(ROOM_REQUESTS) else ""
