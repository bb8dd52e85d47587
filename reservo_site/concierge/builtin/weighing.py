"""Weighs each clause's label against the rest of the message, the conversation and the space's own policies.

The classifier sees one clause at a time, so it may take "the client cancelled on us" for an order, and a question on
a rule that it never saw for something outside its job.
"""

from itertools import takewhile

from reservo_site.concierge.builtin.grouping import FEE_TOPICS, OUTSIDE, PARTS, SMALL_TALK, proposes, takes_values
from reservo_site.concierge.builtin.learning.features import VERBS
from reservo_site.concierge.builtin.phrase import TIME_TAGS, Phrase
from reservo_site.concierge.builtin.policies import Library
from reservo_site.concierge.builtin.segmenting import ANSWER, PROPOSE, SURE, Clause
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.state import State

MOST_LOOKED_UP = 6
OURS = ("room", "room_word", "plan", "equipment", "head_count", "length", *TIME_TAGS)


def weigh(clauses: list[Clause], state: State, library: Library) -> list[Clause]:
    weighed: list[Clause] = []
    for index, clause in enumerate(clauses):
        others = [other for other in clauses if other is not clause and _is_a_request(other)]
        is_outdone = any(other.confidence > min(clause.confidence, ANSWER) for other in others)
        is_listed = any(one.phrase.opens_with("also") for one in clauses[index : index + 2])
        label = _label_for(clause, state, is_outdone=is_outdone)
        if label == "offtopic" and is_outdone and not (is_listed or _is_a_question(clause.phrase)):
            label = "chatter"
        if index < MOST_LOOKED_UP and _may_be_a_rule(clause, label) and library.covers(clause.phrase):
            label = "policy"
        if weighed and (proposes(weighed[-1].label) or weighed[-1].label == "details"):
            label = _after_a_change(clause, label, weighed[-1].phrase)
        weighed.append(clause.taken_as(label))
    return weighed


def _is_a_request(clause: Clause) -> bool:
    return clause.label in registry() or (clause.label == "details" and bool(clause.phrase.entities))


def _after_a_change(clause: Clause, label: str, change: Phrase) -> str:
    """What may belong to a change is given to it, so that its words are accounted for and cannot be lost."""
    phrase = clause.phrase
    if phrase.says("only_if") and label not in PARTS and not phrase.is_asked:
        return "if_free" if clause.chance_of("if_free") > ANSWER / 2 else "condition"
    runs_on = not (change.tokens[-1].is_a_mark or phrase.opens_with("also", "reason", "filler", "contrast"))
    has_little_else = phrase.tagged("room", "day", *TIME_TAGS) and len(phrase.own_words) <= 2
    if label == "chatter" and (
        (runs_on and clause.confidence < PROPOSE) or (has_little_else and clause.confidence < SURE)
    ):
        return "details"
    has_no_verb = all(token.cues & {"mine", "several", "booking_word", "series"} for token in phrase.own_words)
    return "details" if label == "bookings" and has_no_verb and not phrase.is_asked else label


def _may_be_a_rule(clause: Clause, label: str) -> bool:
    phrase = clause.phrase
    if takes_values(label):
        return (
            clause.confidence < PROPOSE
            and bool(phrase.own_words)
            and not phrase.tagged("room", "day", "length", *TIME_TAGS)
        )
    return label in (*OUTSIDE, "help") or (
        label in ("chatter", "tag", "keep", "condition") and (phrase.is_asked or phrase.says("question"))
    )


def _is_a_question(phrase: Phrase) -> bool:
    """Of its own, and not the end of another that was cut off."""
    return phrase.is_asked and (phrase.opens_with("question") or phrase.at(0).any("capital", "opens_question"))


def _is_about_our_rooms(phrase: Phrase) -> bool:
    return bool(phrase.tagged(*OURS)) or phrase.says("booking_word", "bookings_word", "rooms_word")


def _is_negated(phrase: Phrase) -> bool:
    """With no mark between the "no" and the verb, as there is in "no, book Studio"."""
    verb = next((index for index, token in enumerate(phrase) if token.cues & VERBS and "negation" not in token.cues), 0)
    lead = list(takewhile(lambda token: not token.is_a_mark, reversed(phrase.tokens[:verb])))
    return len(lead) > 1 and phrase.of(lead).says("negation") and not phrase.of(lead).says("if", "cancel", "contrast")


def _safer_reading(clause: Clause) -> str | None:
    """Of what may be an order. A wrong answer costs the member less than a wrong proposal."""
    if _is_negated(clause.phrase):
        return "keep"
    question = next(
        label for label in clause.chances if label in registry() and not proposes(label) and label != "check_in"
    )
    is_weak = clause.confidence < PROPOSE or not clause.phrase.says(*VERBS, "waitlist")
    is_a_question = clause.phrase.is_asked or clause.phrase.says("price")
    return question if is_weak and is_a_question and clause.chance_of(question) > 1 - SURE else None


def _second_thought(clause: Clause, state: State, *, is_outdone: bool) -> str | None:
    """Another label than the classifier's, where the words or the conversation speak against that."""
    phrase, label, confidence = clause.phrase, clause.label, clause.confidence
    is_talk = label in ("chatter", "tag", "keep")
    if is_talk and phrase.says("retract"):
        return "retract"
    if (is_talk or label in OUTSIDE) and phrase.entities:
        corrects = phrase.opens_with("correction") and not phrase.says(*VERBS) and (state.is_open or is_outdone)
        is_all_there_is = not is_outdone and confidence < PROPOSE and (state.is_open or phrase.tagged("room"))
        if is_all_there_is or (corrects and (confidence < SURE or not is_outdone)):
            return "details"
    follows_on = state.focus and phrase.opens_with("also") and phrase.entities and not is_outdone
    if follows_on and label in ("policy", "condition") and clause.topic not in FEE_TOPICS and confidence < SURE:
        return "details"  # "And if we stop at five?"
    if proposes(label) and confidence < SURE and (safer := _safer_reading(clause)):
        return safer
    is_a_sentence = phrase.own_words and "stop" in phrase.tokens[-1]
    if (label == "condition" and confidence < ANSWER and not phrase.says("if")) or (
        label == "details" and confidence < PROPOSE and is_outdone and is_a_sentence  # "Happy Tuesday!"
    ):
        return "chatter"
    return "offtopic" if label == "help" and clause.chance_of("offtopic") > 1 - SURE else None


def _label_for(clause: Clause, state: State, *, is_outdone: bool) -> str:
    """`is_outdone` says that another clause of the message is a clearer request."""
    phrase, label, confidence = clause.phrase, clause.label, clause.confidence
    is_a_remark = label in ("chatter", "tag")
    if other := _second_thought(clause, state, is_outdone=is_outdone):
        return other
    if label in ("condition", "addition", *PARTS, *SMALL_TALK, "keep", "retract"):
        return label
    if is_a_remark and clause.chance_of("condition", "addition") > ANSWER / 2:
        return max(("condition", "addition"), key=clause.chance_of)
    if is_outdone:
        return _beside_a_request(clause)
    if label == "policy" and confidence < ANSWER / 2 and phrase.says(*VERBS):
        return max(VERBS, key=clause.chance_of)
    if (
        label in registry()
        and label != "policy"
        and clause.chance_of("offtopic") > ANSWER / 2
        and not (_is_about_our_rooms(phrase) or state.focus)
    ):
        return "offtopic"
    if (proposes(label) or label in ("quote", "availability", "search", "rooms", "bookings")) and not (
        _is_about_our_rooms(phrase) or state.focus
    ):
        return "offtopic" if confidence < ANSWER or clause.chance_of("offtopic") > ANSWER / 4 else label
    return label


def _beside_a_request(clause: Clause) -> str:
    """Most of what is said beside a request is its reason, so it takes more to count as a second one."""
    phrase, label = clause.phrase, clause.label
    is_marked = phrase.is_asked or phrase.says(label, "question") or (takes_values(label) and phrase.tagged("room"))
    is_sure = clause.confidence > SURE or phrase.entities or phrase.says("mine")
    if label in ("booking", "undo") and not (is_sure and (phrase.is_asked or phrase.says("question", "also"))):
        return "chatter"  # "I'm running late, so move it."
    if label not in ("chatter", "tag") and clause.confidence > (ANSWER if is_marked else PROPOSE):
        return label
    if label in registry() and not proposes(label) and phrase.opens_with("question") and clause.confidence > ANSWER / 2:
        return label
    if phrase.tagged("room") and phrase.says("if"):
        return "if_taken"
    has_little_else = phrase.entities and len(phrase.own_words) <= 1
    return "details" if has_little_else and clause.chance_of("details", "book", "move") > ANSWER else "chatter"
