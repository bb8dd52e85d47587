"""Weighs each clause's label against the rest of the message, the conversation and the space's own policies.

The classifier sees one clause at a time, so it may take "the client cancelled on us" for an order, and a question on
a rule that it never saw for something outside its job.
"""

from itertools import takewhile

from reservo_site.concierge.builtin.grouping import FEE_TOPICS, OUTSIDE, PARTS, SMALL_TALK, proposes, takes_values
from reservo_site.concierge.builtin.learning.features import VERBS
from reservo_site.concierge.builtin.pairing import is_whole
from reservo_site.concierge.builtin.phrase import TIME_TAGS, Phrase, runs_on
from reservo_site.concierge.builtin.policies import Library
from reservo_site.concierge.builtin.segmenting import ANSWER, PROPOSE, SURE, Clause
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.state import State

MOST_LOOKED_UP = 6
REMARKS = ("chatter", "tag")
OURS = ("room", "room_word", "plan", "equipment", "head_count", "length", *TIME_TAGS)


def weigh(clauses: list[Clause], state: State, library: Library) -> list[Clause]:
    clauses, weighed = _with_objects_settled(clauses, state), list[Clause]()
    for index, clause in enumerate(clauses):
        others = [other for other in clauses if other is not clause and _outdoes(other, clause, state)]
        label = _label_for(clause, state, is_outdone=bool(others))
        is_listed = any(one.phrase.opens_with("also") for one in clauses[index : index + 2])
        stands_alone = clause.confidence > (ANSWER if _is_a_question(clause.phrase) else PROPOSE if is_listed else 1)
        if label == "offtopic" and others and not stands_alone:
            label = "chatter"
        elif index < MOST_LOOKED_UP:
            label = _by_the_policies(clause, label, library, beside=others, state=state)
        if label == "chatter" and clause.phrase.entities and index and _ends_in_a_correction(clauses[index - 1].phrase):
            label = "details"  # "For 3 people, wait, I forgot the auditors: 8."
        elif weighed and (proposes(weighed[-1].label) or weighed[-1].label == "details"):
            label = _after_a_change(clause, label, weighed[-1].phrase)
        weighed.append(clause.taken_as(label))
    return weighed


def _with_objects_settled(clauses: list[Clause], state: State) -> list[Clause]:
    """Whether "cancel it" is about a booking shows in the rest of the message: "I lost my key, cancel it"."""
    is_ours = any(c.phrase.tagged("room") or c.phrase.says("booking_word", "bookings_word") for c in clauses)
    settled = []
    for index, clause in enumerate(clauses):
        doubt = max(one.chance_of("unsupported") for one in clauses[max(0, index - 1) : index + 2])
        order = max(("cancel", "move"), key=clause.chance_of)
        if is_ours and clause.label == "unsupported":
            is_bare = all(token.cues & {order, "wanting"} for token in clause.phrase.own_words if len(token.text) > 2)
            clause = Clause(clause.phrase, {order: 1}) if is_bare and clause.phrase.says(order) else clause
        elif not (is_ours or state.focus) and clause.label == order and doubt > 1 - SURE:
            clause = Clause(clause.phrase, {"unsupported": 1})
        settled.append(clause)
    return settled


def _ends_in_a_correction(phrase: Phrase) -> bool:
    words = phrase.where(lambda token: not token.is_a_mark)
    return words.closes_with("correction") and not words.closes_with("filler", "negation")


def _outdoes(other: Clause, clause: Clause, state: State) -> bool:
    """Whether `other` is the clearer request."""
    says_enough = is_whole(other.phrase) or (state.is_open and bool(other.phrase.entities))
    is_a_request = other.label in registry() or (other.label == "details" and says_enough)
    return is_a_request and other.confidence > min(clause.confidence, ANSWER)


def _by_the_policies(clause: Clause, label: str, library: Library, *, beside: list[Clause], state: State) -> str:
    """The space may have a rule on something that no example has, and lack one on what sounded like a question."""
    phrase = clause.phrase
    if (
        clause.label == "policy"
        and beside
        and not (phrase.is_asked and clause.chance_of("policy", "offtopic") > PROPOSE)
    ):
        is_in_doubt = label == "policy" or all(other.label == "policy" for other in beside)
        if is_in_doubt and not phrase.opens_with("also"):
            return "policy" if library.find(phrase.typed) else "chatter"
    is_a_part = (takes_values(label) and (beside or state.focus)) or (label == "condition" and beside)
    if label in OUTSIDE and clause.label != "offtopic" and phrase.says("cancel", "move"):
        return label  # Its verb would find the rule on cancelling a room.
    return "policy" if not is_a_part and _may_be_a_rule(clause, label) and library.covers(phrase) else label


def _after_a_change(clause: Clause, label: str, change: Phrase) -> str:
    """What may belong to a change is given to it, so that its words are accounted for and cannot be lost."""
    phrase = clause.phrase
    if phrase.says("only_if") and label not in PARTS and "?" not in phrase.typed:
        return "if_free" if clause.chance_of("if_free") > ANSWER / 2 else "condition"
    if label == "bookings" and not phrase.is_asked:
        has_no_verb = all(token.cues & {"mine", "several", "booking_word", "series"} for token in phrase.own_words)
        return "details" if has_no_verb else label
    if label != "chatter":
        return label
    if phrase.opens_with("except"):
        return "condition"
    has_little_else = phrase.tagged("room", "day", *TIME_TAGS) and len(phrase.own_words) <= 2
    is_a_detail = (
        (runs_on(change, phrase) and clause.confidence < PROPOSE and not phrase.at(0).any("for"))
        or (has_little_else and clause.confidence < SURE)
        or (phrase.tagged("extra") and (phrase.tagged("quantity") or clause.confidence < SURE))
    )
    return "details" if is_a_detail else label


def _may_be_a_rule(clause: Clause, label: str) -> bool:
    phrase = clause.phrase
    if phrase.tagged("range", "start") and (phrase.tagged("room") or phrase.says("if")):
        return False
    if takes_values(label):
        return (
            clause.confidence < PROPOSE
            and bool(phrase.own_words)
            and not phrase.tagged("room", "day", "length", *TIME_TAGS)
        )
    unsure = ("if_free", "if_taken") if clause.confidence < PROPOSE else ()
    return (
        label in (*OUTSIDE, "help")
        or (clause.label == "policy" and phrase.opens_with("also"))
        or (label in (*REMARKS, "keep", "condition", *unsure) and (phrase.is_asked or phrase.says("question")))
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


def _answer_to(clause: Clause) -> str:
    """Its likeliest reading as a request that changes nothing."""
    return next((label for label in clause.chances if label in registry() and not proposes(label)), "bookings")


def _may_be_a_question(clause: Clause) -> bool:
    return clause.chance_of(_answer_to(clause)) > ANSWER / (4 if clause.phrase.is_asked else 2)


def _safer_reading(clause: Clause, *, is_outdone: bool) -> str | None:
    """Of what may be an order. A wrong answer costs the member less than a wrong proposal."""
    phrase = clause.phrase
    if _is_negated(phrase):
        return "keep"
    if is_outdone and phrase.opens_with("if") and not phrase[:-1].tagged("pause") and phrase.tagged("pause"):
        return "chatter"  # "If we run over, ...?"
    verbs = phrase.where(lambda token: bool(token.cues & VERBS))
    if verbs and all("done" in token.cues for token in verbs) and "?" in phrase.message and clause.confidence < PROPOSE:
        return "booking"  # "It says that it was cancelled. Is that right?"
    answer = _answer_to(clause)
    is_weak = not phrase.says(*VERBS, "waitlist") or (clause.confidence < PROPOSE and phrase.says("mine"))
    is_a_question = phrase.is_asked or phrase.says("price")
    return answer if is_weak and is_a_question and clause.chance_of(answer) > 1 - SURE else None


def _gives_details(clause: Clause, state: State, *, is_outdone: bool) -> bool:
    """Whether its values speak for a request, though its words do not."""
    phrase, label, confidence = clause.phrase, clause.label, clause.confidence
    if not any(token.is_a_value for token in phrase):
        return False
    if label == "condition" and phrase.tagged("plan"):  # "If I were on the pro plan, ..."
        return True
    if label in ("policy", "condition"):  # "And if we stop at five?"
        is_unsure = confidence < (PROPOSE if state.is_open else ANSWER if clause.topic in FEE_TOPICS else SURE)
        return bool(state.focus) and not is_outdone and is_unsure and (state.is_open or phrase.opens_with("also"))
    if label not in (*REMARKS, "keep", *OUTSIDE) or not phrase.entities:
        return False
    if (
        phrase.opens_with("correction")
        and (label == "chatter" or not phrase.says(*VERBS))
        and (state.is_open or is_outdone)
    ):
        return confidence < SURE if is_outdone else confidence < PROPOSE or not phrase.own_words[2:]
    most = SURE if state.stage == "asked" and not phrase.own_words[2:] else PROPOSE
    return not is_outdone and confidence < most and bool(state.is_open or phrase.tagged("room"))


def _second_thought(clause: Clause, *, is_outdone: bool) -> str | None:
    """Another label, where a listed word or the runner-up speaks against the classifier's."""
    phrase, label, confidence = clause.phrase, clause.label, clause.confidence
    match label:
        case "keep" if phrase.says("price") and phrase.tagged("room"):  # "Don't book it, I only want the price."
            return "quote"
        case "if_free" | "plan" if is_outdone and phrase.says("otherwise", "taken") and not phrase.says("negation"):
            return "if_taken"
        case "chatter" if confidence < PROPOSE and not is_outdone and _may_be_a_question(clause):
            return _answer_to(clause)
        case "if_free" if phrase[1:].says("book", "mine") and not phrase.entities:
            return "book"  # "If so, book it."
        case "book" if phrase.says("price") and not (phrase.says("book", "cheapest") or phrase.tagged("plan")):
            return "quote"
        case "keep" if confidence < PROPOSE and any({"negation", "cancel"} <= token.cues for token in phrase):
            return "cancel"  # "I don't need it any more."
        case "condition" if confidence < SURE and clause.chance_of("if_free", "if_taken") > ANSWER / 2 and is_outdone:
            return "if_free"
        case "if_taken" if phrase.says("only_if") and phrase.says("negation"):  # "So long as it isn't taken."
            return "if_free"
        case "addition" if phrase.tagged("extra", "plan"):
            return "details"
        case "addition" if confidence < PROPOSE and "for" in phrase.at(0):  # What the room is for.
            return "chatter"
        case "condition" if confidence < ANSWER and not phrase.says("if"):
            return "chatter"
        case "details" if confidence < PROPOSE and is_outdone and phrase.own_words and "stop" in phrase.tokens[-1]:
            return "chatter"  # "Happy Tuesday!"
        case "chatter" | "tag" if clause.chance_of("condition", "addition") > ANSWER / 2:
            return max(("condition", "addition"), key=clause.chance_of)
        case "help" if clause.chance_of("offtopic") > confidence / 4:
            return "offtopic"
    return None


def _label_for(clause: Clause, state: State, *, is_outdone: bool) -> str:
    """`is_outdone` says that another clause of the message is a clearer request."""
    phrase, label, confidence = clause.phrase, clause.label, clause.confidence
    if label in (*REMARKS, "keep") and phrase.says("retract"):
        return "retract"
    if _gives_details(clause, state, is_outdone=is_outdone):
        return "details"
    if proposes(label) and phrase.says("hold_off"):
        return "keep"
    if proposes(label) and confidence < SURE and (safer := _safer_reading(clause, is_outdone=is_outdone)):
        return safer
    if other := _second_thought(clause, is_outdone=is_outdone):
        return other
    if label in ("condition", "addition", *PARTS, *SMALL_TALK, "keep", "retract"):
        return label
    if is_outdone:
        return _beside_a_request(clause)
    may_be_another_thing = (
        label in registry() and label != "policy" and not (_is_about_our_rooms(phrase) or state.focus)
    )
    is_unsure = clause.chance_of("offtopic") > ANSWER / 4 or (confidence < ANSWER and proposes(label))
    return "offtopic" if may_be_another_thing and is_unsure and confidence < SURE else label


def _beside_a_request(clause: Clause) -> str:
    """Most of what is said beside a request is its reason, so it takes more to count as a second one."""
    phrase, label = clause.phrase, clause.label
    is_marked = phrase.is_asked or phrase.says(label, "question") or (takes_values(label) and phrase.tagged("room"))
    is_sure = clause.confidence > SURE or phrase.entities or phrase.says("mine")
    if label in ("booking", "undo") and not (is_sure and (phrase.is_asked or phrase.says("question", "also"))):
        return "chatter"  # "I'm running late, so move it."
    is_marked = is_marked or (takes_values(label) and len(phrase.entities) > 1)
    if label not in REMARKS and clause.confidence > (
        ANSWER if is_marked else PROPOSE if takes_values(label) else (PROPOSE + SURE) / 2
    ):
        return label
    if label in registry() and not proposes(label) and phrase.opens_with("question") and clause.confidence > ANSWER / 2:
        return label
    if phrase.tagged("room") and phrase.says("if"):
        return "if_taken"
    has_little_else = phrase.entities and len(phrase.own_words) <= 1
    return "details" if has_little_else and clause.chance_of("details", "book", "move") > ANSWER else "chatter"
