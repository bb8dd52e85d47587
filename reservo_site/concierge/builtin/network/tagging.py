"""From the network's scores to the likeliest tags, and to the other readings that it has not ruled out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from reservo_site.concierge.builtin.network.pieces import Vectors
from reservo_site.concierge.builtin.network.running import Network
from reservo_site.concierge.builtin.tags import FLAGS, ROLES, Clause
from reservo_site.concierge.builtin.tokens import Token

LEAST_DOUBT, MOST_DOUBTS = 0.015, 12
WEIGHT_OF_A_WORD = 0.5  # Neighbours' scores are far from independent.


@dataclass(frozen=True)
class Tagging:
    clauses: list[Clause]
    doubts: list[tuple[float, list[Clause]]]  # Each differs in one tag, and has its chance beside the tag taken.


def tag(text: str, tokens: Sequence[Token], state: str, network: Network) -> Tagging:
    if not tokens:
        return Tagging([], [])
    kinds = network.facts["kinds"]
    columns = np.cumsum([1, len(kinds), len(FLAGS)])
    cut, kind, flag, role = np.split(network.scores(text, tokens, state), columns, axis=1)
    roles = _chances(role)
    tokens = [replace(token, role=ROLES[_role_in(row)]) for token, row in zip(tokens, roles, strict=True)]
    clauses: list[Clause] = []
    changes: list[tuple[float, int, Clause]] = []
    for number, (start, end) in enumerate(pairwise(_cuts(cut[:, 0], np.log(_chances(kind))))):
        of_kinds = _chances(kind[start:end].mean(axis=0))
        of_flags = 1 / (1 + np.exp(-flag[start:end].mean(axis=0) - flag[start:end].max(axis=0)))
        flags = frozenset(name for name, chance in zip(FLAGS, of_flags, strict=True) if chance > 0.5)
        clauses.append(clause := Clause(kinds[of_kinds.argmax()], tuple(tokens[start:end]), flags))
        others = _others(clause, dict(zip(kinds, of_kinds, strict=True)), of_flags, roles[start:end])
        changes += [(chance, number, other) for chance, other in others if chance > LEAST_DOUBT]
    changes = sorted(changes, key=lambda change: -change[0])[:MOST_DOUBTS]
    return Tagging(clauses, [(chance, [*clauses[:n], other, *clauses[n + 1 :]]) for chance, n, other in changes])


def _others(clause: Clause, kinds: dict[str, float], flags: Vectors, roles: Vectors) -> Iterator[tuple[float, Clause]]:
    for kind, chance in kinds.items():
        if kind != clause.kind and chance > LEAST_DOUBT:
            yield chance / (chance + kinds[clause.kind]), replace(clause, kind=kind)
    for name, chance in zip(FLAGS, flags, strict=True):
        yield min(chance, 1 - chance), replace(clause, flags=clause.flags ^ {name})
    for place, other in np.argwhere(roles > LEAST_DOUBT):
        token = clause.tokens[place]
        if (taken := ROLES.index(token.role)) != other:
            tokens = (*clause.tokens[:place], replace(token, role=ROLES[other]), *clause.tokens[place + 1 :])
            yield roles[place, other] / roles[place, [other, taken]].sum(), replace(clause, tokens=tokens)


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
