"""The slots of a request about rooms, and the values in it that no slot took."""

import re
from dataclasses import replace
from datetime import date

from reservo_site.bookings.ledger import previous_month
from reservo_site.concierge.builtin.phrase import PART_TAGS, Phrase
from reservo_site.concierge.builtin.reading.changes import read_repeat, relative_change
from reservo_site.concierge.builtin.reading.mentions import MOST_VARIANTS, Mention, Variant, mentions_in, variants_of
from reservo_site.concierge.builtin.reading.numbers import with_numbers_read
from reservo_site.concierge.builtin.tokens import NOTHING, Token
from reservo_site.concierge.builtin.vocabulary import vocabulary
from reservo_site.concierge.capability import Capability
from reservo_site.concierge.details import Details, Missing
from reservo_site.concierge.dialogue.slots import Slots
from reservo_site.concierge.dialogue.state import State

# The argument that a tool must have, to take each kind of mention.
TAKEN_BY = {
    "room": "room",
    "plan": "tier",
    "head_count": "people",
    "equipment": "equipment",
    "day": "date",
    "start": "start",
    "end": "end",
    "length": "minutes",
}
HALF_A_YEAR_DAYS = 180
TYPED_AMOUNT = re.compile(r"(\d{1,9})(?:[.,](\d\d?))?(?!\d)")


def read_stays(
    phrase: Phrase, mentions: list[Mention], capability: Capability, *, base: Details | None, today: date
) -> tuple[list[Slots], list[Token]]:
    """`base` is the request that the phrase changes, if it changes one."""
    shared = Slots(
        equipment=tuple(m.token["equipment"] for m in mentions if m.slot == "equipment" and m.role == "wanted"),
        any_room=capability.proposes and phrase.says("any_room"),
        now=bool(phrase[1:].tagged("now")) and "start" in capability.needs,
    )
    if base is not None:
        shift, extra = relative_change(phrase, has_a_new_start=any(mention.slot == "start" for mention in mentions))
        shared = replace(shared, shift_minutes=shift, extra_minutes=extra)
        mentions = [m for m in mentions if not (shift or extra) or m.slot not in ("length", "weeks", "days_count")]
    if "weeks" in capability.slots and (weekly := read_repeat(phrase, mentions, base or Details(), today)):
        shared, mentions = replace(shared, repeat=weekly[0]), weekly[1]
    is_the_object = mentions and mentions[0].slot == "equipment" and mentions[0].lead[-2:].says("move")
    ruled_out = {mention.slot for mention in mentions if mention.role != "wanted"}
    unused = [m.token for m in mentions if TAKEN_BY.get(m.slot) not in capability.slots and m.slot != "equipment"]
    unused = (
        [token for token in unused if "both" not in token.cues] + [mentions[0].token] * bool(is_the_object)
        if mentions
        else []
    )
    unused += [m.token for m in mentions if m.role == "excepted" and m.slot not in ("room", "equipment")]
    unused += [token for token in phrase if "other_rhythm" in token or "other_rhythm" in token.cues]
    wanted = [m for m in mentions if m.role == "wanted" and m.slot in TAKEN_BY and m.slot != "equipment"]
    variants = variants_of(wanted)
    unused += [
        t
        for one in variants[1:]
        if not one.link or shared.repeat
        for t in one.tokens.values()
        if "day" in t or not one.link
    ]
    unused += [token for one in variants[MOST_VARIANTS:] for token in one.tokens.values()]

    slots = [_slots_of(variant, shared, phrase) for variant in variants[:MOST_VARIANTS]]
    first = slots[0]
    if not (first.room or first.has_a_need) and "booking_ids" not in capability.slots and "date" in capability.slots:
        first = replace(first, room=_unknown_room(phrase))
    unclear: dict[Missing, object] = {
        "room": "room" in ruled_out and not first.room and "room" in capability.needs,
        "date": not (first.day or first.repeat) and _hints_at_a_day(phrase),
        "duration": phrase.tagged("open_length"),
    }
    slots[0] = replace(first, unclear=(*first.unclear, *(slot for slot, is_so in unclear.items() if is_so)))
    return slots, unused


def _slots_of(variant: Variant, shared: Slots, phrase: Phrase) -> Slots:
    def value(slot: str, tag: str = "") -> object:
        return variant.tokens.get(slot, NOTHING).tags.get(tag or slot)

    timed = variant.tokens.get("start", NOTHING)
    start, end = timed.tags.get("range") or (timed.tags.get("start"), None)
    if (
        "towards" in timed
        and phrase.says("longer_verb", "shorter_verb", "ending")
        and variant.tokens.keys() == {"start"}
    ):
        start, end = None, start  # "Extend it to five."
    nearest = min(phrase.tagged(*PART_TAGS), key=lambda part: abs(part.start - timed.start), default=NOTHING)
    unread = {"date": value("day", "unread_day"), "start": value("start", "unread_time")}
    said = {
        "room": value("room"),
        "tier": value("plan"),
        "people": value("head_count"),
        "minutes": value("length"),
        "day": value("day"),
        "period": value("day", "period"),
        "start": start,
        "end": value("end") or end,
        "part": next((part for part in PART_TAGS if part in nearest), ""),
        "from_opening": "all_day" in timed,
        "until_closing": "all_day" in timed or bool(value("end", "closing")),
        "unclear": tuple(slot for slot, is_unread in unread.items() if is_unread),
        "joint": "or" if variant.link == "or" else "and",
    }
    return replace(shared, **said)  # type: ignore[arg-type]


def read_aside(remarks: list[Phrase], today: date) -> Slots:
    """What the chatter mentions just once, in a way that could be about the request."""
    said: dict[str, list[Token]] = {}
    for phrase in remarks:
        for mention in mentions_in(with_numbers_read(phrase, action="", state=State())):
            token = mention.token
            could_be = {
                "day": "day" in token and token["day"].date >= today,
                "length": mention.lead.says("lasting") or mention.rest.says("lasting"),
                "start": "range" in token,
                "head_count": not (token.text[-1].isdigit() and mention.rest[:1].own_words),  # "We're 3 weeks late."
            }
            if could_be.get(mention.slot, True) and mention.role == "wanted":
                said.setdefault(mention.slot, []).append(token)
    if not said:
        return Slots()
    equipment = tuple(token["equipment"] for token in said.get("equipment", []))
    once = Variant({slot: tokens[0] for slot, tokens in said.items() if len(tokens) == 1})
    return _slots_of(once, Slots(equipment=equipment), remarks[0][:0])


def read_charges(phrase: Phrase, today: date) -> Slots:
    """A month and an amount that the member asks about."""
    month = previous_month(today) if phrase.says("last_month") else None
    for token in phrase.tagged("period")[:1]:
        # A month's name is read as the next such month, but charges lie behind.
        first = token["period"][0]
        is_behind = not token.tags.get("year") and (first - today).days > HALF_A_YEAR_DAYS
        month = month or first.replace(year=first.year - is_behind, day=1)
    # The grammar may have taken "37.50" for a time, so the amount is read again as it was typed.
    figures = phrase.tagged("money") or phrase.tagged("number", "decimal", "for_number", "unread_time", "sure", "start")
    for token in (token for token in figures if not token.any("weak_number", "at")):
        if found := TYPED_AMOUNT.search(phrase.typed_for(token)):
            return Slots(month=month, amount_cents=int(found[1]) * 100 + int((found[2] or "0").ljust(2, "0")))
        if token.any("number", "money"):
            return Slots(month=month, amount_cents=token.tags.get("money") or token["number"] * 100)
    return Slots(month=month)


def _is_strange(token: Token, language: str) -> bool:
    return token.tags.keys() - {"capital"} == {"word"} and token.text not in vocabulary(language).booking_words


def _hints_at_a_day(phrase: Phrase) -> bool:
    """ "At the weekend", or "on" before a word that is strange to bookings, such as a feast."""
    after_on = (phrase.at(index + 1) for index, token in enumerate(phrase) if "on" in token)
    return any(_is_strange(token, phrase.language) for token in after_on) or bool(phrase.tagged("vague_day", "holiday"))


def _unknown_room(phrase: Phrase) -> str | None:
    """A word that stands where a room's name would: "la sala Terraza", "the Garden room", "book Atlantis"."""
    words = vocabulary(phrase.language)
    for index, token in enumerate(phrase):
        if token.tags.keys() - {"capital"} != {"word"} or token.text in words.own_words:
            continue
        before, after = phrase.at(index - 1), phrase.at(index + 1)
        is_a_name = "capital" in token and index > 0 and "stop" not in before and not phrase.message.isupper()
        is_strange = _is_strange(token, phrase.language) and len(token.text) > 3
        beside_room_word = "room_word" in (before if words.data["noun_first"] else after)
        is_placed = before.any("the", "the_hour", "in", "room_word") or not before.cues.isdisjoint({"book", "price"})
        if (beside_room_word and (is_a_name or is_strange)) or (
            is_a_name and is_placed and "'" not in phrase.typed_for(token)
        ):
            return phrase.typed_for(token)[:60]
    return None
