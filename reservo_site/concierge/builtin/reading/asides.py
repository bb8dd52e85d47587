"""What the talk around a request gives it: "We meet on the last Friday of each month. Book Studio for it"."""

from datetime import date

from reservo_site.concierge.builtin.phrase import PART_TAGS, TIME_TAGS, Phrase
from reservo_site.concierge.builtin.reading.mentions import Variant, mentions_in
from reservo_site.concierge.builtin.reading.numbers import with_numbers_read
from reservo_site.concierge.builtin.reading.stays import slots_of
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.capability import Capability
from reservo_site.concierge.dialogue.slots import Slots
from reservo_site.concierge.dialogue.state import State


def with_the_talk(phrase: Phrase, remarks: list[Phrase], capability: Capability) -> Phrase:
    """With the month, the part of the day or the rhythm that one remark has, and that the request leaves out."""

    def in_one_remark(*tags: str) -> Phrase:
        found = [remark for remark in remarks if remark.tagged(*tags)]
        return found[0] if len(found) == 1 else phrase[:0]

    has_a_time = phrase.tagged(*TIME_TAGS)
    if "month" in capability.slots and not phrase.tagged("period"):
        return phrase + phrase.of(in_one_remark("period").tagged("period"))
    if "not_before" in capability.slots and phrase.says("whenever") and not (has_a_time or phrase.tagged(*PART_TAGS)):
        return phrase + phrase.of(in_one_remark("day").tagged(*PART_TAGS))
    is_counted = phrase.tagged("weeks", "days_count", "dated_span")
    lacks_a_rhythm = not phrase.tagged("rhythm") and (is_counted or not (has_a_time or phrase.tagged("day")))
    if "repeat" in capability.slots and lacks_a_rhythm:
        wanted = ("rhythm", "day", "period", *([] if has_a_time else ["range"]))
        return in_one_remark("rhythm", "repeats", "dated_span").where(lambda token: token.any(*wanted)) + phrase
    return phrase


def read_aside(remarks: list[Phrase], today: date) -> Slots:
    """What the chatter mentions just once, in a way that could be about the request."""
    said: dict[str, list[Token]] = {}
    for phrase in remarks:
        for mention in mentions_in(with_numbers_read(phrase, action="", state=State())):
            token = mention.token
            counts_things = mention.rest.where(lambda other: "digits" not in other)[:1].own_words  # "3 weeks late."
            could_be = {
                "day": "day" in token and token["day"].date >= today and not ("ordinal" in token and counts_things),
                "length": mention.lead.says("lasting") or mention.rest.says("lasting"),
                "start": "range" in token,
                "head_count": not (token.text[-1].isdigit() and counts_things),
            }
            if could_be.get(mention.slot, True) and mention.role == "wanted":
                said.setdefault(mention.slot, []).append(token)
    if not said:
        return Slots()
    equipment = tuple(token["equipment"] for token in said.get("equipment", []))
    once = Variant({slot: tokens[0] for slot, tokens in said.items() if len(tokens) == 1})
    return slots_of(once, Slots(equipment=equipment), remarks[0][:0])
