"""The slots of a request about rooms, and the values in it that no slot took."""

import re
from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import Any, get_args

from reservo_site.bookings.ledger import previous_month
from reservo_site.concierge.builtin.phrase import PART_TAGS, Phrase
from reservo_site.concierge.builtin.reading.changes import relative_change
from reservo_site.concierge.builtin.reading.guests import order_in, with_meeting
from reservo_site.concierge.builtin.reading.mentions import MOST_VARIANTS, Mention, Variant, variants_of
from reservo_site.concierge.builtin.reading.series import read_repeat, with_spans
from reservo_site.concierge.builtin.reading.windows import as_windows
from reservo_site.concierge.builtin.tokens import NOTHING, Token
from reservo_site.concierge.builtin.vocabulary import vocabulary
from reservo_site.concierge.capability import Capability
from reservo_site.concierge.details import Details, Missing
from reservo_site.concierge.dialogue.slots import PartOfDay, Repeat, Slots

# The argument that a tool must have, to take each kind of mention.
TAKEN_BY = {
    "room": "room",
    "plan": "tier",
    "head_count": "people",
    "money": "amount_cents",
    "day": "date",
    "start": "start",
    "end": "end",
    "bound": "not_after",
    "length": "minutes",
}
SHARED = {
    "title": "title",
    "address": "guests",
    "extra": "extras",
    "equipment": "room",
}  # By all of a request's variants.
EXCEPTING = {
    "except",
    "soft_except",
    "cheapest",
    "otherwise",
    "cancel",
}  # With any of the others, the word excepts nothing.
HALF_A_YEAR_DAYS = 180
TYPED_AMOUNT = re.compile(r"(\d{1,9})(?:[.,](\d\d?))?(?!\d)")


def read_stays(
    phrase: Phrase, mentions: list[Mention], capability: Capability, *, base: Details | None
) -> tuple[list[Slots], list[Token]]:
    """`base` is the request that the phrase changes, if it changes one."""
    shared, mentions = _read_what_is_shared(phrase, mentions, capability, base)
    wanted = [m for m in mentions if m.role == "wanted" and m.slot in TAKEN_BY]
    variants = variants_of(wanted)
    slots = [slots_of(variant, shared, phrase) for variant in variants[:MOST_VARIANTS]]
    if "not_before" in capability.slots and not shared.repeat:
        slots = as_windows(slots, variants, phrase, is_a_question=not capability.proposes)

    for index, (before, said) in enumerate(pairwise(slots), 1):
        if said.joint == "and" and said.end and not (said.start or said.day):  # "... and then Studio until one."
            slots[index] = replace(said, start=before.end)
    if len(slots) > 1 and shared.extras:
        slots = _with_extras_in_place(slots, variants, mentions)
    first = slots[0]
    if not (first.room or first.has_a_need) and "booking_ids" not in capability.slots and "date" in capability.slots:
        first = replace(first, room=_unknown_room(phrase))
    unclear: dict[Missing, object] = {
        "room": not first.room
        and any(m.slot == "room" and m.role != "wanted" for m in mentions)
        and "room" in capability.needs,
        "date": not (first.day or first.repeat or first.period or first.whenever) and _hints_at_a_day(phrase),
        "duration": phrase.tagged("open_length"),
    }
    slots[0] = replace(first, unclear=(*first.unclear, *(slot for slot, is_so in unclear.items() if is_so)))
    return slots, _unused(phrase, mentions, variants, capability, is_a_series=bool(shared.repeat))


def _read_what_is_shared(
    phrase: Phrase, mentions: list[Mention], capability: Capability, base: Details | None
) -> tuple[Slots, list[Mention]]:
    """What holds for every variant, and the mentions that are left."""
    shared = Slots(
        equipment=tuple(m.token["equipment"] for m in mentions if m.slot == "equipment" and m.role == "wanted"),
        any_room=capability.proposes and phrase.says("any_room"),
        now=bool(phrase[1:].tagged("now")) and "start" in capability.needs,
        cheapest=phrase.says("cheapest"),
        extras=order_in(mentions),
        several="several" in capability.slots and phrase.says("several", "both"),
    )
    if (ruled_out := [m for m in mentions if m.role == "excepted"]) and ruled_out[0].slot == "room":
        mentions = [replace(m, role="wanted") if m in ruled_out and m.slot != "room" else m for m in mentions]
    if "guests" in capability.slots:
        shared = with_meeting(shared, phrase, is_an_edit=False)
    if base is not None:
        shift, extra = relative_change(phrase, has_a_new_start=any(mention.slot == "start" for mention in mentions))
        shared = replace(shared, shift_minutes=shift, extra_minutes=extra)
        mentions = [m for m in mentions if not (shift or extra) or m.slot not in ("length", "weeks", "days_count")]
    if capability.slots & {"last_date", "repeat"}:
        mentions = with_spans(mentions)
    if "repeat" in capability.slots and (series := read_repeat(phrase, mentions, base or Details())):
        return replace(shared, repeat=series[0]), series[1]
    return shared, mentions


def _with_extras_in_place(slots: list[Slots], variants: list[Variant], mentions: list[Mention]) -> list[Slots]:
    """Of several stays, an extra goes with the last one that was named before it, unless it is said of them all."""
    extra = next(mention for mention in mentions if mention.slot == "extra")
    before = [mention.token for mention in mentions[: mentions.index(extra)] if mention.slot in ("room", "day")]
    if not before or any(one.joint == "or" for one in slots) or (extra.lead + extra.rest).says("both", "each_one"):
        return slots
    owners = [
        i
        for i, one in enumerate(variants)
        if any(t.kind == before[-1].kind and t[t.kind] == before[-1][t.kind] for t in one.tokens.values())
    ]
    return [
        said if index in owners else replace(said, extras=tuple((slug, 0) for slug, _ in said.extras))
        for index, said in enumerate(slots)
    ]


def _unused(
    phrase: Phrase, mentions: list[Mention], variants: list[Variant], capability: Capability, *, is_a_series: bool
) -> list[Token]:
    untaken = [
        m
        for m in mentions
        if (TAKEN_BY | SHARED).get(m.slot) not in capability.slots and not _only_counts(m.token, variants)
    ]
    settled = {
        "room",
        "equipment",
        "extra",
        *(m.slot for m in mentions if m.role == "wanted" and "period" not in m.token),
    }
    untaken += [m for m in mentions if m.role == "excepted" and m.slot not in settled]
    untaken += [m for m in mentions[:1] if m.slot == "equipment" and _is_the_object(m)]
    last_ruled_out = max((mention.token.start for mention in mentions if mention.role != "wanted"), default=0)
    exceptions = [
        token
        for index, token in enumerate(phrase)
        if token.cues & EXCEPTING == {"except"}
        and token.start > last_ruled_out
        and phrase[index + 1 :].own_words
        and not (phrase[index + 1 : index + 3].entities or phrase[index + 1 :].tagged("length"))
    ]
    unlinked = [one for one in variants[1:] if not one.link] + variants[MOST_VARIANTS:]
    return [
        *(mention.token for mention in untaken),
        *(token for variant in unlinked for token in variant.tokens.values()),
        *(token for one in variants[1:] if is_a_series and one.link != "or" for token in one.tokens.values()),
        *(token for token in phrase if exceptions and token.start >= exceptions[0].start),
        *(
            t
            for i, t in enumerate(phrase)
            if t.tags.keys() & {"number", "weak_number"} == {"number"}
            and not t.kind
            and phrase[max(0, i - 2) : i].says("correction")
            and not phrase[:i].closes_with("instead_of")
        ),
        *(token for token in phrase if "other_rhythm" in token or "other_rhythm" in token.cues),
    ]


def _is_the_object(mention: Mention) -> bool:
    """As in "move the screen", and not in "book the projector room"."""
    return mention.lead[-2:].says("move", "book") and not mention.rest[:1].tagged("room_word", "room")


def _only_counts(token: Token, variants: list[Variant]) -> bool:
    """As in "both days", or "two bookings: ..."."""
    is_each_day = len(variants) > 1 and token.tags.get("rhythm") == Repeat("day")
    is_a_count = "occurrences" in token or token.tags.get("unit_days") == 1
    return is_each_day or "both" in token.cues or (is_a_count and token.tags.get("days_count") == len(variants))


def slots_of(variant: Variant, shared: Slots, phrase: Phrase) -> Slots:
    def value(slot: str, tag: str = "") -> Any:
        return variant.tokens.get(slot, NOTHING).tags.get(tag or slot)

    timed = variant.tokens.get("start", NOTHING)
    start, end = timed.tags.get("range") or (timed.tags.get("start"), None)
    changes_the_end = phrase.says("longer_verb", "shorter_verb", "ending") and variant.tokens.keys() == {"start"}
    if (
        changes_the_end
        and "start" in timed
        and ("towards" in timed or phrase.where(lambda t: t.start < timed.start).closes_with("ending"))
    ):
        start, end = None, start  # "Extend it to five."
    times = phrase.tagged("start", "range")
    parts = [
        part
        for part in phrase.tagged(*PART_TAGS)
        if not times[1:]
        or timed.start == min(times, key=lambda t: min(abs(t.end - part.start), abs(t.start - part.end))).start
    ]
    nearest = min(parts, key=lambda part: abs(part.start - timed.start), default=NOTHING)
    unread: dict[Missing, object] = {"date": value("day", "unread_day"), "start": value("start", "unread_time")}
    return replace(
        shared,
        room=value("room"),
        tier=value("plan"),
        people=value("head_count"),
        minutes=value("length"),
        amount_cents=value("money"),
        day=value("day"),
        period=value("day", "period"),
        start=start,
        end=value("end") or end,
        before=value("bound"),
        part=next((part for part in get_args(PartOfDay) if part in PART_TAGS and part in nearest), ""),
        from_opening="all_day" in timed,
        until_closing="all_day" in timed or bool(value("end", "closing")),
        unclear=tuple(slot for slot, is_unread in unread.items() if is_unread),
        joint="or" if variant.link == "or" else "and",
    )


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
        if "money" in token or ("number" in token and token["number"] > 12):
            return Slots(month=month, amount_cents=token.tags.get("money") or token["number"] * 100)
    return Slots(month=month)


def _is_strange(token: Token, language: str) -> bool:
    return token.tags.keys() - {"capital"} == {"word"} and token.text not in vocabulary(language).booking_words


def _hints_at_a_day(phrase: Phrase) -> bool:
    """ "At the weekend", or "on" before a word that is strange to bookings, such as a feast."""
    after_on = (word for before, word in pairwise(phrase) if "on" in before and "filler" not in word.cues)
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
