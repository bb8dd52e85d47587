"""Weighs each clause's label against the rest of the message, the conversation and the space's own policies.

The classifier sees one clause at a time, so it may take "the client cancelled on us" for an order, and a question on
a rule that it never saw for something outside its job.
"""

from reservo_site.concierge.builtin.grouping import OUTSIDE, PARTS, SMALL_TALK, takes_values
from reservo_site.concierge.builtin.phrase import TIME_TAGS, Phrase
from reservo_site.concierge.builtin.policies import Library
from reservo_site.concierge.builtin.segmenting import ANSWER, SURE, Clause
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.state import State

MOST_LOOKED_UP = 6
OURS = ("room", "room_word", "plan", "equipment", "head_count", "length", *TIME_TAGS)


def weigh(clauses: list[Clause], state: State, library: Library) -> list[Clause]:
    weighed = []
    for index, clause in enumerate(clauses):
        others = [other for other in clauses if other is not clause and other.label in (*registry(), "details")]
        is_outdone = any(other.confidence > min(clause.confidence, ANSWER) for other in others)
        label = _label_for(clause, state, is_outdone=is_outdone)
        may_be_a_rule = label in (*OUTSIDE, "help") or (label in ("chatter", "tag", "keep") and clause.phrase.is_asked)
        is_unsure = (
            takes_values(label) and clause.confidence < SURE and not clause.phrase.tagged("room", "day", *TIME_TAGS)
        )
        if (
            (may_be_a_rule or is_unsure)
            and clause.phrase.own_words
            and index < MOST_LOOKED_UP
            and library.surely_covers(clause.phrase)
        ):
            label = "policy" if may_be_a_rule or clause.confidence < 0.6 else label
        weighed.append(clause.taken_as(label))
    return weighed


def _is_about_our_rooms(phrase: Phrase) -> bool:
    return bool(phrase.tagged(*OURS)) or phrase.says("booking_word", "bookings_word")


def _label_for(clause: Clause, state: State, *, is_outdone: bool) -> str:
    phrase, label, confidence = clause.phrase, clause.label, clause.confidence
    if label in ("condition", "addition", *PARTS, *SMALL_TALK, "keep", "retract"):
        return label
    if label in ("chatter", "tag") and clause.chance_of("condition", "addition") > ANSWER / 2:
        return max(("condition", "addition"), key=clause.chance_of)
    is_a_reply = state.is_open or (state.stage == "answered" and clause.chance_of("details") > ANSWER / 4)
    if is_outdone:
        counts = confidence > (
            ANSWER
            if phrase.is_asked or phrase.says(label) or (takes_values(label) and phrase.tagged("room"))
            else (ANSWER + SURE) / 2
        )
        if counts and label not in ("chatter", "tag"):
            return label
        return (
            "details"
            if phrase.entities and len(phrase.own_words) <= 1 and clause.chance_of("details", "book", "move") > ANSWER
            else "chatter"
        )
    if is_a_reply and label in ("chatter", "tag", *OUTSIDE) and phrase.entities and confidence < SURE:
        return "details"
    if label in registry() and not _is_about_our_rooms(phrase) and not state.focus and label != "policy":
        return "offtopic" if confidence < ANSWER or clause.chance_of("offtopic") > ANSWER / 2 else label
    return label
