"""Chooses the examples for a pass. Most are soon learnt, so the time goes to the others."""

import heapq
import random
from collections import Counter
from collections.abc import Mapping, Sequence

from reservo_site.concierge.training.examples import MARKED, Example

SHARE = 0.5  # Of the examples, in each pass.
UNSEEN, LEARNT = 6, 0.12  # Weights, where one that was read wrongly has about 1.
A_FEW, SHOWINGS = 100, 400  # A new capability has a few examples, and takes many showings to learn.
COMMON_TAG, SHORT = 700, 60  # Examples; characters.


def drawn(examples: Sequence[Example], misses: Mapping[str, float], chance: random.Random) -> list[Example]:
    """`misses` has, for each example seen, how far its worst tag then was from sure: 0 to 1."""
    counts = Counter(tag for example in examples for tag in _tags_of(example))

    def weight(example: Example) -> float:
        rarity = COMMON_TAG / min(counts[tag] for tag in _tags_of(example))
        need = LEARNT + misses[example.key] ** 0.5 if example.key in misses else UNSEEN
        return float(need * min(max(rarity, 1), 4) ** 0.5 * min(SHORT / len(example.key), 1) ** 0.4)

    chosen = heapq.nlargest(round(len(examples) * SHARE), examples, lambda one: chance.random() ** (1 / weight(one)))
    new = ((one, count) for one in examples if (count := counts[one.parts[0][0].split("+")[0]]) < A_FEW)
    return chosen + [one for one, count in new for _ in range(SHOWINGS // count)]


def _tags_of(example: Example) -> set[str]:
    roles = {f"]{role}" for _, text in example.parts for _, role in MARKED.findall(text)}
    return roles | {tag for label, _ in example.parts for tag in label.split("+")}
