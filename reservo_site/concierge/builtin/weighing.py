"""Weighs each clause's label against the rest of the message and the space's own policies.

The classifier may take "cancel it" for an order when a key was lost, and a question on a rule that it never saw for
something outside its job.
"""

from reservo_site.concierge.builtin.doubting import REMARKS, label_for
from reservo_site.concierge.builtin.grouping import OUTSIDE, PARTS, proposes, takes_values
from reservo_site.concierge.builtin.pairing import is_whole
from reservo_site.concierge.builtin.phrase import TIME_TAGS, Phrase, runs_on
from reservo_site.concierge.builtin.policies import Library
from reservo_site.concierge.builtin.segmenting import ANSWER, PROPOSE, SURE, Clause
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.state import State

MOST_LOOKED_UP = 6


def weigh(clauses: list[Clause], state: State, library: Library) -> list[Clause]:
    clauses, weighed = _with_objects_settled(clauses, state), list[Clause]()
    for index, clause in enumerate(clauses):
        clearer = [other for other in clauses if other is not clause and _outdoes(other, clause, state)]
        label = label_for(clause, state, is_outdone=bool(clearer))
        is_listed = any(one.phrase.opens_with("also") for one in clauses[index : index + 2])
        if label == "offtopic" and clearer and not _stands_alone(clause, is_listed=is_listed):
            label = "chatter"
        elif index < MOST_LOOKED_UP:
            label = _by_the_policies(clause, label, library, beside=clearer, state=state)
        if weighed:
            label = _after(weighed[-1], clause, label)
        weighed.append(clause.taken_as(label))
    return weighed


def _with_objects_settled(clauses: list[Clause], state: State) -> list[Clause]:
    """Whether "cancel it" is about a booking shows in the rest of the message."""
    is_ours = any(c.phrase.tagged("room") or c.phrase.says("booking_word", "bookings_word") for c in clauses)
    settled = []
    for index, clause in enumerate(clauses):
        phrase, order = clause.phrase, max(("cancel", "move"), key=clause.chance_of)
        doubt = max(one.chance_of("unsupported") for one in clauses[max(0, index - 1) : index + 2])
        has_no_object = all(token.cues & {order, "wanting"} for token in phrase.own_words if len(token.text) > 2)
        if is_ours and clause.label == "unsupported" and has_no_object and phrase.says(order):
            clause = Clause(phrase, {order: 1})
        elif not (is_ours or state.focus) and clause.label == order and doubt > (1 - SURE) / 2:
            clause = Clause(phrase, {"unsupported": 1})
        settled.append(clause)
    return settled


def _outdoes(other: Clause, clause: Clause, state: State) -> bool:
    says_enough = is_whole(other.phrase) or (state.is_open and bool(other.phrase.entities))
    is_a_request = other.label in registry() or (other.label == "details" and says_enough)
    return is_a_request and other.confidence > min(clause.confidence, ANSWER)


def _stands_alone(clause: Clause, *, is_listed: bool) -> bool:
    """As a request of its own, and not the end of another that was cut off."""
    phrase = clause.phrase
    is_a_question = phrase.is_asked and (phrase.opens_with("question") or phrase.at(0).any("capital", "opens_question"))
    return clause.confidence > ANSWER if is_a_question else is_listed and clause.confidence > PROPOSE


def _by_the_policies(clause: Clause, label: str, library: Library, *, beside: list[Clause], state: State) -> str:
    """The space may have a rule on something that no example has, and lack one on what sounded like a question."""
    phrase = clause.phrase
    is_meant = phrase.opens_with("also") or (phrase.is_asked and clause.chance_of("policy", "offtopic") > PROPOSE)
    is_about_rules = label == "policy" or all(other.label == "policy" for other in beside)
    if clause.label == "policy" and beside and is_about_rules and not is_meant:
        return "policy" if library.find(phrase.typed) else "chatter"
    if label in OUTSIDE and clause.label != "offtopic" and phrase.says("cancel", "move"):
        return label  # Its verb would find the rule on cancelling a room.
    is_a_part = (takes_values(label) and (beside or state.focus)) or (label == "condition" and beside)
    return "policy" if not is_a_part and _may_be_a_rule(clause, label) and library.covers(phrase) else label


def _may_be_a_rule(clause: Clause, label: str) -> bool:
    phrase, is_unsure = clause.phrase, clause.confidence < PROPOSE
    if phrase.tagged("range", "start") and (phrase.tagged("room") or phrase.says("if")):
        return False
    if takes_values(label):
        return is_unsure and bool(phrase.own_words) and not phrase.tagged("room", "day", "length", *TIME_TAGS)
    is_a_remark = label in (*REMARKS, "keep", "condition") or (label in PARTS and is_unsure)
    return (
        label in (*OUTSIDE, "help")
        or (clause.label == "policy" and phrase.opens_with("also"))
        or (is_a_remark and (phrase.is_asked or phrase.says("question")))
    )


def _after(before: Clause, clause: Clause, label: str) -> str:
    """What may belong to a change is given to it, so that its words are accounted for and cannot be lost."""
    phrase, words_before = clause.phrase, before.phrase.where(lambda token: not token.is_a_mark)
    is_announced = words_before.closes_with("correction") and not words_before.closes_with("filler", "negation")
    if label == "chatter" and phrase.entities and is_announced:  # "For 3 people, wait, I forgot the auditors: 8."
        return "details"
    if not (proposes(before.label) or before.label == "details"):
        return label
    if phrase.says("only_if") and label not in PARTS and "?" not in phrase.typed:
        return "if_free" if clause.chance_of("if_free") > ANSWER / 2 else "condition"
    if label == "bookings" and not phrase.is_asked:
        has_no_verb = all(token.cues & {"mine", "several", "booking_word", "series"} for token in phrase.own_words)
        return "details" if has_no_verb else label
    if label == "chatter" and phrase.opens_with("except"):
        return "condition"
    return "details" if label == "chatter" and _adds_to(before.phrase, clause) else label


def _adds_to(change: Phrase, remark: Clause) -> bool:
    phrase = remark.phrase
    has_little_else = phrase.tagged("room", "day", *TIME_TAGS) and len(phrase.own_words) <= 2
    return bool(
        phrase.tagged("quantity")
        or (remark.confidence < SURE and (has_little_else or phrase.tagged("extra")))
        or (remark.confidence < PROPOSE and runs_on(change, phrase) and "for" not in phrase.at(0))
    )
