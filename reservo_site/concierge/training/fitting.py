"""Trains the network on the tags and on the policies together."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from reservo_site.concierge.builtin.meaning.values import is_a_value
from reservo_site.concierge.builtin.network.inputs import Input, message_input, passage_input
from reservo_site.concierge.builtin.network.pieces import Pieces, shipped_pieces
from reservo_site.concierge.builtin.policies import shared_words
from reservo_site.concierge.builtin.tags import FLAGS, ROLES, Clause
from reservo_site.concierge.training.drawing import SHARE, drawn
from reservo_site.concierge.training.examples import Example, tagged
from reservo_site.concierge.training.network import TrainedNetwork
from reservo_site.concierge.training.spaces import InventedSpace
from reservo_site.concierge.training.variety import Variety

PIECES_IN_A_BATCH, QUESTIONS_IN_A_BATCH = 800, 28
WARMING_UP, SMOOTHING = 0.06, 0.01
PULL = 1.5  # Towards the weights that it began with, which know more words than the examples have.
OF_A_WORD, OF_A_VALUE = 2.5, 10.0  # The weights of their roles. Most words have none, and most values have one.
Lesson = Callable[[], Tensor]  # Works out one batch's loss.


class Row(NamedTuple):
    key: str  # Of the example that it is a variety of.
    given: Input
    pieces: Pieces
    clauses: list[Clause]


class Fitting:
    def __init__(self, network: TrainedNetwork, pieces: Pieces, *, seed: int) -> None:
        self._network, self._pieces, self._chance = network, pieces, random.Random(seed)
        self.misses: dict[str, float] = {}
        torch.manual_seed(seed)

    def fit(
        self, examples: Sequence[Example], spaces: Sequence[InventedSpace], *, passes: int, rate: float, saves: Path
    ) -> Iterator[float]:
        """Gives each pass's mean loss. It saves after each, and goes on from `saves` if that is there."""
        network, variety, done = self._network, Variety(examples, self._chance), 0
        fresh = [*network.tags.parameters(), *network.neighbours.parameters(), network.spellings, network.matching]
        rest = [weight for weight in network.parameters() if all(weight is not other for other in fresh)]
        optimizer = torch.optim.AdamW([{"params": rest}, {"params": fresh}], betas=(0.9, 0.98), fused=True)
        anchors = [(weight, weight.detach().clone()) for weight in network.layers.parameters()]
        if saves.exists():
            done, weights, moments, self.misses = torch.load(saves)
            network.load_state_dict(weights)
            optimizer.load_state_dict(moments)
        for number in range(done, passes):
            lessons, losses = [*self._on_tags(examples, variety), *self._on_policies(spaces, variety)], []
            self._chance.shuffle(lessons)
            network.train()
            for step, lesson in enumerate(lessons, 1):
                progress = (number + step / len(lessons)) / passes
                for group, boost in zip(optimizer.param_groups, (1, 12), strict=True):
                    group["lr"] = rate * boost * min(progress / WARMING_UP, (1 - progress) / (1 - WARMING_UP))
                (loss := lesson()).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1, foreach=True)
                optimizer.step()
                optimizer.zero_grad()
                for weight, anchor in anchors[step % 8 :: 8]:
                    weight.data.lerp_(anchor, 8 * PULL * optimizer.param_groups[0]["lr"])
                losses.append(loss.item())
            torch.save((number + 1, network.state_dict(), optimizer.state_dict(), self.misses), saves)
            yield float(np.mean(losses))

    def _some_pieces(self) -> Pieces:
        """It must read well with the shipped vocabulary too."""
        return shipped_pieces() if self._chance.random() < 0.25 else self._pieces

    def _on_tags(self, examples: Sequence[Example], variety: Variety) -> Iterator[Lesson]:
        rows = []
        for original in drawn(examples, self.misses, self._chance):
            (example, catalog), pieces = variety.of(original), self._some_pieces()
            text, clauses = tagged(example, catalog)
            if tokens := [token for clause in clauses for token in clause.tokens]:
                rows.append(Row(original.key, message_input(text, tokens, example.state, pieces), pieces, clauses))
        batch: list[Row] = []
        for row in sorted(rows, key=lambda row: len(row.given.ids) + 4 * self._chance.random()):
            batch.append(row)
            if sum(len(one.given.ids) for one in batch) > PIECES_IN_A_BATCH:
                yield partial(self._tag_loss, batch)
                batch = []

    def _tag_loss(self, batch: list[Row]) -> Tensor:
        scores, kinds = self._run([(row.given, row.pieces) for row in batch])[0], self._network.kinds
        owners, labels, of_clauses = torch.full(scores.shape[:2], -1), list[tuple[int, ...]](), list[Clause]()
        for row, (_, given, _, clauses) in enumerate(batch):
            owners[row, : len(given.ids)] = torch.tensor([-1 if one < 0 else one + len(labels) for one in given.owners])
            own = [
                (place == 0, kinds.index(clause.kind), ROLES.index(token.role), is_a_value(token), number, row)
                for number, clause in enumerate(clauses, len(of_clauses))
                for place, token in enumerate(clause.tokens)
            ]
            labels += own[: max(given.owners) + 1]
            of_clauses += clauses[: labels[-1][4] - len(of_clauses) + 1]
        cuts, of_kinds, roles, are_values, clause_of, row_of = torch.tensor(labels).t()
        tokens = _means(scores[owners >= 0], owners[owners >= 0])
        cut, kind, flag, role = tokens.split([1, len(kinds), len(FLAGS), len(ROLES)], dim=1)
        flags = torch.tensor([[float(name in clause.flags) for name in FLAGS] for clause in of_clauses])
        whole, raised = _means(kind, clause_of), _means(flag, clause_of) + _highest(flag, clause_of)
        with torch.no_grad():
            wrong = [1 - role.softmax(1).gather(1, roles[:, None]), (raised.sigmoid() - flags).abs()[clause_of]]
            wrong += [1 - whole.softmax(1)[clause_of].gather(1, of_kinds[:, None])]
            worst = _highest(torch.cat(wrong, 1), row_of).amax(1).tolist()
            self.misses |= {row.key: miss for row, miss in zip(batch, worst, strict=True)}
        choice = partial(functional.cross_entropy, label_smoothing=SMOOTHING)
        return (
            choice(whole, torch.tensor([kinds.index(clause.kind) for clause in of_clauses]))
            + choice(kind, of_kinds) / 2
            + (choice(role, roles, reduction="none") * torch.where(are_values > 0, OF_A_VALUE, OF_A_WORD)).mean()
            + functional.binary_cross_entropy_with_logits(cut[:, 0], cuts.float()) * 2
            + functional.binary_cross_entropy_with_logits(raised, flags) * len(FLAGS)
        )

    def _on_policies(self, spaces: Sequence[InventedSpace], variety: Variety) -> Iterator[Lesson]:
        for space in self._chance.sample(spaces, round(len(spaces) * SHARE)):
            questions = [(slug, variety.with_talk(text)) for slug, text in space.questions]
            questions += [("none", variety.off_topic()) for _ in range(len(questions) // 10)]
            self._chance.shuffle(questions)
            count = max(round(len(questions) / QUESTIONS_IN_A_BATCH), 1)
            yield from (partial(self._policy_loss, space, questions[first::count]) for first in range(count))

    def _policy_loss(self, space: InventedSpace, questions: list[tuple[str, str]]) -> Tensor:
        """Some of its questions stand as the examples that staff would give."""
        pieces, policies = self._some_pieces(), {slug: [*texts] for slug, texts in space.policies.items()}
        taught = [(slug, text) for slug, text in questions[: self._chance.choice((0, 0, 6))] if slug in policies]
        for slug, text in taught:
            policies[slug].append(text)
        questions = [question for question in questions if question not in taught]
        asked = self._run([(passage_input(text, pieces), pieces) for _, text in questions])[1]
        senses = self._run([(passage_input(text, pieces), pieces) for own in policies.values() for text in own])[1]
        alike = (asked @ senses.t()).split([len(own) for own in policies.values()], dim=1)
        words = torch.tensor([[shared_words(text, own) for own in policies.values()] for _, text in questions])
        of_sense, of_words, of_none = self._network.matching
        scores = of_sense * torch.stack([one.amax(1) for one in alike], 1) + of_words * words
        answers = [[*policies].index(slug) if slug in policies else len(policies) for slug, _ in questions]
        return functional.cross_entropy(torch.cat([scores, of_none.expand(len(scores), 1)], 1), torch.tensor(answers))

    def _run(self, rows: list[tuple[Input, Pieces]]) -> tuple[Tensor, Tensor]:
        words = pad_sequence([torch.tensor(pieces.vectors_of(given.ids)) for given, pieces in rows], batch_first=True)
        features = pad_sequence([torch.tensor(given.features) for given, _ in rows], batch_first=True)
        real = torch.arange(words.shape[1]) < torch.tensor([len(given.ids) for given, _ in rows])[:, None]
        spellings = pad_sequence([torch.tensor(given.spellings) for given, _ in rows], batch_first=True)
        # So that no one word has to be known.
        words = words * (torch.rand(*real.shape, 1) > 0.02)
        spellings = spellings * (torch.rand(spellings.shape) > 0.15) * (torch.rand(len(rows), 1, 1) > 0.2)
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported()):
            tags, sense = self._network(words, features, spellings, real)
        return tags.float(), sense.float()


def _means(rows: Tensor, groups: Tensor) -> Tensor:
    sums = torch.zeros(int(groups.max()) + 1, rows.shape[1]).index_add(0, groups, rows)
    return sums / torch.bincount(groups)[:, None]


def _highest(rows: Tensor, groups: Tensor) -> Tensor:
    none = torch.zeros(int(groups.max()) + 1, rows.shape[1])
    return none.scatter_reduce(0, groups[:, None].expand_as(rows), rows, "amax", include_self=False)
