"""Weighs each clause's label against the rest of the message, the conversation and the space's own policies.

The classifier sees one clause at a time, so it may take "the client cancelled on us" for an order, and a question on
a rule that it never saw for something outside its job.
"""

from reservo_site.concierge.builtin.grouping import OUTSIDE, PARTS, SMALL_TALK, takes_values
from reservo_site.concierge.builtin.learning.features import VERBS
from reservo_site.concierge.builtin.phrase import TIME_TAGS, Phrase
from reservo_site.concierge.builtin.policies import Library
from reservo_site.concierge.builtin.segmenting import ANSWER, PROPOSE, SURE, Clause
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.state import State

MOST_LOOKED_UP = 6
OURS = ("room", "room_word", "plan", "equipment", "head_count", "length", *TIME_TAGS)


def weigh(clauses: list[Clause], state: State, library: Library) -> list[Clause]:
    weighed = []
    for index, clause in enumerate(clauses):
        others = [
            other
            for other in clauses
            if other is not clause
            and (other.label in registry() or (other.label == "details" and other.phrase.entities))
        ]
        is_outdone = any(other.confidence > min(clause.confidence, ANSWER) for other in others)
        is_listed = any(one.phrase.opens_with("also") for one in clauses[index : index + 2])
        label = _label_for(clause, state, is_outdone=is_outdone)
        if label == "offtopic" and is_outdone and not (is_listed or _is_a_question(clause.phrase)):
            label = "chatter"
        if index < MOST_LOOKED_UP and _may_be_a_rule(clause, label) and library.covers(clause.phrase):
            label = "policy"
        weighed.append(clause.taken_as(label))
    return weighed


def _may_be_a_rule(clause: Clause, label: str) -> bool:
    phrase = clause.phrase
    if takes_values(label):
        return clause.confidence < PROPOSE and bool(phrase.own_words) and not phrase.tagged("room", "day", *TIME_TAGS)
    return label in (*OUTSIDE, "help") or (label in ("chatter", "tag", "keep", "condition") and phrase.is_asked)


def _is_a_question(phrase: Phrase) -> bool:
    """Of its own, and not the end of another that was cut off."""
    return phrase.is_asked and (phrase.opens_with("question") or phrase.at(0).any("capital", "opens_question"))


def _is_about_our_rooms(phrase: Phrase) -> bool:
    return bool(phrase.tagged(*OURS)) or phrase.says("booking_word", "bookings_word", "rooms_word")


def _label_for(clause: Clause, state: State, *, is_outdone: bool) -> str:
    """`is_outdone` says that another clause of the message is a clearer request."""
    phrase, label, confidence = clause.phrase, clause.label, clause.confidence
    is_a_remark = label in ("chatter", "tag")
    if (is_a_remark or label == "keep") and phrase.says("retract"):
        return "retract"
    if (is_a_remark or label in (*OUTSIDE, "keep")) and phrase.entities and not is_outdone:
        corrects = state.is_open and label == "chatter" and phrase.opens_with("correction")
        if corrects or (confidence < PROPOSE and (state.is_open or phrase.tagged("room"))):
            return "details"
    if label == "keep" and phrase.entities and phrase.opens_with("correction") and not phrase.says(*VERBS):
        return "details" if confidence < SURE else label
    if label == "condition" and confidence < ANSWER and not phrase.says("if"):
        return "chatter"
    if label == "help" and clause.chance_of("offtopic") > 1 - SURE:
        return "offtopic"
    if label in ("condition", "addition", *PARTS, *SMALL_TALK, "keep", "retract"):
        return label
    if is_a_remark and clause.chance_of("condition", "addition") > ANSWER / 2:
        return max(("condition", "addition"), key=clause.chance_of)
    if is_outdone:
        return _beside_a_request(clause)
    if (
        takes_values(label)
        and label not in ("fault", "booking", "statement", "cheaper", "why")
        and not (_is_about_our_rooms(phrase) or state.focus)
    ):
        return "offtopic" if confidence < ANSWER or clause.chance_of("offtopic") > ANSWER / 4 else label
    return label


def _beside_a_request(clause: Clause) -> str:
    """Most of what is said beside a request is its reason, so it takes more to count as a second one."""
    phrase, label = clause.phrase, clause.label
    is_marked = phrase.is_asked or phrase.says(label, "question") or (takes_values(label) and phrase.tagged("room"))
    if label in ("booking", "undo") and not (phrase.is_asked or phrase.says("question") or phrase.opens_with("also")):
        return "chatter"  # "I'm running late, so move it."
    if label not in ("chatter", "tag") and clause.confidence > (ANSWER if is_marked else PROPOSE):
        return label
    if phrase.tagged("room") and phrase.says("if"):
        return "if_taken"
    has_little_else = phrase.entities and len(phrase.own_words) <= 1
    return "details" if has_little_else and clause.chance_of("details", "book", "move") > ANSWER else "chatter"
