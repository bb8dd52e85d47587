"""Reads a request's entities in order, with the corrections, lists and alternatives among them."""

from dataclasses import dataclass, field, replace
from itertools import islice, product

from reservo_site.concierge.builtin.entities import entity_kind
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.tokens import Token

SLOT_OF = {
    **dict.fromkeys(("day", "period", "unread_day"), "day"),
    **dict.fromkeys(("range", "start", "all_day", "unread_time"), "start"),
    **{kind: kind for kind in ("room", "plan", "equipment", "head_count", "for_number", "length", "end", "weeks")},
}
MOST_VARIANTS = 12


@dataclass(frozen=True)
class Mention:
    slot: str
    token: Token
    lead: Phrase  # The words since the mention before.
    rest: Phrase  # Those that follow it.

    @property
    def bare_lead(self) -> Phrase:
        """Less the articles and the word "room" that stand right before the entity."""
        end = len(self.lead)
        while end and self.lead.tokens[end - 1].any("the", "the_hour", "room_word", "on"):
            end -= 1
        return self.lead[:end]

    @property
    def lead_in(self) -> Phrase:
        """With the entity's own first word, since the grammar takes "al" and "del" into a day."""
        first_word = replace(self.token, text=self.token.text.split()[0], tags={})
        return replace(self.lead, tokens=(*self.lead.tokens, first_word))

    def opens_with(self, cue: str) -> bool:
        return self.lead_in[-1:].says(cue)


@dataclass
class Variant:
    """One reading of room, day, time and the rest."""

    slots: dict[str, Token] = field(default_factory=dict)
    equipment: list[str] = field(default_factory=list)
    joint: str = ""  # How it hangs on the variant before: "and", "or", or "" when nothing says.


def mentions_in(phrase: Phrase) -> list[Mention]:
    found, start = [], 0
    for index, token in enumerate(phrase):
        if slot := SLOT_OF.get(entity_kind(token)):
            found.append(Mention(slot, token, phrase[start:index], phrase[index + 1 : index + 5]))
            start = index + 1
    return [mention for mention in found if not _is_ruled_out(mention, found)]


def _is_ruled_out(mention: Mention, mentions: list[Mention]) -> bool:
    """As in "instead of Monday", or "no a las 2 sino a las 3"."""
    lead = mention.bare_lead
    if lead.closes_with("otherwise") or not (
        lead.closes_with("instead_of") or mention.lead_in.closes_with("instead_of")
    ):
        return False
    if not lead[-1:].says("correction"):
        return True
    # The Spanish "no" also opens a correction, so it rules out only where the right value stands beside it.
    others = [other.token.start for other in mentions if other.slot == mention.slot and other is not mention]
    is_an_aside = bool(others) and len(lead) == 2 and "pause" in lead.at(0)  # "el jueves, no el miércoles"
    return mention.slot == "equipment" or is_an_aside or any(start > mention.token.start for start in others)


def _joint(leads: list[Phrase]) -> str:
    if any(lead.says("otherwise") for lead in leads):
        return "or"
    if any(lead.says("correction") for lead in leads):
        return "correction"
    if any(lead.tagged("or") for lead in leads):
        return "or"
    return "and" if any(lead.says("also") or lead.tagged("pause", "slash") for lead in leads) else ""


def variants_of(mentions: list[Mention]) -> list[Variant]:
    """A slot that is given again is a correction, one more of a list, or the start of another variant."""
    groups: list[tuple[str, dict[str, list[tuple[str, Token]]]]] = [("", {})]
    equipment = [mention.token["equipment"] for mention in mentions if mention.slot == "equipment"]
    mentions = [mention for mention in mentions if mention.slot != "equipment"]
    last_seen: dict[str, int] = {}
    for index, mention in enumerate(mentions):
        slots, slot = groups[-1][1], mention.slot
        since = [other.lead for other in mentions[last_seen.get(slot, index) + 1 : index + 1]]
        joint = _joint(since)
        if slot not in slots:
            if slot in ("room", "day") and mention.lead.says("otherwise") and slots:
                groups.append(("or", {}))
            groups[-1][1][slot] = [("", mention.token)]
        elif any(token.tags == mention.token.tags for _, token in slots[slot]) and joint != "and":
            continue  # Said twice.
        elif joint == "correction":
            slots[slot] = [("", mention.token)]
        elif len(since) == 1 and not _opens_a_variant(mention, mentions[index + 1 : index + 2], slots):
            slots[slot].append((joint, mention.token))
        else:
            groups.append((joint, {slot: [("", mention.token)]}))
        last_seen[slot] = index

    variants = []
    for joint, slots in groups:
        for number, picks in enumerate(islice(product(*slots.values()), MOST_VARIANTS)):
            own = next((word for word, _ in reversed(picks) if word), "") if number else joint
            variants.append(Variant({s: token for s, (_, token) in zip(slots, picks, strict=True)}, equipment, own))
    return _shared_backwards(variants[:MOST_VARIANTS])


def _opens_a_variant(mention: Mention, following: list[Mention], slots: dict[str, list[tuple[str, Token]]]) -> bool:
    """In "Focus on Monday and on Friday Studio", Friday goes with what follows it."""
    return any(other.slot in slots and other.slot != mention.slot and not _joint([other.lead]) for other in following)


def _shared_backwards(variants: list[Variant]) -> list[Variant]:
    """What only a later variant says holds for the first too. Later ones inherit from it when they are merged."""
    first = variants[0].slots
    for later in variants[1:]:
        has_length = "length" in first or "end" in first or ("start" in first and "range" in first["start"])
        for slot, token in later.slots.items():
            if slot != "plan" and not (has_length and slot in ("length", "end")):
                first.setdefault(slot, token)
    return variants
