"""Finds the request inside a long clause that has no punctuation to set its story apart.

In "my train is stuck again move my booking to four my boss will kill me", the story outweighs the
request and misleads the classifier. So shorter spans are tried, and the one that reads most clearly wins.
"""

from collections.abc import Callable

from reservo_site.concierge.builtin.entities import entity_kind
from reservo_site.concierge.builtin.phrase import Phrase

# How clearly a phrase reads as a request, from 0 to 1.
Clarity = Callable[[Phrase], float]

SHORTEST_STORY = 3
LONGEST_SEARCHED = 70  # Tokens. The search is quadratic.
MOST_EDGES = 5
CLEAR, CLEARER_BY = 0.75, 0.08
ANCHORS = ("room", "range")  # A request's own, so no cut may leave them outside it.
REQUEST_STARTS = ("opener", "book", "do_book", "do_cancel", "do_move", "want", "price", "enquiry", "lead_in")


def request_within(phrase: Phrase, clarity: Clarity) -> slice:
    """Where the request is. All of the phrase, if no story can be told from it."""
    if not 2 + SHORTEST_STORY <= len(phrase) <= LONGEST_SEARCHED:
        return slice(0, len(phrase))
    # The start of an aside needs no classifier: "el viernes que se me olvidó".
    aside = next((index for index in range(1, len(phrase)) if _opens_an_aside(phrase, index)), None)
    if aside:
        return request_within(phrase[:aside], clarity)
    whole = clarity(phrase)
    if whole > 1 - CLEARER_BY:
        return slice(0, len(phrase))
    spans = [
        (start, end) for start in [0, *_starts(phrase)] for end in [*_ends(phrase), len(phrase)] if end - start > 1
    ]
    # Of spans that read about as clearly, the longest loses the least.
    scores = {(start, end): clarity(phrase[start:end]) + 0.002 * (end - start) for start, end in spans}
    start, end = max(scores, key=scores.__getitem__)
    return slice(start, end) if scores[start, end] >= max(CLEAR, whole + CLEARER_BY) else slice(0, len(phrase))


def _is_a_story(part: Phrase) -> bool:
    return len(part.words_beyond("filler", "glue")) >= SHORTEST_STORY - 1 and not part.tagged(*ANCHORS)


def _opens_an_aside(phrase: Phrase, index: int) -> bool:
    before, rest = phrase[:index], phrase[index:]
    follows_a_detail = bool(entity_kind(phrase.at(index - 1))) or (
        bool(before.entities) and before.closes_with("filler")
    )
    if not (follows_a_detail and rest[:4].opens_with("aside")) or before.says("if"):
        return False
    return _is_a_story(rest) and not rest[:4].opens_with("which_i_have")


def _starts(phrase: Phrase) -> list[int]:
    found = [
        index
        for index in range(SHORTEST_STORY, len(phrase) - 1)
        if any(phrase[index : index + 4].opens_with(cue) for cue in REQUEST_STARTS)
    ]
    # What follows "if" or "don't" is not an order, however much it reads like one; nor is a noun after "the".
    usable = [
        index
        for index in found
        if _is_a_story(phrase[:index])
        and not phrase[max(0, index - 4) : index].says("if")
        and not phrase[index - 2 : index].says("negation")
        and not phrase.at(index - 1).tags.keys() & {"the", "the_hour", "article"}
        and not phrase[index - 1 : index].says("mine")
    ]
    return usable[-MOST_EDGES:]


def _ends(phrase: Phrase) -> list[int]:
    def may_end(index: int) -> bool:
        after_the_last_detail = entity_kind(phrase.at(index - 1)) and not phrase[index:].entities
        return bool(after_the_last_detail or phrase[index : index + 4].opens_with("aside"))

    found = [index for index in range(2, len(phrase) - 1) if may_end(index)]
    return [index for index in found if _is_a_story(phrase[index:]) and not phrase[index:].says("if")][:MOST_EDGES]
