"""Requests about rooms: to quote, list, check or book them."""

from dataclasses import replace
from datetime import date

from reservo_site.bookings.stays import DAY
from reservo_site.concierge.builtin.grammar.days import WEEK
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.requests.context import Context
from reservo_site.concierge.builtin.requests.ellipsis import choice_in, with_numbers_read
from reservo_site.concierge.builtin.requests.mentions import Mention, Variant, mentions_in, variants_of
from reservo_site.concierge.builtin.requests.when import Draft, relative_change, with_change
from reservo_site.concierge.builtin.state import State
from reservo_site.concierge.builtin.tokens import NOTHING, Token
from reservo_site.concierge.builtin.vocabulary import vocabulary
from reservo_site.concierge.details import Action, Details

CARRIED = ("room", "date", "start", "end", "minutes", "people", "equipment")


def read_room_request(action: Action, phrase: Phrase, context: Context, *, carries_on: bool) -> list[Draft]:
    """One draft for each room, day or time asked about. `carries_on` means that it adds to the request in focus."""
    state = context.state if carries_on and not context.earlier else State()
    bases = _bases(action, phrase, context, carries_on)
    if (picked := _picked(phrase, context)) is not None:
        bases = [picked if carries_on else _carried(picked, action)]
        phrase = replace(phrase, tokens=tuple(t for t in phrase if not t.any("ordinal", "number")))
    phrase = with_numbers_read(phrase, action=action, state=state)
    mentions = mentions_in(phrase)
    shift, extra = (
        relative_change(phrase, has_new_start=bool(phrase.tagged("start", "range"))) if carries_on else (0, 0)
    )
    if shift or extra:
        mentions = [mention for mention in mentions if mention.slot not in ("length", "weeks")]
    series = _Series(phrase, mentions, bases[0], context.timekeeper.today) if action == "book" else None
    variants = variants_of(series.mentions if series else mentions)
    _add_from_chatter(variants[0], bases[0], action, context)

    drafts: list[Draft] = []
    for base in bases:
        for variant in variants:
            draft = context.timekeeper.apply(variant, base.but(action=action), phrase)
            draft.details = with_change(_with_room(draft.details, variant, phrase, context), shift, extra)
            draft.details = series.apply(draft.details) if series else draft.details
            base = draft.details
            drafts.append(draft)
    for draft in drafts:
        draft.details = _with_defaults(draft.details, phrase, context)
    return list({draft.details.model_dump_json(): draft for draft in drafts}.values())


def _carried(details: Details, action: Action, names: tuple[str, ...] = CARRIED) -> Details:
    return Details.model_validate({**details.as_json(*names), "action": action})


def _picked(phrase: Phrase, context: Context) -> Details | None:
    state = context.state
    if context.earlier or len(state.choices) < 1 + (state.stage != "refused"):
        return None
    numbered = state.stage == "refused" or (state.stage == "asked" and not state.choices[0].room != state.focus[0].room)
    if not numbered and not phrase.tagged("ordinal") and not phrase.says("latest"):
        return None
    index = choice_in(phrase, len(state.choices))
    return None if index is None else state.choices[index]


def _bases(action: Action, phrase: Phrase, context: Context, carries_on: bool) -> list[Details]:
    """What the request starts from: the whole of one that it carries on, or what it leaves unsaid of the last."""
    focus, shared = context.focus, context.shared_focus()
    rooms = [token["room"] for token in phrase.tagged("room")]
    if not focus:
        return [Details()]
    if carries_on:
        if action == "book" and len(focus) > 1 and focus[0].action == "book":
            days = [token["day"].date for token in phrase.tagged("day")]
            return [next((one for one in focus if one.room in rooms[:1] or one.date in days[:1]), focus[-1])]
        return [shared] if rooms or action == "rooms" or phrase.tagged("head_count", "equipment") else focus

    if context.state.stage == "done" and not context.earlier and not phrase.says("same"):
        return [Details()]
    if shared.action in ("bookings", "cancel", "move") and not phrase.says("same"):
        return [
            _carried(shared, action, ("room",)) if context.earlier and phrase.says("also") and not rooms else Details()
        ]
    same_room = not rooms or any(details.room in rooms for details in focus)
    follows_on = phrase.says("same") or (
        not context.earlier and (phrase.opens_with("also") or phrase.says("correction"))
    )
    if action == "rooms":
        return [
            _carried(shared, action, ("room",))
            if not phrase.entities[:1] == phrase.tagged("head_count")[:1]
            and phrase.says("same")
            and not phrase.says("all_rooms")
            else Details()
        ]
    if not same_room and not follows_on:
        keeps_the_day = (
            action != "quote"
            and shared.action in ("availability", "book", "cancel")
            and (bool(context.earlier) or shared.action == "availability")
        )
        return [_carried(shared, action, ("date",)) if keeps_the_day else Details()]
    if phrase.tagged("head_count", "equipment") and not rooms and shared.action != "rooms" and action != "book":
        return [_carried(shared, action, ("date", "start", "minutes"))]
    if not rooms and phrase.says("all_rooms") and (action != "book" or not phrase.says("cheapest")):
        return [
            _carried(
                shared,
                action,
                ("date", "start", "minutes") if action != "book" or shared.action != "book" else ("date",),
            )
        ]
    if action == "book" and phrase.says("cheapest") and not rooms and len(focus) > 1:
        order = context.catalog.room_names
        cheapest = min(focus, key=lambda one: order.index(one.room) if one.room in order else len(order))
        return [_carried(cheapest if not context.earlier else shared, action)]
    matching = [details for details in focus if details.room in rooms]
    if action == "book" or rooms:
        return [_carried(matching[0] if len(matching) == 1 else shared, action)]
    return [_carried(details, action, (*CARRIED, "tier")) for details in focus]


def _with_room(details: Details, variant: Variant, phrase: Phrase, context: Context) -> Details:
    slots, catalog = variant.slots, context.catalog
    if "plan" in slots:
        details = details.but(tier=slots["plan"]["plan"])
    if "head_count" in slots:
        details = details.but(people=slots["head_count"]["head_count"])
    if variant.equipment:
        details = details.but(equipment=list(dict.fromkeys([*details.equipment, *variant.equipment])))
    if "room" in slots:
        return details.but(room=slots["room"]["room"])
    seats = dict(zip(catalog.room_names, catalog.seats, strict=False))
    if details.room in seats and (
        variant.equipment or ("head_count" in slots and (details.people or 0) > seats[details.room])
    ):
        # The room came from earlier talk, and the need that is new here picks one afresh.
        return details.but(room=None, people=details.people or seats[details.room])
    if phrase.says("largest") and seats:
        return details.but(room=max(seats, key=seats.__getitem__))
    if unknown := _unknown_room(phrase):
        return (
            details if details.people or details.equipment or details.action == "rooms" else details.but(room=unknown)
        )
    return details


def _unknown_room(phrase: Phrase) -> str:
    """A word that stands where a room's name would: "la sala Terraza", "the Garden room", "book Atlantis"."""
    words = vocabulary(phrase.language)
    padded = [NOTHING, *phrase, NOTHING]
    for index, token in enumerate(phrase):
        before, after = padded[index], padded[index + 2]
        if token.tags.keys() - {"word", "capital"} or "word" not in token or token.text in words.own_words:
            continue
        named = "capital" in token and index > 0 and "stop" not in before and not phrase.message.isupper()
        strange = token.text not in words.booking_words and len(token.text) > 3
        beside_room = "room_word" in before or ("room_word" in after and not words.data["day_first"])
        lead = phrase[:index]
        booked = lead.closes_with("book") or (before.any("the", "the_hour") and phrase[: index - 1].closes_with("book"))
        in_place = before.any("the", "the_hour") or before.text in ("en", "in") or booked or lead.closes_with("price")
        if (
            (beside_room and (named or (strange and ("room_word" in after or words.data["day_first"]))))
            or (named and in_place and strange)
            or (booked and strange and before.any("the", "the_hour"))
        ):
            return phrase.message[token.start : token.end][:60]
    return ""


def _add_from_chatter(variant: Variant, base: Details, action: Action, context: Context) -> None:
    """ "I have an interview tomorrow. Book Focus at ten" has its day in the chatter."""
    remarks = [with_numbers_read(phrase, action="chatter", state=State()) for phrase in context.reading.chatter]
    said = [mention for phrase in remarks for mention in mentions_in(phrase)]
    wanted = {
        "head_count": not (base.room or "room" in variant.slots) and action != "quote",
        "room": not base.room and action != "rooms" and not variant.equipment and "head_count" not in variant.slots,
        "day": not base.date and action in ("book", "availability"),
        "start": not base.start and action == "book",
        "length": not base.minutes
        and action in ("book", "quote")
        and not ("start" in variant.slots and "range" in variant.slots["start"])
        and "end" not in variant.slots,
    }
    for slot in (slot for slot, lacking in wanted.items() if lacking and slot not in variant.slots):
        found = [mention for mention in said if mention.slot == slot and _is_about_the_meeting(mention, context)]
        if len(found) == 1:
            variant.slots[slot] = found[0].token


def _is_about_the_meeting(mention: Mention, context: Context) -> bool:
    token = mention.token
    if mention.slot == "day":
        return "day" in token and token["day"].date >= context.timekeeper.today
    if mention.slot == "length":
        return mention.lead.says("lasting") or mention.rest.says("lasting")
    return mention.slot != "start" or "range" in token or token.tags.get("lead") in ("at", "a")


def _with_defaults(details: Details, phrase: Phrase, context: Context) -> Details:
    if (
        details.action == "book"
        and not (details.room or details.people or details.equipment)
        and phrase.says("any_room")
    ):
        details = details.but(people=1)
    if details.action in ("book", "availability") and not details.weekly:
        details = context.timekeeper.with_default_day(details)
    return details


class _Series:
    """The weekly part of a booking request. It takes the mentions that are its own and leaves the others."""

    def __init__(self, phrase: Phrase, mentions: list[Mention], base: Details, today: date) -> None:
        counts = [mention.token for mention in mentions if mention.slot == "weeks"]
        months = [token["days_count"] for token in phrase.tagged("days_count") if token["unit_days"] == 30]
        repeats = phrase.tagged("repeats") or phrase.says("weekly")
        self.is_weekly = bool(repeats or base.weekly or base.weeks or base.until or any(t["weeks"] > 1 for t in counts))
        self.mentions, self.today = mentions, today
        self.weeks = counts[-1]["weeks"] if counts else 4 * months[0] if months else None
        self.first: date | None = None
        self.last: date | None = None
        if not self.is_weekly:
            return
        days = [mention for mention in mentions if mention.slot == "day"]
        weekdays = [m for m in days if "day" in m.token and m.token["day"].by_weekday]
        weekdays += [replace(m, slot="day") for m in mentions if m.slot == "weeks" and "day" in m.token]
        self.mentions = [m for m in mentions if m.slot not in ("day", "weeks")] + weekdays[:1]
        self.mentions += [
            m for m in weekdays[1:] if m.token["day"].date.weekday() != weekdays[0].token["day"].date.weekday()
        ]
        for mention in days:
            self._read_bound(mention, is_weekday=mention in weekdays, only_answer=bool(base.date and base.weekly))

    def _read_bound(self, mention: Mention, *, is_weekday: bool, only_answer: bool) -> None:
        token: Token = mention.token
        is_last = mention.lead[-4:].says("last_date") or token.text.startswith("al ")
        if "period" in token:
            self.last = (
                token["period"][1]
                if not mention.bare_lead[-1:].tagged("from")
                or "whole_month" not in token
                or mention.lead[-1:].tagged("of")
                else self.last
            )
            if (
                mention.bare_lead[-1:].tagged("from")
                and not mention.lead[-1:].tagged("of")
                and token["period"][1] - token["period"][0] < WEEK
            ):
                self.last = None
            self.first = self.first if is_last else max(token["period"][0], self.today + DAY)
        elif "day" in token and not is_weekday:
            if is_last or self.first or only_answer:
                self.last = token["day"].date
            else:
                self.first = token["day"].date

    def apply(self, details: Details) -> Details:
        if not self.is_weekly:
            return details
        day = details.date
        if self.first:
            day = self.first + ((day.weekday() - self.first.weekday()) % 7 if day else 0) * DAY
        weeks, until = (self.weeks, self.last) if self.weeks or self.last else (details.weeks, details.until)
        return details.but(date=day, weekly=True, weeks=weeks or None, until=None if weeks else until)
