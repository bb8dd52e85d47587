"""Whether a clause carries on the request in focus or makes a new one, and so what it really asks."""

from reservo_site.concierge.builtin.asks import Ask
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.requests.context import Context
from reservo_site.concierge.builtin.requests.ellipsis import choice_in

TIMES = ("start", "range", "end", "all_day")


def meant_action(ask: Ask, context: Context) -> tuple[str, bool]:
    """The action, and whether it carries on the request in focus. No action means that nothing was asked."""
    phrase, label, state = ask.phrase, ask.label, context.state
    if context.earlier or not state.focus:
        return _on_its_own(ask, context), False
    if state.stage == "asked" and not state.missing and state.choices:  # It was torn between two readings.
        index = choice_in(phrase, len(state.choices))
        return (
            state.choices[index].action or "" if index is not None else label if label != "details" else state.action
        ), True
    if state.is_open and state.action in ("book", "move", "cancel") and _adds_to_open_request(ask, context):
        return state.action, True
    if label != "details":
        return _on_its_own(ask, context), label == state.action and state.stage == "asked"
    return _after_an_answer(phrase, context) or (_on_its_own(ask, context), False)


def _on_its_own(ask: Ask, context: Context) -> str:
    phrase, label = ask.phrase, ask.label
    has_room = phrase.tagged("room", "head_count", "equipment", "for_number")
    is_complete = has_room and phrase.tagged("range", "length") and phrase.tagged(*TIMES)
    if label == "move" and is_complete and not phrase.says("move", "mine"):
        return "book"
    if label == "book" and not phrase.says("book") and phrase.says("longer_verb", "later_verb") and context.bookings:
        return "move"
    if label == "book" and phrase.says("price") and not phrase.says("book") and not phrase.says("cheapest"):
        return "quote"
    if label == "rooms" and phrase.tagged("day") and phrase.tagged(*TIMES):
        return "availability" if phrase.is_asked and not phrase.says("want") else "book"
    if label != "details":
        return label
    if phrase.tagged("room") and phrase.tagged("length", "range", "plan") and not phrase.tagged("day"):
        return "quote" if phrase.is_asked or context.reading.kept or not phrase.tagged(*TIMES) else "book"
    if has_room and phrase.tagged("day", *TIMES):
        asks_only = not phrase.tagged(*TIMES, "length") or context.reading.kept or (phrase.is_asked and not is_complete)
        return "availability" if asks_only else "book"
    if has_room:
        return "rooms"
    return "book" if phrase.tagged("day") and phrase.tagged("range") else "offtopic" if phrase.entities else ""


def _adds_to_open_request(ask: Ask, context: Context) -> bool:
    phrase, label, state = ask.phrase, ask.label, context.state
    is_another = phrase.says("another") and not phrase.says("correction") and state.stage == "proposed"
    if label == "details":
        return not (is_another and state.action == "book" and phrase.tagged("day", "room"))
    if label == state.action == "cancel":
        return True
    if label == "cancel" or is_another:
        return False
    if label in ("quote", "availability", "rooms"):
        asks_for_itself = phrase.says("price", "free") or (label == "rooms" and phrase.is_asked)
        return not asks_for_itself and bool(phrase.entities)
    if state.action == "cancel":
        return label == "book" and state.stage == "asked" and not phrase.says("book")
    if state.action == "move":
        return label == "move" or not phrase.says("book") or not phrase.tagged("room")
    if label == "move":
        return not (context.bookings and phrase.says("my_booking"))
    is_complete = phrase.tagged("room") and phrase.tagged("day") and phrase.tagged(*TIMES)
    return state.stage != "proposed" or not is_complete or phrase.says("correction")


def _after_an_answer(phrase: Phrase, context: Context) -> tuple[str, bool] | None:
    """Details alone: "¿y el viernes?", "and for four hours?", "the second one"."""
    state, action = context.state, context.state.action
    has_time = phrase.tagged(*TIMES)
    if action == "statement":
        return ("statement", True) if not phrase.tagged("room") else None
    if state.stage == "done":
        changes_it = context.bookings_in_focus() and phrase.says("correction") and not phrase.says("another")
        return (
            ("move", False)
            if changes_it
            else ("book", True)
            if phrase.entities and phrase.says("also", "same")
            else None
        )
    if action == "bookings":
        return None
    if action == "rooms" and not phrase.tagged("head_count", "equipment", "for_number"):
        if phrase.tagged("day") or has_time:
            return ("book" if has_time and not phrase.is_asked else "availability"), False
        return ("quote", False) if phrase.tagged("length") else ("rooms", True)
    if action in ("quote", "availability") and has_time and not phrase.is_asked and not phrase.opens_with("also"):
        if state.stage == "answered" and (action == "availability" or phrase.tagged("day")):
            return "book", False
    if action == "quote" and phrase.tagged("day") and not phrase.tagged("room", "length", "plan", *TIMES):
        return "availability", False
    return action, True
