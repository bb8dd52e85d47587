"""A request's values in order, with the corrections, exceptions, lists and fallbacks among them."""

from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import Literal

from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.tokens import Token

SLOT_OF = {
    **dict.fromkeys(("day", "period", "unread_day"), "day"),
    **dict.fromkeys(("range", "start", "all_day", "unread_time"), "start"),
}
MOST_VARIANTS = 12
Link = Literal["", "and", "or", "pause", "correction"]


@dataclass(frozen=True)
class Mention:
    slot: str
    token: Token
    lead: Phrase  # The words since the mention before.
    rest: Phrase  # Those that follow it.
    role: Literal["wanted", "replaced", "excepted"] = "wanted"

    @property
    def bare_lead(self) -> Phrase:
        """Less the articles and the words for a room or a booking that stand right before the value."""
        end = len(self.lead)
        while end and (
            self.lead.at(end - 1).any("article", "the", "the_hour", "room_word", "on", "plural_the")
            or "booking_word" in self.lead.at(end - 1).cues
        ):
            end -= 1
        return self.lead[:end]

    def follows(self, *cues: str) -> bool:
        """The grammar takes "al" and "del" into a day, so the cue may be the value's own first word."""
        return self.bare_lead.closes_with(*cues) or not self.token.cues.isdisjoint(cues)


@dataclass
class Variant:
    """One reading of room, day, time and the rest."""

    tokens: dict[str, Token] = field(default_factory=dict)
    link: Link = ""  # To the variant before; "" when nothing says how the two hang together.


def mentions_in(phrase: Phrase) -> list[Mention]:
    found, start = [], 0
    for index, token in enumerate(phrase):
        if token.kind:
            found.append(
                Mention(SLOT_OF.get(token.kind, token.kind), token, phrase[start:index], phrase[index + 1 : index + 5])
            )
            start = index + 1
    for index, mention in enumerate(found):
        goes_on = index and found[index - 1].role == "excepted" and not mention.lead.own_words
        goes_on = goes_on and not mention.lead.says("with")
        if mention.slot in ("money", "plan", "length", "head_count") and not _is_replaced(
            mention, found
        ):  # "Without going over 50."
            continue
        if not mention.lead.says("otherwise") and (goes_on or _rules_out(mention.lead[-6:])):
            is_the_list = not goes_on or mention.slot == found[index - 1].slot or not mention.lead.tagged("pause", "to")
            found[index] = (
                replace(mention, role="excepted")
                if is_the_list and not mention.token.any("towards", "from")
                else mention
            )
        elif _is_replaced(mention, found):
            found[index] = replace(mention, role="replaced")
    # "On Monday, no, not Monday, Tuesday" takes the first Monday back too.
    return [
        replace(mention, role="replaced")
        if any(one.role == "replaced" and _same_value(one.token, mention.token) for one in found[index:])
        else mention
        for index, mention in enumerate(found)
    ]


def _rules_out(words: Phrase) -> bool:
    """The value that follows them. "Cuesta menos" does not, nor does "sin prisa"."""
    cue = next(
        (
            i
            for i, t in reversed([*enumerate(words)])
            if t.cues & {"except", "cheapest", "otherwise", "cancel"} == {"except"}
        ),
        None,
    )
    if cue is None or words[cue:].says("book", "needing"):
        return False
    return "soft_except" not in words.at(cue).cues or not words[cue + 1 :].own_words


def _is_replaced(mention: Mention, mentions: list[Mention]) -> bool:
    """As in "instead of Monday", or "no a las 2 sino a las 3"."""
    lead, rivals = mention.bare_lead, (other for other in mentions if other.slot == mention.slot)
    later = (other for other in rivals if other.token.start > mention.token.start)
    if mention.lead.says("negation") and not mention.lead.says("if") and any(m.lead.says("but_rather") for m in later):
        return True
    if lead.closes_with("otherwise") or not lead.closes_with("instead_of"):
        return False
    if not lead.closes_with("correction"):
        return True
    # The Spanish "no" also opens a correction, so it rules out only where the right value stands beside it.
    others = [other.token.start for other in mentions if other.slot == mention.slot and other is not mention]
    is_an_aside = bool(others) and len(lead) == 2 and "pause" in lead.at(0)  # "el jueves, no el miércoles"
    return mention.slot == "equipment" or is_an_aside or any(start > mention.token.start for start in others)


def _link(leads: list[Phrase]) -> Link:
    if any(lead.says("otherwise") for lead in leads):
        return "or"
    if any(lead.says("correction") for lead in leads):
        return "correction"
    if any(lead.tagged("or") for lead in leads):
        return "or"
    if any(lead.says("also") for lead in leads):
        return "and"
    return "pause" if any(lead.tagged("pause", "slash", "stop") for lead in leads) else ""


def _link_from_outside(first: Mention, second: Mention) -> Link:
    """As in "besides Focus, Studio", "Focus, er, Studio rather" and "Focus, Studio as a fallback"."""
    if (first.lead + second.lead).says("besides"):
        return "and"
    return "correction" if second.rest[:2].says("afterthought") else "or" if second.rest.says("as_a_fallback") else ""


def variants_of(mentions: list[Mention]) -> list[Variant]:
    """A slot that is given again is a correction, one more of a list, or the start of another variant."""
    groups: list[tuple[Link, dict[str, list[tuple[Link, Token]]]]] = [("", {})]
    last_seen: dict[str, int] = {}
    for index, mention in enumerate(mentions):
        slots, slot = groups[-1][1], mention.slot
        since = [other.lead for other in mentions[last_seen.get(slot, index) + 1 : index + 1]]
        link = _link(since)
        if link in ("", "pause"):
            link = _link_from_outside(mentions[last_seen.get(slot, index)], mention) or link
        if slot not in slots:
            if mention.lead.says("otherwise") and (
                slots or (mention.lead[-3:].says("otherwise") and not mention.lead.opens_with("otherwise"))
            ):
                groups.append(("or", {}))
            groups[-1][1][slot] = [("", mention.token)]
        elif any(_same_value(token, mention.token) for _, token in slots[slot]) and not mention.lead.says("otherwise"):
            continue
        elif link == "correction":
            slots[slot] = [("", mention.token)]
        elif len(since) == 1 and not _opens_a_variant(mention, mentions[index + 1 : index + 2], slots):
            slots[slot].append((link, mention.token))
        else:
            groups.append((link, {slot: [("", mention.token)]}))
        last_seen[slot] = index

    variants = []
    for link, slots in groups:
        link = "and" if link == "pause" and len(slots.keys() & {"room", "day", "start"}) > 1 else link
        for number, picks in enumerate(islice(product(*slots.values()), MOST_VARIANTS + 1)):
            own: Link = next((word for word, _ in reversed(picks) if word), "") if number else link
            variants.append(Variant({s: token for s, (_, token) in zip(slots, picks, strict=True)}, own))
    return _shared_backwards(_with_lists_linked(variants))


def _with_lists_linked(variants: list[Variant]) -> list[Variant]:
    """A comma alone may hide a correction. Between single values it links only in a list that ends in "and" or "or"."""
    for variant, following in reversed([*zip(variants, [*variants[1:], Variant()], strict=True)]):
        if variant.link == "pause":
            variant.link = following.link
    return variants


def _same_value(one: Token, other: Token) -> bool:
    return bool(one.kind == other.kind and one[one.kind] == other[other.kind])


def _opens_a_variant(mention: Mention, following: list[Mention], slots: dict[str, list[tuple[Link, Token]]]) -> bool:
    """In "Focus on Monday and on Friday Studio", Friday goes with what follows it."""
    return any(other.slot in slots and other.slot != mention.slot and not _link([other.lead]) for other in following)


def _shared_backwards(variants: list[Variant]) -> list[Variant]:
    """What only a later variant says holds for the first too. Later ones inherit from it when they are filled in."""
    first = variants[0].tokens
    for later in variants[1:] if first else []:
        has_a_length = "length" in first or "end" in first or ("start" in first and "range" in first["start"])
        for slot, token in later.tokens.items():
            if slot != "plan" and not (has_a_length and slot in ("length", "end")):
                first.setdefault(slot, token)
    return variants
