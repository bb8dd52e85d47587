"""What a clause really asks, given its values and the conversation, and whether it carries on the request in focus."""

from reservo_site.concierge.builtin.grouping import Ask, proposes
from reservo_site.concierge.builtin.phrase import TIME_TAGS, Phrase
from reservo_site.concierge.builtin.siblings import sibling
from reservo_site.concierge.capability import registry
from reservo_site.concierge.dialogue.state import State

NEEDS = ("head_count", "equipment", "for_number")
ON_A_STAY = ("book", "move", "cancel", "quote", "availability", "rooms")  # Members word a change to one as any other.


def meant_action(ask: Ask, state: State, *, only_asking: bool) -> tuple[str, bool]:
    """The capability, and whether this carries on the request in focus. No capability means that none fits."""
    phrase, label = ask.phrase, sibling(ask.label, ask.phrase, state)
    if label in registry() and registry()[label].follows_up:
        return label, bool(state.focus) and not phrase.says("mine")
    adds_something = phrase.entities or phrase.says("another", "cheapest") or phrase.tagged("ordinal", "last", "number")
    if state.stage == "proposed" and label == state.action == "book" and not adds_something:
        return "", False  # A yes, in words that are not known as one.
    if state.is_open and proposes(state.action) and _adds_to_open_request(label, phrase, state):
        return state.action, True
    if label == "move" and state.action == "quote" and not phrase.says("mine", "booking_word"):
        return ("quote", True) if phrase.is_asked else ("book", False)  # "And until seven?" "Put it on Thursday."
    if label == "details":
        return (state.focus and _after_an_answer(phrase, state)) or (_implied(phrase, only_asking=only_asking), False)
    return label, label == state.action and state.stage == "asked"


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
        only_amends = not (phrase.is_asked or phrase.says("find", "free", "whenever", "cheapest"))
        return state.action == "book" and (state.stage == "asked" or only_amends)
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
    takes_it = action in ("availability", "search") or (action == "quote" and phrase.opens_with("accepts"))
    if takes_it and settles_a_time and not phrase.opens_with("also"):
        return "book", False
    has_a_time = state.focus[-1].start or phrase.tagged("room", "length", "plan", *TIME_TAGS)
    if action == "quote" and phrase.tagged("day") and not has_a_time:
        return "availability", False
    return action, True
