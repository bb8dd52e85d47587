"""From the network's scores to the likeliest tags, and to the other readings that it has not ruled out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from reservo_site.concierge.builtin.network.pieces import Vectors
from reservo_site.concierge.builtin.network.running import Network
from reservo_site.concierge.builtin.tags import FLAGS, ROLES, YES_OR_NO, Clause
from reservo_site.concierge.builtin.tokens import Token

LEAST_DOUBT, MOST_DOUBTS = 0.015, 10
WEIGHT_OF_A_WORD = 0.5  # Neighbours' scores are far from independent.
LEANING = 2.0
TO_A_ROLE = 0.5  # For a value that the grammar knows, since a member's figures are seldom idle.
EITHER_WAY = 0.03  # A question that may be put either way round gets no yes or no, since it could be the wrong one.


@dataclass(frozen=True)
class Doubt:
    """One tag that could be otherwise: a clause's kind, a flag of it, or the role of one of its tokens."""

    clause: int
    about: str | int  # "kind", a flag's name, or a token's place.
    chances: dict[str, float]  # Of each answer. A flag's are its name and "".

    def answered(self, clauses: Sequence[Clause], answer: str) -> list[Clause]:
        clause = clauses[self.clause]
        if isinstance(self.about, int):
            tokens = [*clause.tokens]
            tokens[self.about] = replace(tokens[self.about], role=answer)
            clause = replace(clause, tokens=tuple(tokens))
        elif self.about == "kind":
            clause = replace(clause, kind=answer)
        else:
            clause = replace(clause, flags=(clause.flags - {self.about} | {answer}) - {""})
        return [*clauses[: self.clause], clause, *clauses[self.clause + 1 :]]


@dataclass(frozen=True)
class Tagging:
    clauses: list[Clause]
    doubts: list[Doubt]  # The gravest first.


def tag(text: str, tokens: Sequence[Token], state: str, network: Network) -> Tagging:
    if not tokens:
        return Tagging([], [])
    kinds = network.facts["kinds"]
    columns = np.cumsum([1, len(kinds), len(FLAGS)])
    cut, kind, flag, role = np.split(network.scores(text, tokens, state), columns, axis=1)
    role[:, 0] -= [TO_A_ROLE * bool(token.kind) for token in tokens]
    roles = _chances(role)
    tokens = [replace(token, role=ROLES[_role_in(row)]) for token, row in zip(tokens, roles, strict=True)]
    for token, row in zip(tokens, roles, strict=True):  # A word of a name picks a booking only if one has it.
        if token.is_plain and token.role in ("", "pick"):
            row[ROLES.index("" if token.role else "pick")] = 0
    clauses, doubts = [], []
    for number, (start, end) in enumerate(pairwise(_cuts(cut[:, 0], np.log(_chances(kind))))):
        leanings = _leanings(tokens, start, end, state)
        of_kinds = _chances(kind[start:end].mean(axis=0) + [LEANING * leanings.get(name, 0) for name in kinds])
        of_flags = 1 / (1 + np.exp(-flag[start:end].mean(axis=0) - flag[start:end].max(axis=0)))
        flags = frozenset(name for name, chance in zip(FLAGS, of_flags, strict=True) if chance > 0.5)
        flags -= {*YES_OR_NO} if min(of_flags[FLAGS.index(name)] for name in YES_OR_NO) > EITHER_WAY else set()
        clauses.append(Clause(kinds[of_kinds.argmax()], tuple(tokens[start:end]), flags))
        # Chances that are spread thinly over many kinds are a doubt too.
        of_kinds[kinds.index("other")] += max(of_kinds[of_kinds <= LEAST_DOUBT].sum() - LEAST_DOUBT, 0)
        doubts.append(Doubt(number, "kind", _likely(kinds, of_kinds)))
        doubts += [Doubt(number, n, _likely((n, ""), (p, 1 - p))) for n, p in zip(FLAGS, of_flags, strict=True)]
        doubts += [Doubt(number, place, _likely(ROLES, row)) for place, row in enumerate(roles[start:end])]
    doubts = sorted((one for one in doubts if len(one.chances) > 1), key=lambda one: max(one.chances.values()))
    return Tagging(clauses, doubts[:MOST_DOUBTS])


def _leanings(tokens: Sequence[Token], start: int, end: int, state: str) -> dict[str, float]:
    """A clause with no value is likelier talk beside one with some, or as a statement after a question."""
    is_a_question = tokens[end - 1].text == "?"
    has_values, follows_a_question = any(t.role for t in tokens), start > 0 and tokens[start - 1].text == "?"
    is_an_aside = (has_values or follows_a_question) and not any(token.role for token in tokens[start:end])
    return {
        "talk": is_an_aside and not is_a_question,
        "fault": is_an_aside,
        "reception": -is_a_question / 2,  # A policy that answers it is then enough.
        "other": -any("room" in token for token in tokens[start:end]),
        "yes": -(not state.startswith(("proposed", "offered", "refused", "asked", "answered what_if"))),
    }


def _likely(answers: Sequence[str], chances: Iterable[float]) -> dict[str, float]:
    ranked = sorted(zip(answers, map(float, chances), strict=True), key=lambda one: -one[1])
    return {answer: chance for answer, chance in ranked[:4] if chance > LEAST_DOUBT}


def _chances(scores: Vectors) -> Vectors:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True)) + 1e-12
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def _role_in(chances: Vectors) -> int:
    """A word that surely has some role gets one, however its chances are split."""
    return 0 if chances[0] > 0.5 else int(chances[1:].argmax()) + 1


def _cuts(odds: Vectors, kinds: Vectors) -> list[int]:
    """The best places to start clauses, given that a clause has one kind throughout (Viterbi). With both ends."""
    best, paths = kinds[0] * WEIGHT_OF_A_WORD, [[0]] * kinds.shape[1]
    for place in range(1, len(kinds)):
        cutting, path = best.max() + odds[place], [*paths[best.argmax()], place]
        paths = [path if cuts else old for cuts, old in zip(cutting > best, paths, strict=True)]
        best = np.maximum(best, cutting) + kinds[place] * WEIGHT_OF_A_WORD
    return [*paths[best.argmax()], len(kinds)]
