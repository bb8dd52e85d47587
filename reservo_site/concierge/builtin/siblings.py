"""Some capabilities are asked for in like words, and their values tell them apart better than the classifier does."""

from reservo_site.concierge.builtin.grouping import proposes
from reservo_site.concierge.builtin.pairing import is_whole
from reservo_site.concierge.builtin.phrase import PART_TAGS, TIME_TAGS, Phrase
from reservo_site.concierge.builtin.reading.guests import takes_a_guest_off
from reservo_site.concierge.dialogue.state import State


def sibling(label: str, phrase: Phrase, state: State) -> str:
    return (proposes(label) and _of_a_change(label, phrase, state)) or _of_a_question(label, phrase, state) or label


def _of_a_change(label: str, phrase: Phrase, state: State) -> str | None:
    is_about_an_extra = "extra" in next(iter(phrase.entities), phrase.at(0))
    is_an_edit = is_about_an_extra and (label != "book" or phrase.says("mine", "made"))
    is_an_edit = is_an_edit or (label == "cancel" and takes_a_guest_off(phrase))
    is_about_a_request = state.focus and not state.booking_ids  # One that was just quoted or proposed.
    names_nothing = not (phrase.entities or phrase.says("booking_word"))
    match label:
        case "cancel" if phrase.says("waitlist") or (state.action == "waits" and names_nothing):
            return "leave_wait"
        case "book" | "wait" if phrase.says("waitlist") and phrase.opens_with("uninvite"):
            return "leave_wait"
        case "cancel" if phrase.says("the_rest") and not (phrase.entities or state.focus):
            return "release"
        case "cancel" if phrase.opens_with("retract") and state.is_open and is_whole(phrase):
            return "details"  # "Scrap that, Studio on Friday 4-6."
        case "cancel" | "move" | "book" if is_an_edit:
            return "edit"
        case "move" if phrase.says("one_more") and is_whole(phrase) and not phrase.says("move"):
            return "book"
        case "book" if phrase.says("waitlist"):
            return "wait"
        case "book" if phrase.says("like") and not (is_about_a_request or phrase.tagged(*TIME_TAGS)):
            return "again"
        case "again" if is_about_a_request and not phrase.says("mine", "usual_stay", "last_stay"):
            return "details" if phrase.is_asked else "book"
    return None


def _of_a_question(label: str, phrase: Phrase, state: State) -> str | None:
    has_a_time, rooms, length = bool(phrase.tagged(*TIME_TAGS)), phrase.tagged("room"), phrase.tagged("length")
    is_open = not has_a_time or phrase.tagged("beyond") or phrase.says("onwards")
    only_looks = label == "availability" or (phrase.says("find") and not phrase.says("book"))
    asks_when = phrase.says("by_the_hour") or (phrase.says("cheapest") and phrase.tagged(*PART_TAGS, "day", "period"))
    asks_which = rooms[1:] or (label == "quote" and phrase.says("all_rooms"))
    match label:
        case "waits" if state.stage == "refused" and not phrase.is_asked:
            return "wait"
        case "plan" if rooms and length:
            return "quote"
        case "plan" if state.action == "quote" and phrase.tagged("plan") and phrase.says("if"):
            return "details"
        case "quote" | "search" | "cheaper" if phrase.tagged("money") and not rooms:
            return "rooms"
        case "quote" if phrase.says("find") and phrase.says("cheapest") and length and is_open:
            return "search"
        case "quote" | "cheaper" if asks_when and not (has_a_time or asks_which):
            return "rates"
        case "quote" if phrase.tagged("extra") and not (rooms or length or state.focus):
            return "extras"
        case "cheaper" | "why" if rooms[1:] or (rooms and length and not state.focus):
            return "quote"
        case "availability" | "book" if only_looks and length and is_open:
            return "search"
        case "search" if phrase.tagged("day") and not length and state.action != "search":
            return "availability"
        case "rooms" if phrase.tagged("day") and has_a_time:
            return "availability" if phrase.is_asked else "book"
    return None
