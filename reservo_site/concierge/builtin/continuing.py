"""Whether a clause carries on the request in focus or makes a new one, and so what it really asks."""

from reservo_site.concierge.builtin.grouping import Ask, proposes, takes_values
from reservo_site.concierge.builtin.phrase import TIME_TAGS, Phrase
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.state import State

NEEDS = ("head_count", "equipment", "for_number")


def meant_action(ask: Ask, state: State, *, only_asking: bool) -> tuple[str, bool]:
    """The capability, and whether this carries on the request in focus. No capability means that none fits."""
    phrase, label = ask.phrase, ask.label
    if label in registry() and registry()[label].follows_up:
        if len(phrase.tagged("room")) > 1 or (phrase.tagged("money") and label == "cheaper"):
            return ("rooms" if phrase.tagged("money") else "quote"), False
        is_about_a_room = (
            label == "why" and phrase.tagged("room") and not phrase.says("mine") and not phrase.tagged("day")
        )
        return (
            ("quote", False)
            if is_about_a_room and not state.focus
            else (label, bool(state.focus) and not phrase.says("mine"))
        )
    if (
        label == "again"
        and state.focus
        and not state.booking_ids
        and not phrase.says("mine", "usual_stay", "last_stay")
    ):
        label = "book"  # The same as what was just quoted or proposed.
    adds_something = phrase.entities or phrase.says("another", "cheapest") or phrase.tagged("ordinal", "last", "number")
    if state.stage == "proposed" and label == "book" and not adds_something:
        return "", False  # A yes, in words that are not known as one.
    if state.is_open and proposes(state.action) and _adds_to_open_request(ask, state):
        return state.action, True
    if label == "details":
        return (state.focus and _after_an_answer(phrase, state)) or (_implied(phrase, only_asking=only_asking), False)
    if label in ("quote", "search") and phrase.tagged("money") and not phrase.tagged("room"):
        label = "rooms"
    is_open = not phrase.tagged(*TIME_TAGS) or phrase.tagged("beyond") or phrase.says("onwards")
    only_looks = label == "availability" or (label == "book" and phrase.says("find") and not phrase.says("book"))
    if phrase.tagged("length") and only_looks and is_open:
        label = "search"
    elif label == "search" and phrase.tagged("day") and not phrase.tagged("length") and state.action != "search":
        label = "availability"
    if label == "rooms" and phrase.tagged("day") and phrase.tagged(*TIME_TAGS):
        label = "availability" if phrase.is_asked else "book"
    return label, label == state.action and state.stage == "asked"


def _is_whole(phrase: Phrase) -> bool:
    return bool(phrase.tagged("room", *NEEDS) and phrase.tagged("range", "length") and phrase.tagged(*TIME_TAGS))


def _implied(phrase: Phrase, *, only_asking: bool) -> str:
    """With no verb at all: "Studio sábado 15h30 a 17h", "Focus 3h?"."""
    if phrase.tagged("room") and phrase.tagged("length", "range", "plan") and not phrase.tagged("day"):
        return "quote" if phrase.is_asked or only_asking or not phrase.tagged(*TIME_TAGS) else "book"
    if phrase.tagged("room", *NEEDS) and phrase.tagged("day", *TIME_TAGS):
        only_asking |= not phrase.tagged(*TIME_TAGS, "length") or (phrase.is_asked and not _is_whole(phrase))
        return "availability" if only_asking else "book"
    if phrase.tagged("room", *NEEDS):
        return "rooms"
    return "book" if phrase.tagged("day") and phrase.tagged("range") else ""


def _adds_to_open_request(ask: Ask, state: State) -> bool:
    phrase, label = ask.phrase, ask.label
    is_another = state.stage == "proposed" and phrase.says("another") and not phrase.says("correction", "longer")
    if label == "details":
        return not (is_another and state.action == "book" and phrase.tagged("day", "room"))
    if "edit" in (label, state.action):
        return (
            label == "edit"
            and state.action in ("book", "edit")
            and not (phrase.says("mine") and phrase.tagged("day", "room"))
        )
    if label == "again" or not takes_values(label) or label in ("fault", "booking", "statement", "bookings"):
        return label == state.action
    if label == "search" and state.stage != "asked":
        return False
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
    is_new = state.stage == "proposed" and not state.choices and phrase.tagged("day") and _is_whole(phrase)
    return not is_new or phrase.says("correction")


def _after_an_answer(phrase: Phrase, state: State) -> tuple[str, bool] | None:
    """Details alone: "¿y el viernes?", "and for four hours?", "the second one"."""
    action, settles_a_time = (
        state.action,
        phrase.tagged(*TIME_TAGS) and not (phrase.is_asked or phrase.tagged("beyond")),
    )
    if state.stage == "done":
        if phrase.tagged("address", "title"):
            return "edit", False
        if state.booking_ids and phrase.says("correction") and not phrase.says("another"):
            return "move", False
        return ("book", False) if phrase.entities and phrase.says("also", "same") else None
    if state.booking_ids or (action == "statement" and phrase.tagged("room")) or not action:
        return None
    if action == "rooms" and not phrase.tagged(*NEEDS):
        if phrase.tagged("day", *TIME_TAGS):
            return "book" if settles_a_time else "availability", False
        return ("quote", False) if phrase.tagged("length") else ("rooms", True)
    takes_it = action in ("availability", "search") or (action == "quote" and phrase.tagged("day"))
    if takes_it and settles_a_time and state.stage == "answered" and not phrase.opens_with("also"):
        return "book", False
    if action == "quote" and phrase.tagged("day") and not phrase.tagged("room", "length", "plan", *TIME_TAGS):
        return "availability", False
    return action, True
