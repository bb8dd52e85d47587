"""Second thoughts on the classifier's labels, from what stands around each clause.

The classifier sees one clause at a time, so it takes "the client cancelled on us" for an order and
"call with Lisbon" for an errand. Beside a real request, such a clause needs more to count as one.
"""

from collections.abc import Callable
from dataclasses import replace

from reservo_site.concierge.builtin.asks import FEE_TOPICS
from reservo_site.concierge.builtin.labelling import REQUESTS, ROOM_REQUESTS, Clause, is_about_our_rooms
from reservo_site.concierge.builtin.phrase import Phrase, joined
from reservo_site.concierge.builtin.vocabulary import vocabulary

# Whether one of the space's policies answers the phrase, with at least this confidence.
Coverage = Callable[[Phrase, float], bool]

ORDERS = ("book", "move", "cancel")
DOUBTFUL, LIKELY, CONFIDENT, CERTAIN = 0.3, 0.5, 0.75, 0.93


def reconsider(clauses: list[Clause], is_covered: Coverage) -> list[Clause]:
    clauses = [replace(clause, label=_on_its_own(clause)) for clause in clauses]
    labels = []
    for clause in clauses:
        requests = [other for other in clauses if other is not clause and other.label in (*REQUESTS, "details")]
        is_outdone = any(other.confidence > min(clause.confidence, LIKELY) for other in requests)
        if not clause.phrase.words_beyond("filler", "glue"):
            labels.append(clause.label)
        else:
            labels.append((_beside_a_request if is_outdone else _alone)(clause, is_covered))
    clauses = [replace(clause, label=label) for clause, label in zip(clauses, labels, strict=True)]
    if len(clauses) > 1 and set(labels) <= {"offtopic", "chatter", "tag"}:  # The parts may make sense together.
        whole = joined([clause.phrase for clause in clauses])
        if whole.is_asked and is_covered(whole, CONFIDENT):
            return [replace(clauses[0], phrase=whole, label="policy")]
    is_about_rules = {clause.label for clause in clauses} & set(REQUESTS) == {"policy"}
    return _with_their_stories(clauses, is_covered) if is_about_rules else clauses


def _with_their_stories(clauses: list[Clause], is_covered: Coverage) -> list[Clause]:
    """In "I snapped a chair. Will I have to pay?", the story before the question says what it is about."""
    stories = [
        index for index, clause in enumerate(clauses[:-1]) if clause.label == "chatter" and len(clause.phrase) > 3
    ]
    for index in stories[-1:]:
        story, question = clauses[index], clauses[index + 1]
        if question.label == "policy" and not is_covered(question.phrase, DOUBTFUL):
            whole = story.phrase + question.phrase
            if is_covered(whole, LIKELY):
                return [*clauses[:index], replace(question, phrase=whole), *clauses[index + 2 :]]
        elif story.runner_up == "policy" and story.topic not in FEE_TOPICS and is_covered(story.phrase, CONFIDENT):
            return [*clauses[:index], replace(story, label="policy"), *clauses[index + 1 :]]
    return clauses


def _on_its_own(clause: Clause) -> str:
    phrase, label = clause.phrase, clause.label
    if label in ORDERS and phrase.past_the_padding().opens_with("why"):
        return "bookings"  # "Why was my booking cancelled?" orders nothing.
    names_one = phrase.tagged("room") or (label == "policy" and phrase.entities)
    if label not in (*ORDERS, "quote") and names_one and not phrase.says("if"):
        # An order that opens the clause and names a room is one, whatever is said after it.
        label = next((order for order in ORDERS if phrase.past_the_padding().opens_with(f"do_{order}")), label)
    if label == "chatter" and len(phrase.entities) > 1 and _leads_with_details(phrase):
        return "details"
    if label in ORDERS and _is_negated(phrase, label):
        return "keep"
    if label == "keep" and not phrase.says("negation") and phrase.tagged("start", "end", "range", "length"):
        return "details"
    if label not in ORDERS and phrase.tagged("plan") and not phrase.tagged("room") and phrase.says("bill_me"):
        return "details"
    if label == "policy" and phrase.tagged("plan") and (clause.topic == "payment" or clause.runner_up == "quote"):
        return "quote"
    if label == "availability" and phrase.says("if") and phrase.says("book"):
        return "book"
    return label


def _is_negated(phrase: Phrase, verb: str) -> bool:
    """As in "no la canceles", but not "no puedo ir, cancela" or "no, cancel it"."""
    for index in range(1, min(len(phrase), 100)):
        before = phrase[max(0, index - 3) : index]
        if phrase[index : index + 1].says(verb) and before.says("negation") and not before.tagged("pause"):
            return not before.words_beyond("negation", "glue", "want", "filler") and not before.says("otherwise")
    return False


def _alone(clause: Clause, is_covered: Coverage) -> str:
    phrase, label = clause.phrase, clause.label
    # Staff may have written a policy on something that the shipped examples never mention.
    may_be_a_question = label in ("offtopic", "help", "tag") or (label in ("chatter", "keep") and phrase.is_asked)
    is_unsure = label in REQUESTS and label != "policy" and clause.confidence < LIKELY
    needed = CERTAIN if label == "offtopic" and clause.confidence > LIKELY else CONFIDENT
    if (may_be_a_question or is_unsure) and not phrase.tagged("range") and is_covered(phrase, needed):
        return "policy"
    if is_unsure and clause.confidence < DOUBTFUL and not phrase.tagged("room", "range", "head_count"):
        return "offtopic"
    return "offtopic" if _is_about_something_else(clause, is_covered) else label


def _is_about_something_else(clause: Clause, is_covered: Coverage) -> bool:
    """Shares have prices and subscriptions are cancelled too. A request about rooms names something of ours."""
    phrase = clause.phrase
    if clause.runner_up == "offtopic" and clause.runner_up_confidence > DOUBTFUL and not is_about_our_rooms(phrase):
        return clause.label in REQUESTS or clause.label == "help"
    if clause.label == "policy":
        return clause.runner_up == "offtopic" and clause.confidence < CONFIDENT and not is_covered(phrase, CONFIDENT)
    if clause.label not in (*ROOM_REQUESTS, "bookings", "statement") or is_about_our_rooms(phrase):
        return False
    is_strange = bool(set(phrase.words_beyond("filler", "glue")) - vocabulary(phrase.language).booking_words)
    return (is_strange and clause.confidence < 0.99) or (clause.runner_up == "offtopic" and clause.confidence < CERTAIN)


def _beside_a_request(clause: Clause, is_covered: Coverage) -> str:
    phrase, label, confidence = clause.phrase, clause.label, clause.confidence
    is_put_to_us = phrase.is_asked or phrase.opens_with_order
    if {label, clause.runner_up} == {"offtopic", "policy"}:  # Either way, it is a part that needs an answer.
        confidence += clause.runner_up_confidence
    if (
        label in ("offtopic", "help", "policy")
        and is_put_to_us
        and is_covered(phrase, DOUBTFUL if label == "policy" else CONFIDENT)
    ):
        return "policy"
    if label == "offtopic":
        is_of_the_quote = clause.runner_up == "quote" and phrase.says("price")
        counts = is_put_to_us and confidence > LIKELY and len(phrase.words_beyond("filler")) > 1 and not is_of_the_quote
    elif label == "policy":
        is_a_list_item = len(phrase.words_beyond("filler", "glue")) <= 2
        counts = (is_put_to_us and confidence > LIKELY) or (
            confidence > (LIKELY if is_a_list_item else 0.65) and is_covered(phrase, LIKELY)
        )
    elif label in ORDERS:
        is_specific = bool(phrase.entities) and confidence > (DOUBTFUL if label == "book" else CONFIDENT)
        counts = (phrase.says(label) and confidence > DOUBTFUL) or is_specific
    elif label in ROOM_REQUESTS and phrase.tagged("room", "range", "head_count", "equipment"):
        counts = True
    else:
        if label == "chatter" and clause.runner_up == "offtopic" and is_put_to_us and confidence < CONFIDENT:
            return "offtopic"
        counts = label not in REQUESTS or confidence > (LIKELY if phrase.is_asked else CONFIDENT)
    return label if counts else "details" if _leads_with_details(phrase) else "chatter"


def _leads_with_details(phrase: Phrase) -> bool:
    """As in "ponla a las 5", or "Wednesday 12 to 2 to go over the accounts"."""
    if len(phrase.entities) < 2:
        return bool(phrase.entities) and len(phrase.words_beyond("filler", "glue")) <= 1
    return not phrase[: phrase.tokens.index(phrase.entities[1])].words_beyond("filler", "glue")
