"""Accounts for every word of a change: each is a value that was used, the capability's own wording, or chatter.

What is left over may change the meaning, so it bars the proposal.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise

from reservo_site.concierge.builtin.grouping import Ask
from reservo_site.concierge.builtin.learning.features import word_features
from reservo_site.concierge.builtin.learning.shipped import Shipped
from reservo_site.concierge.builtin.phrase import TIME_TAGS, Phrase
from reservo_site.concierge.builtin.reading.guests import ABOUT_GUESTS
from reservo_site.concierge.builtin.segmenting import PROPOSE, Clause
from reservo_site.concierge.builtin.tokens import NOTHING, Token

# The cues whose words are accounted for, because a reader acts on them.
ACTED_ON = {
    *("otherwise", "except", "cheapest", "any_room", "whenever", "series", "several", "filler"),
    *("title", "titling", "invite", "usual_stay", "last_stay", "waitlist", "day_after", "day_before"),
    *("last_date", "correction", "afterthought", "besides"),
}


def left_over(ask: Ask, action: str, *, unused: Collection[Token], learnt: Shipped) -> list[Phrase]:
    """For each clause, the stretch from its first such word to its last. `unused` are values that no slot took."""
    theirs = [token for token in ask.phrase if "theirs" in token.cues and action in ("cancel", "move")]
    places, stretches = {token.start for token in (*unused, *theirs)}, []
    for clause in ask.clauses:
        phrase, doubted = clause.phrase, _doubted(clause, ask.phrase, action, learnt)
        # A doubt on nothing but the usual wording, such as "can you", is no reason to refuse.
        unusual = [t for t in phrase.own_words if t.form in learnt.barring or t.form not in learnt.wording]
        if any(token in unusual for token in doubted) or any(token.start in places for token in phrase):
            left = [index for index, token in enumerate(phrase) if token.start in places or token in doubted]
            stretches.append(phrase[left[0] : left[-1] + 1])
    return stretches + ask.conditions


def _doubted(clause: Clause, whole: Phrase, action: str, learnt: Shipped) -> list[Token]:
    phrase = clause.phrase
    if clause.label in ("if_free", "if_taken", "retract"):
        return []
    if clause.label == "edit" and not (whole.tagged("title", "address", "extra") or whole.says(*ABOUT_GUESTS)):
        return phrase.own_words
    excused = [token for token in _reasons(phrase, action) if token.form not in learnt.barring]
    doubted = [
        token
        for token, row in zip(phrase, word_features(phrase.tokens, action, learnt.wording), strict=True)
        if not (token.is_a_mark or token.cues & ACTED_ON or token in excused) and learnt.words.chance(row) > 1 - PROPOSE
    ]
    if action in ("cancel", "move"):  # A name is someone, or some place, that no selection can tell by.
        names = (token for before, token in pairwise(phrase) if "capital" in token and not before.is_a_mark)
        doubted += [
            t for t in names if t not in excused and t.form not in learnt.wording and not phrase.message.isupper()
        ]
    if not (whole.entities or whole.says("booking_word", "bookings_word")):  # "Cancel my subscription."
        objects = (
            t for before, t in pairwise(phrase) if before.any("the", "the_hour", "article") or "mine" in before.cues
        )
        doubted += [token for token in objects if token.form not in learnt.wording]
    return doubted


def _reasons(phrase: Phrase, action: str) -> Iterator[Token]:
    """The words from a "for" or a ", because" to the next value, and the one after a "thanks"."""
    has_a_purpose = action == "book" and phrase.tagged("day") and phrase.tagged(*TIME_TAGS)
    is_inside = False
    for before, token in pairwise([NOTHING, *phrase]):
        is_a_purpose = has_a_purpose and ("for" in token or (before.is_a_mark and "purpose" in token.cues))
        is_inside = is_a_purpose or (before.is_a_mark and "reason" in token.cues) or (is_inside and not token.kind)
        if is_inside or ("filler" in before.cues and token is phrase.tokens[-1]):
            yield token
