"""A request's title, whom it invites or takes off, and the extras that it orders or drops."""

from dataclasses import replace

from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.reading.mentions import Mention
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.dialogue.slots import Slots

ABOUT_GUESTS = ("invite", "uninvite", "add")
UNNAMED = "?"  # A guest of whom nothing could be read, which has the member asked for the address.


def with_meeting(slots: Slots, phrase: Phrase, *, is_an_edit: bool) -> Slots:
    """In an edit, "add" and "remove" are about guests. Elsewhere it takes "invite"."""
    titles, addresses = [token["title"] for token in phrase.tagged("title")], phrase.tagged("address")
    about_guests = phrase.says("invite") or (
        is_an_edit and phrase.says("uninvite", "add") and not (titles or phrase.tagged("extra"))
    )
    people: dict[bool, list[str]] = {True: [], False: []}
    is_taken_off = is_an_edit and phrase.says("uninvite") and not phrase.says("add")
    for index, token in enumerate(phrase):
        if token.cues & {"uninvite", "add"} or (token.cues & {"invite"} and not is_taken_off):
            is_taken_off = "uninvite" in token.cues
        if "address" in token:
            people[is_taken_off].append(token["address"])
        elif about_guests and _is_a_name(phrase, index) and not _has_an_address(phrase, index, addresses):
            name = phrase.typed_for(token)
            follows_a_name = _is_a_name(phrase, index - 1) and people[is_taken_off]
            people[is_taken_off].append(f"{people[is_taken_off].pop()} {name}" if follows_a_name else name)
    if about_guests and not (people[True] or people[False]):
        people[is_taken_off].append(UNNAMED)
    return replace(slots, title=titles[-1] if titles else None, guests=(*people[False],), uninvite=(*people[True],))


def takes_a_guest_off(phrase: Phrase) -> bool:
    """As in "remove Ana from my booking"."""
    names = [index for index in range(len(phrase)) if _is_a_name(phrase, index) and "capital" in phrase.at(index)]
    is_followed = names and (
        phrase[names[-1] + 1 :][:2].tagged("from", "of", "of_day") or phrase[names[-1] + 1 :][:1].says("shorter")
    )
    return bool(phrase.tagged("address") or is_followed) and phrase.says("uninvite")


def order_in(mentions: list[Mention]) -> tuple[tuple[str, int | None], ...]:
    """Quantities by slug: None if unsaid, and 0 to take one off."""
    order: list[tuple[str, int | None]] = []
    extras, is_dropped = [mention for mention in mentions if mention.slot == "extra"], False
    for index, mention in enumerate(extras):
        lead, said = mention.lead[-6:], (one.token.tags.get("quantity") for one in extras[index:])
        verbs = lead.where(lambda token: bool(token.cues & {"uninvite", "cancel", "add"}))
        is_dropped = verbs.closes_with("uninvite", "cancel") or (
            is_dropped and not lead.own_words and bool(lead.tagged("and", "pause"))
        )
        is_swapped = lead.says("swap") and "quantity" not in mention.token and bool(extras[index + 1 :])
        quantity = next(said) or (
            None if extras[index + 1 :] and extras[index + 1].lead.own_words else next(filter(None, said), None)
        )
        if (
            is_dropped
            or is_swapped
            or (not verbs and not extras[1:] and "quantity" not in mention.token and mention.rest[:2].says("uninvite"))
            or mention.role != "wanted"
            or (lead[-3:].says("negation") and not lead.tagged("pause"))
        ):
            order.append((mention.token["extra"], 0))
        elif not _is_a_purpose(mention):
            order.append((mention.token["extra"], quantity))
    return tuple(order)


def _is_a_purpose(mention: Mention) -> bool:
    """As in "for a lunch meeting"."""
    links = mention.lead[-4:].tagged("for", "and", "plus")
    return bool(links) and "for" in links[-1] and "quantity" not in mention.token and not mention.lead[-3:].says("add")


def _is_a_name(phrase: Phrase, index: int) -> bool:
    token, lead = phrase.at(index), phrase[max(0, index - 5) : index]
    if token not in phrase.own_words or token.cues or token.tags.keys() - {"word", "capital"}:
        return False
    is_the_object = lead.where(lambda other: "to" not in other).closes_with(*ABOUT_GUESTS)
    return lead.says(*ABOUT_GUESTS) and ("capital" in token or (is_the_object and not phrase.tagged("address")))


def _has_an_address(phrase: Phrase, index: int, addresses: list[Token]) -> bool:
    """As in "Ana (ana@example.com)"."""
    beside = phrase[index + 1 : index + 4]
    is_given = bool(beside.tagged("address")) and "and" not in beside.at(0)
    return is_given or any(phrase.at(index).text in token["address"] for token in addresses)
