"""What a request about rooms takes over from the talk before it, and from the chatter around it."""

from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.requests.context import Context
from reservo_site.concierge.builtin.requests.ellipsis import with_numbers_read
from reservo_site.concierge.builtin.requests.mentions import Mention, Variant, mentions_in
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.state import State

TIMING = ("date", "start", "end", "minutes")
EVERYTHING = ("room", *TIMING, "people", "equipment")


def carried(details: Details, names: tuple[str, ...] = EVERYTHING) -> Details:
    return Details.model_validate(details.as_json(*names))


def amended(action: str, phrase: Phrase, context: Context) -> list[Details]:
    """The requests in focus that the phrase carries on, whole."""
    focus, rooms = context.focus, [token["room"] for token in phrase.tagged("room")]
    if action == "book" and len(focus) > 1 and (bookings := [one for one in focus if one.action == "book"]):
        days = [token["day"].date for token in phrase.tagged("day")]
        return [next((one for one in bookings if one.room in rooms[:1] or one.date in days[:1]), bookings[-1])]
    chooses_anew = rooms or action == "rooms" or phrase.tagged("head_count", "equipment")
    return [context.shared_focus()] if chooses_anew else focus


def left_unsaid(action: str, phrase: Phrase, context: Context) -> list[Details]:
    """What a new request may take from the last: "book it", "and how much is that for two hours?"."""
    focus, shared = context.focus, context.shared_focus()
    rooms = [token["room"] for token in phrase.tagged("room")]
    is_closed = shared.action in ("bookings", "cancel", "move")
    if not focus or (is_closed and not phrase.says("same")):
        return [Details()]
    if action == "rooms":
        return [carried(shared, ("room",)) if phrase.says("same") and not phrase.says("all_rooms") else Details()]
    if rooms:
        matching = [details for details in focus if details.room in rooms]
        follows_on = not context.earlier and (phrase.opens_with("also") or phrase.says("correction"))
        if matching or follows_on or phrase.says("same"):
            return [carried(matching[0] if len(matching) == 1 else shared)]
        keeps_the_day = action != "quote" and (shared.action == "availability" or bool(context.earlier))
        return [carried(shared, ("date",)) if keeps_the_day else Details()]
    if action == "book" and phrase.says("cheapest") and len(focus) > 1 and not context.earlier:
        order = context.catalog.room_names
        return [carried(min(focus, key=lambda one: order.index(one.room) if one.room in order else len(order)))]
    has_own_need = phrase.tagged("head_count", "equipment") and shared.action != "rooms" and action != "book"
    if has_own_need or (phrase.says("all_rooms") and not phrase.says("cheapest")):
        return [carried(shared, ("date",) if action == shared.action == "book" else TIMING)]
    return [carried(shared)] if action == "book" else [carried(details, (*EVERYTHING, "tier")) for details in focus]


def add_from_chatter(variant: Variant, base: Details, action: str, context: Context) -> None:
    """In "I have an interview tomorrow. Book Focus at ten", the day is in the chatter."""
    remarks = context.reading.chatter
    if not (base.room or "room" in variant.slots):  # Only then is "a workshop for 14" worth the risk of misreading.
        remarks = [with_numbers_read(phrase, action="", state=State()) for phrase in remarks]
    said = [mention for phrase in remarks for mention in mentions_in(phrase) if _is_about_it(mention, context)]
    slots = variant.slots
    has_room = base.room or "room" in slots
    has_length = base.minutes or "end" in slots or "range" in slots.get("start", ())
    lacking = {
        "head_count": action == "book" or (not has_room and action != "quote"),
        "room": not (has_room or variant.equipment or "head_count" in slots) and action != "rooms",
        "day": not base.date and action in ("book", "availability"),
        "start": not base.start and action == "book",
        "length": not has_length and action in ("book", "quote"),
    }
    for slot, is_lacking in lacking.items():
        found = [mention.token for mention in said if mention.slot == slot]
        if is_lacking and len(found) == 1:
            slots.setdefault(slot, found[0])
    if not has_room and not variant.equipment and action in ("book", "rooms"):
        variant.equipment = [mention.token["equipment"] for mention in said if mention.slot == "equipment"]


def _is_about_it(mention: Mention, context: Context) -> bool:
    token = mention.token
    if mention.slot == "day":
        return "day" in token and token["day"].date >= context.timekeeper.today
    if mention.slot == "length":
        return mention.lead.says("lasting") or mention.rest.says("lasting")
    return mention.slot != "start" or token.any("range", "at")
