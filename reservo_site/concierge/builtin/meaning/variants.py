"""Sorts values that are given more than once into variants: "Focus and Studio", "Monday at 10 or Friday at 4"."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, product

from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.dialogue.slots import Joint

MOST_VARIANTS = 12
Mention = tuple[str, Token]  # A slot, and what fills it.


@dataclass
class Variant:
    tokens: dict[str, Token] = field(default_factory=dict)
    joint: Joint = "and"


def variants_of(mentions: Sequence[Mention]) -> list[Variant]:
    """A slot that is given again is one more of a list, or the start of another variant. It may give one too many."""
    groups: list[tuple[Joint, dict[str, list[Token]]]] = [("and", {})]
    for place, (slot, token) in enumerate(mentions):
        joint, slots = groups[-1]
        before, following = mentions[place - 1], mentions[place + 1 : place + 2]
        if token.role == "or" and not (joint == "or" and before[1].role == "or" and slot not in slots):
            groups.append(("or", {slot: [token]}))
        elif slot == "part" and "start" in slots and [other for other, _ in following] == ["start"]:
            groups.append(("and", {slot: [token]}))  # "From 10 to 11, and in the afternoon from 5 to 6."
        elif slot not in slots:
            slots[slot] = [token]
        elif any(_says_the_same(token, other) for other in slots[slot]):
            continue
        # In "Focus on Monday and on Friday Studio", Friday goes with what follows it.
        elif before[0] == slot and not any(other != slot and other in slots for other, _ in following):
            slots[slot].append(token)
        else:
            groups.append(("and", {slot: [token]}))
    variants = [
        Variant(dict(zip(slots, picks, strict=True)), joint if number == 0 else "and")
        for joint, slots in groups
        for number, picks in enumerate(islice(product(*slots.values()), MOST_VARIANTS + 1))
    ]
    variants = variants[not variants[0].tokens and len(variants) > 1 :]
    fallback_leads = [one.joint for one in variants] == ["or", "and"]  # "Loft will do if Birch is taken."
    return _shared_backwards(variants[::-1] if fallback_leads else variants)


def _says_the_same(one: Token, other: Token) -> bool:
    is_equal = one.kind == other.kind and one.tags.get(one.kind, one.text) == other.tags.get(other.kind, other.text)
    return is_equal or ("now" in one and "now" in other)


def _shared_backwards(variants: list[Variant]) -> list[Variant]:
    """What only a later variant says holds for the first too. Later ones inherit from it when they are filled in."""
    first = variants[0].tokens
    for later in variants[1:]:
        has_a_length = "length" in first or "end" in first or ("start" in first and "range" in first["start"])
        for slot, token in later.tokens.items():
            is_its_own = token.role == "or" or slot in ("plan", "part") or (has_a_length and slot in ("length", "end"))
            if not is_its_own:
                first.setdefault(slot, token)
    return variants
