"""Second thoughts on one clause's label, where its values, a listed word or the runner-up speak against it."""

from itertools import takewhile

from reservo_site.concierge.builtin.grouping import FEE_TOPICS, OUTSIDE, PARTS, SMALL_TALK, proposes, takes_values
from reservo_site.concierge.builtin.learning.features import VERBS
from reservo_site.concierge.builtin.phrase import TIME_TAGS, Phrase
from reservo_site.concierge.builtin.segmenting import ANSWER, PROPOSE, SURE, Clause
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.state import State

REMARKS = ("chatter", "tag")
OURS = ("room", "room_word", "plan", "equipment", "head_count", "length", *TIME_TAGS)
FAIRLY_SURE = (PROPOSE + SURE) / 2


def label_for(clause: Clause, state: State, *, is_outdone: bool) -> str:
    """`is_outdone` says that another clause of the message is a clearer request."""
    label = clause.label
    if label in (*REMARKS, "keep") and clause.phrase.says("retract"):
        return "retract"
    leaves_it_to_us = label == "retract" and is_outdone and clause.phrase.says("any_room", "whenever")
    if leaves_it_to_us or _gives_details(clause, state, is_outdone=is_outdone):
        return "details"
    reconsider = _safer_reading if proposes(label) else _second_thought
    if other := reconsider(clause, is_outdone=is_outdone):
        return other
    if label in ("condition", "addition", *PARTS, *SMALL_TALK, "keep", "retract"):
        return label
    if is_outdone:
        return _beside_a_request(clause)
    return "offtopic" if not state.focus and _may_be_another_thing(clause) else label


def _gives_details(clause: Clause, state: State, *, is_outdone: bool) -> bool:
    """Whether its values speak for a request, though its words do not."""
    phrase, label, confidence = clause.phrase, clause.label, clause.confidence
    if not any(token.is_a_value for token in phrase):
        return False
    if label in ("policy", "condition") and phrase.tagged("plan") and phrase.says("if") and is_outdone:
        return True  # "If I were on the pro plan, ..."
    if label in ("policy", "condition"):  # "And if we stop at five?"
        is_unsure = confidence < (PROPOSE if state.is_open else ANSWER if clause.topic in FEE_TOPICS else SURE)
        return bool(state.focus) and not is_outdone and is_unsure and (state.is_open or phrase.opens_with("also"))
    if label not in (*REMARKS, "keep", *OUTSIDE) or not phrase.entities:
        return False
    is_short = len(phrase.own_words) <= 2
    corrects = phrase.opens_with("correction") and (label == "chatter" or not phrase.says(*VERBS))
    if is_outdone:
        return corrects and confidence < SURE
    answers = (is_short and state.stage == "asked") or phrase.closes_with("afterthought")
    if state.is_open and ((is_short and corrects) or (answers and confidence < SURE)):
        return True
    return confidence < PROPOSE and bool(state.is_open or phrase.tagged("room"))


def _safer_reading(clause: Clause, *, is_outdone: bool) -> str | None:
    """Of what may be an order. A wrong answer costs the member less than a wrong proposal."""
    phrase, label = clause.phrase, clause.label
    if phrase.says("hold_off") or (clause.confidence < SURE and _is_negated(phrase)):
        return "keep"
    if label == "book" and phrase.says("price") and not (phrase.says("book", "cheapest") or phrase.tagged("plan")):
        return "quote"
    if clause.confidence >= SURE:
        return None
    if is_outdone and phrase.opens_with("if") and not phrase[:-1].tagged("pause") and phrase.tagged("pause"):
        return "chatter"  # "If we run over, ...?"
    if label == "cancel" and phrase.says("uninvite") and clause.chance_of("edit") > ANSWER / 2:
        return "edit"
    verbs = [token for token in phrase if token.cues & VERBS]
    if verbs and all("done" in token.cues for token in verbs) and "?" in phrase.message:
        return "booking"  # "It says that it was cancelled. Is that right?"
    answer = _answer_to(clause)
    is_weak = (
        not phrase.says(*VERBS, "waitlist")
        or (clause.confidence < PROPOSE and phrase.says("mine") and label != "edit")
        or (clause.confidence < FAIRLY_SURE and answer == "policy" and phrase.opens_with("question"))
    )
    is_a_question = phrase.is_asked or phrase.says("price")
    return answer if is_weak and is_a_question and clause.chance_of(answer) > 1 - SURE else None


def _is_negated(phrase: Phrase) -> bool:
    """With no mark between the "no" and the verb, as there is in "no, book Studio"."""
    verb = next((index for index, token in enumerate(phrase) if token.cues & VERBS and "negation" not in token.cues), 0)
    lead = list(takewhile(lambda token: not token.is_a_mark, reversed(phrase.tokens[:verb])))
    return len(lead) > 1 and phrase.of(lead).says("negation") and not phrase.of(lead).says("if", "cancel", "contrast")


def _answer_to(clause: Clause) -> str:
    """Its likeliest reading as a request that changes nothing."""
    return next((label for label in clause.chances if label in registry() and not proposes(label)), "bookings")


def _second_thought(clause: Clause, *, is_outdone: bool) -> str | None:
    phrase, answer, is_unsure = clause.phrase, _answer_to(clause), clause.confidence < PROPOSE
    may_ask = is_unsure and clause.chance_of(answer) > ANSWER / (4 if phrase.is_asked else 2)
    may_ask = may_ask or (answer == "booking" and phrase.says("late") and clause.chance_of(answer) > (1 - SURE) / 2)
    match clause.label:
        case "keep" if phrase.says("price") and phrase.tagged("room"):  # "Don't book it, I only want the price."
            return "quote"
        case "keep" if is_unsure and any({"negation", "cancel"} <= token.cues for token in phrase):
            return "cancel"  # "I don't need it any more."
        case "if_free" | "plan" if is_outdone and phrase.says("otherwise", "taken") and not phrase.says("negation"):
            return "if_taken"
        case "if_free" if phrase[1:].says("book", "mine") and not phrase.entities:  # "If so, book it."
            return "book"
        case "if_taken" if phrase.says("only_if") and phrase.says("negation"):  # "So long as it isn't taken."
            return "if_free"
        case "addition" if phrase.tagged("plan", "extra"):
            return "details"
        case "addition" if is_unsure and "for" in phrase.at(0):  # What the room is for.
            return "chatter"
        case "condition" if clause.confidence < ANSWER and not phrase.says("if"):
            return "chatter"
        case "details" if is_unsure and is_outdone and phrase.own_words and "stop" in phrase.tokens[-1]:
            return "chatter"  # "Happy Tuesday!"
        case "chatter" | "details" if may_ask and not is_outdone and (clause.label == "chatter" or phrase.says("late")):
            return answer
        case "chatter" | "tag" if clause.chance_of("condition", "addition") > ANSWER / 2:
            return max(("condition", "addition"), key=clause.chance_of)
        case "help" if clause.chance_of("offtopic") > clause.confidence / 4:
            return "offtopic"
    return None


def _beside_a_request(clause: Clause) -> str:
    """Most of what is said beside a request is its reason, so it takes more to count as a second one."""
    phrase, label = clause.phrase, clause.label
    is_sure = clause.confidence > SURE or phrase.entities or phrase.says("mine")
    if label in ("booking", "undo") and not (is_sure and (phrase.is_asked or phrase.says("question", "also"))):
        return "chatter"  # "I'm running late, so move it."
    has_values = takes_values(label) and (phrase.tagged("room") or phrase.entities[1:])
    is_marked = phrase.is_asked or phrase.says(label, "question") or has_values
    least = ANSWER if is_marked else PROPOSE if takes_values(label) else FAIRLY_SURE
    if label in registry() and not proposes(label) and phrase.opens_with("question"):
        least = ANSWER / 2
    if label not in REMARKS and clause.confidence > least:
        return label
    if phrase.says("price") and phrase.is_asked and clause.chance_of("quote") > 1 - SURE:
        return "quote"
    if phrase.tagged("room") and phrase.says("if"):
        return "if_taken"
    has_little_else = phrase.entities and len(phrase.own_words) <= 1
    return "details" if has_little_else and clause.chance_of("details", "book", "move") > ANSWER else "chatter"


def _may_be_another_thing(clause: Clause) -> bool:
    phrase, label = clause.phrase, clause.label
    is_ours = phrase.tagged(*OURS) or phrase.says("booking_word", "bookings_word", "rooms_word")
    is_unsure = clause.chance_of("offtopic") > ANSWER / 4 or (clause.confidence < ANSWER and proposes(label))
    return label in registry() and label != "policy" and not is_ours and is_unsure and clause.confidence < SURE
