"""How a network does on the writers and spaces that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reservo_site.concierge.builtin.confidence import sure_meaning
from reservo_site.concierge.builtin.meaning.commands import Meaning, meaning_of
from reservo_site.concierge.builtin.meaning.stays import Said
from reservo_site.concierge.builtin.network.running import Network
from reservo_site.concierge.builtin.network.tagging import tag
from reservo_site.concierge.builtin.policies import best_of
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.commands import Request
from reservo_site.concierge.dialogue.settling import Assent
from reservo_site.concierge.training.examples import TODAY, Example, tagged
from reservo_site.concierge.training.spaces import InventedSpace


@dataclass(frozen=True)
class Outcome:
    wanted: Meaning
    got: Meaning

    @property
    def has_a_wrong_change(self) -> bool:
        """Many of these end in a question or a refusal, and not in a proposal."""
        extra = [one for one in self.got.commands if isinstance(one, Request) and one not in self.wanted.commands]
        return any(registry()[command.action].proposes for command in extra)

    @property
    def has_a_wrong_yes(self) -> bool:
        return self.got.assent is Assent.YES and self.wanted.assent is not Assent.YES


def outcome_of(example: Example, network: Network) -> Outcome:
    text, clauses = tagged(example)
    state, said = example.as_state, Said(text, example.language, TODAY)
    tokens = [replace(token, role="") for clause in clauses for token in clause.tokens]
    got = sure_meaning(tag(text, tokens, example.state, network), state, said)
    return Outcome(meaning_of(clauses, state, said), got)


def report(examples: Sequence[Example], spaces: Sequence[InventedSpace], network: Network) -> str:
    outcomes = [outcome_of(example, network) for example in examples]
    answers = [(slug, best_of(space.policies, text, network)) for space in spaces for slug, text in space.questions]
    covered = [slug == found for slug, found in answers if slug != "none"]
    uncovered = [found is None for slug, found in answers if slug == "none"]
    return (
        f"Of {len(outcomes)} messages, {sum(one.wanted == one.got for one in outcomes) / len(outcomes):.1%} were read "
        f"as tagged, {sum(one.has_a_wrong_change for one in outcomes)} as another change, "
        f"and {sum(one.has_a_wrong_yes for one in outcomes)} wrongly as a yes. The right policy was found for "
        f"{sum(covered)} of {len(covered)} questions, and rightly none for {sum(uncovered)} of {len(uncovered)}."
    )
