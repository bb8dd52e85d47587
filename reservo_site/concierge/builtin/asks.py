"""Groups a message's clauses into the things that it asks for, and sets the chatter aside."""

from dataclasses import dataclass, field

from reservo_site.concierge.builtin.labelling import ROOM_REQUESTS, SMALL_TALK, Clause
from reservo_site.concierge.builtin.phrase import Phrase, joined

FEE_TOPICS = ("cancellation", "no_show")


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


def group_clauses(clauses: list[Clause]) -> Reading:
    reading = Reading()
    waiting: list[Phrase] = []  # Details that come before their request.
    for clause in _with_fallback_joined(clauses):
        label, phrase = clause.label, clause.phrase
        last = next((ask for ask in reversed(reading.asks) if ask.label in ROOM_REQUESTS), None)
        if last and (label == "details" or _is_a_bare_correction(clause)):
            last.phrase += phrase
        elif label in SMALL_TALK:
            reading.small_talk = max(reading.small_talk, label, key=["", *SMALL_TALK].index)
        elif label == "keep":
            reading.kept.append(phrase)
        elif label == "details" or (waiting and _is_a_bare_correction(clause)):
            waiting.append(phrase)
        elif label in ("chatter", "tag"):
            reading.chatter.append(phrase)
        elif label == "policy" and reading.asks and reading.asks[-1].topic == clause.topic:
            reading.asks[-1].phrase += phrase
        elif last and last is reading.asks[-1] and _continues(last, clause):
            last.label, last.phrase = _joint_label(last.label, label), last.phrase + phrase
        else:
            if label in (*ROOM_REQUESTS, "bookings", "statement"):
                phrase, waiting = joined([*waiting, phrase]), []
            reading.asks.append(Ask(label, phrase, clause.topic if label == "policy" else "", _rival(clause)))
    if waiting:
        reading.asks.insert(0, Ask("details", joined(waiting)))
    return reading


def _is_a_bare_correction(clause: Clause) -> bool:
    """The "no wait" of "Focus, no wait, Studio"."""
    phrase = clause.phrase
    is_bare = not phrase.words_beyond("correction", "filler", "glue") or (
        clause.label == "chatter" and len(phrase) <= 4
    )
    return is_bare and phrase.says("correction") and not phrase.entities


def _with_fallback_joined(clauses: list[Clause]) -> list[Clause]:
    """Makes "if Studio is free book it, otherwise the Boardroom" one request with two options."""
    turn = next((index for index, clause in enumerate(clauses) if clause.phrase.says("otherwise")), None)
    if turn is None or not any(clause.label == "book" or clause.phrase.says("book") for clause in clauses):
        return clauses
    if clauses[turn].label == "policy" and not clauses[turn].phrase.tagged("room"):
        return clauses  # "y si no llego mañana"
    if not any(clause.phrase.tagged("room", "day", "range", "start") for clause in clauses[turn : turn + 2]):
        return clauses
    parts = [
        index
        for index, clause in enumerate(clauses)
        if clause.label in ("book", "availability", "details")
        or index == turn
        or (index == turn + 1 and clause.phrase.entities and clause.label != "quote")
    ]
    whole = Clause(joined([clauses[index].phrase for index in parts]), "book", 1)
    return [whole if index == parts[0] else clause for index, clause in enumerate(clauses) if index not in parts[1:]]


def _continues(ask: Ask, clause: Clause) -> bool:
    """Whether the clause says more about the same request, rather than making another."""
    first, second = ask.phrase, clause.phrase
    both_name_rooms = bool(first.tagged("room") and second.tagged("room"))
    match ask.label, clause.label:
        case "move", "move":
            return not (first.entities and second.says("move") and second.says("mine") and second.opens_with("also"))
        case "book", "book":
            return not (both_name_rooms and second.says("book")) or second.says("correction")
        case "quote", "quote":
            return not both_name_rooms
        case "book", "move":
            return not (first.says("book") and first.entities and second.says("move") and second.says("mine"))
        case "move", "book":
            return not (second.says("book") and second.tagged("room", "head_count") and first.entities)
        case ("book", "rooms") | ("rooms", "book"):
            needs = first if ask.label == "rooms" else second
            return not needs.is_asked and bool(needs.tagged("head_count", "equipment", "for_number"))
        case "book", "quote" | "availability":  # "I need a room on Friday, how much is Studio?" asks one thing.
            is_whole = first.tagged("room", "head_count", "for_number") and first.tagged("range", "start")
            return not first.says("book", "do_book") and not is_whole
    return ask.label == clause.label


def _joint_label(first: str, second: str) -> str:
    if {first, second} == {"book", "rooms"} or (first, second) == ("book", "move"):
        return "book"
    return first if first == "move" else second


def _rival(clause: Clause) -> str:
    is_torn = clause.confidence - clause.runner_up_confidence < 0.08 and clause.runner_up_confidence > 0.3
    return clause.runner_up if is_torn and {clause.label, clause.runner_up} <= set(ROOM_REQUESTS) else ""
