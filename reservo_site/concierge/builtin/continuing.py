"""What a clause really asks, given its values and the conversation, and whether it carries on the request in focus."""

from reservo_site.concierge.builtin.grouping import Ask, proposes
from reservo_site.concierge.builtin.pairing import is_whole
from reservo_site.concierge.builtin.phrase import PART_TAGS, TIME_TAGS, Phrase
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.state import State

NEEDS = ("head_count", "equipment", "for_number")
ON_A_STAY = ("book", "move", "cancel", "quote", "availability", "rooms")  # Members word a change to one as any other.


def meant_action(ask: Ask, state: State, *, only_asking: bool) -> tuple[str, bool]:
    """The capability, and whether this carries on the request in focus. No capability means that none fits."""
    phrase, label = ask.phrase, _sibling(ask.label, ask.phrase, state)
    if label in registry() and registry()[label].follows_up:
        return label, bool(state.focus) and not phrase.says("mine")
    adds_something = phrase.entities or phrase.says("another", "cheapest") or phrase.tagged("ordinal", "last", "number")
    if state.stage == "proposed" and label == state.action == "book" and not adds_something:
        return "", False  # A yes, in words that are not known as one.
    if state.is_open and proposes(state.action) and _adds_to_open_request(label, phrase, state):
        return state.action, True
    if label == "details":
        return (state.focus and _after_an_answer(phrase, state)) or (_implied(phrase, only_asking=only_asking), False)
    return label, label == state.action and state.stage == "asked"


def _sibling(label: str, phrase: Phrase, state: State) -> str:
    """Some capabilities are asked for in like words, and their values tell them apart better than the classifier."""
    has_a_time, first = bool(phrase.tagged(*TIME_TAGS)), next(iter(phrase.entities), phrase.at(0))
    is_open = not has_a_time or phrase.tagged("beyond") or phrase.says("onwards")
    only_looks = label == "availability" or (label == "book" and phrase.says("find") and not phrase.says("book"))
    asks_when = phrase.says("by_the_hour") or (phrase.says("cheapest") and phrase.tagged(*PART_TAGS, "day", "period"))
    match label:
        case "cancel" if phrase.says("waitlist") or (
            state.action == "waits" and not phrase.says("booking_word") and not phrase.entities
        ):
            return "leave_wait"
        case "book" if phrase.says("like"):
            return "again" if not ((state.focus and not state.booking_ids) or has_a_time) else label
        case "book" | "waits" if phrase.says("waitlist") and (
            label == "book" or (state.stage == "refused" and not phrase.is_asked)
        ):
            return "wait"
        case "cancel" if phrase.says("the_rest") and not phrase.entities and not state.focus:
            return "release"
        case "cancel" if phrase.opens_with("retract") and state.is_open and is_whole(phrase):
            return "details"  # "Scrap that, Studio on Friday 4-6."
        case "cancel" | "move" | "book" if "extra" in first and (label != "book" or phrase.says("mine", "made")):
            return "edit"
        case "again" if state.focus and not state.booking_ids and not phrase.says("mine", "usual_stay", "last_stay"):
            return "details" if phrase.is_asked else "book"  # The same as what was just quoted or proposed.
        case "quote" | "search" | "cheaper" if phrase.tagged("money") and not phrase.tagged("room"):
            return "rooms"
        case "quote" | "cheaper" if (
            asks_when
            and not has_a_time
            and len(phrase.tagged("room")) < 2
            and (label == "cheaper" or not phrase.says("all_rooms"))
        ):
            return "rates"
        case "quote" if phrase.tagged("extra") and not (phrase.tagged("room", "length") or state.focus):
            return "extras"
        case "cheaper" | "why" if len(phrase.tagged("room")) > 1 or (
            phrase.tagged("room") and phrase.tagged("length") and not state.focus
        ):
            return "quote"
        case "availability" | "book" if only_looks and phrase.tagged("length") and is_open:
            return "search"
        case "search" if phrase.tagged("day") and not phrase.tagged("length") and state.action != "search":
            return "availability"
        case "rooms" if phrase.tagged("day") and has_a_time:
            return "availability" if phrase.is_asked else "book"
    return label


def _says_it_all(phrase: Phrase) -> bool:
    return bool(phrase.tagged("room", *NEEDS) and phrase.tagged("range", "length") and phrase.tagged(*TIME_TAGS))


def _implied(phrase: Phrase, *, only_asking: bool) -> str:
    """With no verb at all: "Studio sábado 15h30 a 17h", "Focus 3h?"."""
    if phrase.tagged("room") and phrase.tagged("length", "range", "plan") and not phrase.tagged("day"):
        return "quote" if phrase.is_asked or only_asking or not phrase.tagged(*TIME_TAGS) else "book"
    if phrase.tagged("room", *NEEDS) and phrase.tagged("day", *TIME_TAGS):
        only_asking |= not phrase.tagged(*TIME_TAGS, "length") or (phrase.is_asked and not _says_it_all(phrase))
        return "availability" if only_asking else "book"
    if phrase.tagged("room", *NEEDS):
        return "rooms"
    return "book" if phrase.tagged("day") and phrase.tagged("range") else ""


def _adds_to_open_request(label: str, phrase: Phrase, state: State) -> bool:
    is_another = state.stage == "proposed" and phrase.says("another") and not phrase.says("correction", "longer")
    if label == "details":
        return not (is_another and state.action == "book" and phrase.tagged("day", "room"))
    if label == "edit":
        return state.action in ("book", "edit") and not (phrase.says("mine") and phrase.tagged("day", "room"))
    if label == "search":
        return state.stage == "asked" and state.action == "book"
    if label not in ON_A_STAY or state.action not in ON_A_STAY:
        answers = state.stage == "asked" and label in ON_A_STAY and not phrase.says(label, "price", "free")
        return answers or (label == state.action and not (is_another or _says_it_all(phrase)))
    if label == "cancel" or is_another:
        return label == state.action == "cancel"
    if not proposes(label):  # "What about Studio?" is no question of its own, unless it asks a price or what is free.
        asks_for_itself = phrase.says("price", "free", "mine") or (
            label == "rooms" and phrase.is_asked and not phrase.says("correction")
        )
        return bool(phrase.entities) and not asks_for_itself
    if state.action == "cancel":
        return label == "book" and state.stage == "asked" and not phrase.says("book")
    if state.action == "move":
        return label == "move" or not (phrase.says("book") and phrase.tagged("room"))
    if label == "move":
        return not (phrase.says("mine") and phrase.says("booking_word"))
    is_new = state.stage == "proposed" and not state.choices and phrase.tagged("day") and _says_it_all(phrase)
    return not is_new or phrase.says("correction")


def _after_an_answer(phrase: Phrase, state: State) -> tuple[str, bool] | None:
    """Details alone: "¿y el viernes?", "and for four hours?", "the second one"."""
    action, settles_a_time = (
        state.action,
        phrase.tagged(*TIME_TAGS) and not (phrase.is_asked or phrase.tagged("beyond")),
    )
    if state.stage == "done":
        if phrase.tagged("address", "title", "extra"):
            return "edit", False
        if state.booking_ids and phrase.says("correction") and not phrase.says("another"):
            return "move", False
        return ("book", False) if phrase.entities and phrase.says("also", "same") else None
    if state.booking_ids or (action in ("statement", "plan") and phrase.tagged("room")) or action in ("", "waits"):
        return None
    if action == "rooms" and not phrase.tagged(*NEEDS):
        if phrase.tagged("day", *TIME_TAGS):
            return "book" if settles_a_time else "availability", False
        return ("quote", False) if phrase.tagged("length") else ("rooms", True)
    if action in ("availability", "search") and settles_a_time and not phrase.opens_with("also"):
        return "book", False
    has_a_time = state.focus[-1].start or phrase.tagged("room", "length", "plan", *TIME_TAGS)
    if action == "quote" and phrase.tagged("day") and not has_a_time:
        return "availability", False
    return action, True
