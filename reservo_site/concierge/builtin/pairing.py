"""Whether two requests side by side are really one: "Book Focus at 3, make it two hours"."""

from reservo_site.concierge.builtin.phrase import TIME_TAGS, Phrase


def is_whole(phrase: Phrase) -> bool:
    return bool(phrase.tagged("room", "head_count", "for_number") and phrase.tagged(*TIME_TAGS))


def one_request(before: str, after: str, first: Phrase, second: Phrase, *, is_tied: bool) -> str | None:
    """The label of the two together, or None if each stands alone. `is_tied` by a correction or a fallback."""
    both_whole = is_whole(first) and is_whole(second)
    if before == after:
        return before if is_tied or not _stand_apart(before, first, second) else None
    match before, after:
        case "book" | "again", "edit":  # "... and invite Ana."
            return None if second.tagged("day", "start") and second.says("mine", "source") else before
        case ("book" | "availability", "wait") | ("wait", "book"):
            return None if both_whole else "wait"
        case ("release", "move" | "cancel") | ("move" | "cancel", "release"):
            is_about_later = (first + second).tagged("day", *TIME_TAGS)
            return (
                None
                if is_about_later
                else "cancel"
                if "cancel" in (before, after) and not second.entities and first.entities
                else "release"
            )
        case ("again", "book" | "move") | ("book", "again"):
            is_an_aside = (
                before == "book" and first.tagged("room") and second.tagged(*TIME_TAGS) and not second.tagged("day")
            )
            return "book" if is_an_aside else None if is_whole(first) or is_whole(second) else "again"
        case ("search", "availability" | "rooms") | ("availability" | "rooms", "search"):
            return None if first.entities and second.tagged("day", "room") else "search"
        case ("book", "move") | ("move", "book"):
            stands = second.says(after) and (second.says("mine") if after == "move" else second.tagged("room"))
            return None if stands and first.entities else before
        case ("book", "rooms") | ("rooms", "book"):
            needs = first if before == "rooms" else second
            return "book" if not needs.is_asked and needs.tagged("head_count", "equipment", "for_number") else None
        case "book", "quote" | "availability" | "search":  # "I need a room on Friday, how much is Studio?"
            says_it_all = is_whole(first) and first.tagged("day") and not first.is_asked
            is_an_order = first.says("book") or (says_it_all and second.entities)
            return None if is_an_order and not first.opens_with("if") else after
    return None


def _stand_apart(label: str, first: Phrase, second: Phrase) -> bool:
    match label:
        case "book" | "wait":
            return is_whole(first) and is_whole(second) and not second.says("each_one")
        case "move":
            is_another = second.says("also") and second.says("move") and second.says("mine", "source")
            return bool(first.entities and second.entities[1:]) and is_another
        case "cancel":
            return bool(first.entities and second.entities) and second.says("cancel")
        case "edit":
            return bool(first.tagged("day") and second.tagged("day"))
        case "quote":
            shares_a_length = second.tagged("length", "range") and not first.tagged("length", "range")
            return bool(first.tagged("room") and second.tagged("room")) and not shares_a_length
    return False
