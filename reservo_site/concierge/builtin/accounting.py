"""Accounts for every word of a change: each is a value that was used, the capability's own wording, or chatter.

What is left over may change the meaning, so it bars the proposal.
"""

from collections.abc import Collection
from itertools import pairwise

from reservo_site.concierge.builtin.grouping import Ask
from reservo_site.concierge.builtin.learning.features import word_features
from reservo_site.concierge.builtin.learning.shipped import Shipped
from reservo_site.concierge.builtin.phrase import TIME_TAGS, Phrase
from reservo_site.concierge.builtin.segmenting import PROPOSE
from reservo_site.concierge.builtin.tokens import Token

# The cues whose words are accounted for, because a reader acts on them.
ACTED_ON = {
    *("otherwise", "except", "cheapest", "any_room", "whenever", "series", "filler"),
    *("title", "titling", "invite", "usual_stay", "last_stay", "waitlist"),
}


def left_over(ask: Ask, action: str, *, unused: Collection[Token], learnt: Shipped) -> list[Phrase]:
    """For each clause, the stretch from its first such word to its last. `unused` are values that no slot took."""
    places, stretches = {token.start for token in unused}, []
    for clause in ask.clauses:
        phrase = clause.phrase
        doubted = [] if clause.label in ("if_free", "if_taken", "retract") else _doubted(phrase, action, learnt)
        if clause.label == "edit" and not (
            phrase.tagged("title", "address", "extra") or ask.phrase.says("invite", "uninvite", "add")
        ):
            doubted = phrase.own_words if not ask.phrase.tagged("title", "address", "extra") else doubted
        if not (ask.phrase.entities or ask.phrase.says("booking_word", "bookings_word", "waitlist")):
            doubted += _strange_objects(phrase, learnt)
        if any(_has_weight(token, phrase, learnt) for token in doubted) or any(
            token.start in places for token in phrase
        ):
            left = [index for index, token in enumerate(phrase) if token.start in places or token in doubted]
            stretches.append(phrase[left[0] : left[-1] + 1])
    return stretches + ask.conditions


def _has_weight(token: Token, phrase: Phrase, learnt: Shipped) -> bool:
    """A doubt on nothing but the usual wording, such as "can you", is no reason to refuse."""
    return token in phrase.own_words and (token.form in learnt.barring or token.form not in learnt.wording)


def _doubted(phrase: Phrase, action: str, learnt: Shipped) -> list[Token]:
    """Beside a day and a time, what follows "for" is a purpose, short of a word that is known to bar."""
    may_have_a_purpose = action == "book" and phrase.tagged("day") and phrase.tagged(*TIME_TAGS)
    doubted, in_a_purpose = [], False
    for index, (token, row) in enumerate(
        zip(phrase, word_features(phrase.tokens, action, learnt.wording), strict=True)
    ):
        in_a_purpose = bool(may_have_a_purpose) and (
            "for" in token
            or ("purpose" in token.cues and phrase.at(index - 1).is_a_mark)
            or (in_a_purpose and not token.kind)
        )
        is_excused = token.is_a_mark or token.cues & ACTED_ON or (in_a_purpose and token.form not in learnt.barring)
        if not is_excused and learnt.words.chance(row) > 1 - PROPOSE:
            doubted.append(token)
    return doubted


def _strange_objects(phrase: Phrase, learnt: Shipped) -> list[Token]:
    """Where nothing says that a room is meant, as in "cancel my subscription"."""
    pairs = pairwise(phrase)
    named = (token for before, token in pairs if before.any("the", "the_hour", "article") or "mine" in before.cues)
    return [token for token in named if "word" in token and token.form not in learnt.wording]
