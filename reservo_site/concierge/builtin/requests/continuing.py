"""Whether a clause carries on the request in focus or makes a new one, and so what it really asks."""

from reservo_site.concierge.builtin.asks import FEE_TOPICS, Ask
from reservo_site.concierge.builtin.labelling import ROOM_REQUESTS
from reservo_site.concierge.builtin.phrase import Phrase, joined
from reservo_site.concierge.builtin.requests.context import Context
from reservo_site.concierge.builtin.requests.ellipsis import choice_in

TIMES = ("start", "range", "end", "all_day")
NEEDS = ("head_count", "equipment", "for_number")


def asks_in_context(context: Context) -> list[Ask]:
    """While a request is open, a remark that holds a detail is about that request, whatever it sounds like."""
    reading = context.reading
    if any(ask.label in (*ROOM_REQUESTS, "details") for ask in reading.asks):
        return reading.asks
    if context.state.is_open:
        remarks = reading.chatter + [ask.phrase for ask in reading.asks if not ask.phrase.is_asked]
        remarks += reading.kept if context.state.stage == "asked" else []
    else:  # "What if we made it four hours?" after a quote.
        remarks = reading.chatter + [ask.phrase for ask in reading.asks if ask.topic not in FEE_TOPICS]
        is_a_lookup = context.state.action in ("quote", "availability")
        remarks = [
            phrase
            for phrase in remarks
            if is_a_lookup and phrase.opens_with("what_if") and not phrase.says("longer_verb")
        ]
    telling = [phrase for phrase in remarks if phrase.tagged("room", "day", "length", "head_count", *TIMES)]
    if not telling:
        return reading.asks
    return [Ask("details", joined(telling)), *(ask for ask in reading.asks if ask.phrase not in telling)]


def meant_action(ask: Ask, context: Context) -> tuple[str, bool]:
    """The action, and whether it carries on the request in focus. No action means that nothing was asked."""
    state = context.state
    if context.earlier or not state.focus:
        return _on_its_own(ask, context), False
    if state.stage == "asked" and not state.missing and state.choices:  # It had been torn between two readings.
        index = choice_in(ask.phrase, len(state.choices))
        said = state.action if ask.label == "details" else ask.label
        return said if index is None else state.choices[index].action or "", True
    if state.stage == "proposed" and ask.label == "book" and not ask.phrase.entities and not ask.phrase.says("another"):
        return ("book", True) if state.action == "book" else ("", False)  # A yes in words that are not known as one.
    if state.is_open and state.action in ("book", "move", "cancel") and _adds_to_open_request(ask, context):
        return state.action, True
    if ask.label != "details":
        return _on_its_own(ask, context), ask.label == state.action and state.stage == "asked"
    return _after_an_answer(ask.phrase, context) or (_on_its_own(ask, context), False)


def _is_whole(phrase: Phrase) -> bool:
    return bool(phrase.tagged("room", *NEEDS) and phrase.tagged("range", "length") and phrase.tagged(*TIMES))


def _on_its_own(ask: Ask, context: Context) -> str:
    phrase = ask.phrase
    match ask.label:
        case "details":
            return _details_alone(phrase, only_asking=bool(context.reading.kept))
        case "move" if _is_whole(phrase) and not phrase.says("move", "mine"):
            return "book"
        case "book" if not phrase.says("book") and phrase.says("longer_verb") and context.bookings:
            return "move"
        case "book" if phrase.says("price") and not phrase.says("book", "do_book", "cheapest"):
            return "quote"
        case "rooms" if phrase.tagged("day") and phrase.tagged(*TIMES):
            return "availability" if phrase.is_asked and not phrase.says("want") else "book"
    return ask.label


def _details_alone(phrase: Phrase, *, only_asking: bool) -> str:
    """With no verb at all: "Studio sábado 15h30 a 17h", "Focus 3h?"."""
    if phrase.tagged("room") and phrase.tagged("length", "range", "plan") and not phrase.tagged("day"):
        return "quote" if phrase.is_asked or only_asking or not phrase.tagged(*TIMES) else "book"
    if phrase.tagged("room", *NEEDS) and phrase.tagged("day", *TIMES):
        only_asking |= not phrase.tagged(*TIMES, "length") or (phrase.is_asked and not _is_whole(phrase))
        return "availability" if only_asking else "book"
    if phrase.tagged("room", *NEEDS):
        return "rooms"
    if phrase.tagged("day") and phrase.tagged("range"):
        return "book"
    return "offtopic" if phrase.entities else ""


def _adds_to_open_request(ask: Ask, context: Context) -> bool:
    phrase, label, state = ask.phrase, ask.label, context.state
    is_another = state.stage == "proposed" and phrase.says("another") and not phrase.says("correction")
    if label == "details":
        return not (is_another and state.action == "book" and phrase.tagged("day", "room"))
    if label == "cancel" or is_another:
        return label == state.action == "cancel"
    if label in ("quote", "availability", "rooms"):
        asks_for_itself = phrase.says("price", "free") or (label == "rooms" and phrase.is_asked)
        return bool(phrase.entities) and not asks_for_itself
    if state.action == "cancel":
        return label == "book" and state.stage == "asked" and not phrase.says("book")
    if state.action == "move":
        return label == "move" or not (phrase.says("book") and phrase.tagged("room"))
    if label == "move":
        return not (context.bookings and phrase.says("my_booking"))
    is_new = state.stage == "proposed" and phrase.tagged("day") and _is_whole(phrase)
    return not is_new or phrase.says("correction")


def _after_an_answer(phrase: Phrase, context: Context) -> tuple[str, bool] | None:
    """Details alone: "¿y el viernes?", "and for four hours?", "the second one"."""
    state, action = context.state, context.state.action
    settles_a_time = phrase.tagged(*TIMES) and not phrase.is_asked
    if state.stage == "done":
        if context.bookings_in_focus() and phrase.says("correction") and not phrase.says("another"):
            return "move", False
        return ("book", True) if phrase.entities and phrase.says("also", "same") else None
    if action == "bookings" or (action == "statement" and phrase.tagged("room")):
        return None
    if action == "rooms" and not phrase.tagged(*NEEDS):
        if phrase.tagged("day", *TIMES):
            return "book" if settles_a_time else "availability", False
        return ("quote", False) if phrase.tagged("length") else ("rooms", True)
    takes_it = action == "availability" or (action == "quote" and phrase.tagged("day"))
    if takes_it and settles_a_time and state.stage == "answered" and not phrase.opens_with("also"):
        return "book", False
    if action == "quote" and phrase.tagged("day") and not phrase.tagged("room", "length", "plan", *TIMES):
        return "availability", False
    return action, True
