"""Accounts for every word of a change: each is a value that was used, the capability's own wording, or chatter.

What is left over may change the meaning, so it bars the proposal.
"""

from collections.abc import Collection

from reservo_site.concierge.builtin.grouping import Ask
from reservo_site.concierge.builtin.learning.features import word_features
from reservo_site.concierge.builtin.learning.shipped import Shipped
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.tokens import Token

PROPOSE = 0.5  # How likely each word must be to be harmless.


def left_over(ask: Ask, action: str, *, unused: Collection[Token], learnt: Shipped) -> list[Phrase]:
    """For each clause, the stretch from its first such word to its last. `unused` are values that no slot took."""
    places = {token.start for token in unused}
    stretches = []
    for clause in ask.clauses:
        tokens = clause.phrase.tokens
        doubts = [0.0] * len(tokens)
        if clause.label not in ("if_free", "if_taken", "retract") and clause.phrase.own_words:
            doubts = [learnt.words.chance(row) for row in word_features(tokens, action, learnt.wording)]
        left = [
            index
            for index, (token, doubt) in enumerate(zip(tokens, doubts, strict=True))
            if token.start in places or (doubt > 1 - PROPOSE and not token.is_a_mark)
        ]
        if any(tokens[index].start in places or tokens[index] in clause.phrase.own_words for index in left):
            stretches.append(clause.phrase[left[0] : left[-1] + 1])
    return stretches + ask.conditions
