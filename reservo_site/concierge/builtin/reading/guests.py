"""A request's title, and whom it invites or takes off."""

from dataclasses import replace

from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.dialogue.slots import Slots

UNNAMED = "?"  # A guest of whom nothing could be read, which has the member asked for the address.


def with_meeting(slots: Slots, phrase: Phrase, *, is_an_edit: bool) -> Slots:
    """In an edit, "add" and "remove" are about guests. Elsewhere it takes "invite"."""
    titles, addresses = [token["title"] for token in phrase.tagged("title")], phrase.tagged("address")
    about_guests = phrase.says("invite") or (is_an_edit and (phrase.says("uninvite", "add") and not titles))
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


def _is_a_name(phrase: Phrase, index: int) -> bool:
    token, lead = phrase.at(index), phrase[max(0, index - 5) : index]
    if token not in phrase.own_words or token.cues or token.tags.keys() - {"word", "capital"}:
        return False
    is_the_object = lead.where(lambda other: "to" not in other).closes_with("invite", "uninvite", "add")
    return lead.says("invite", "uninvite", "add") and (
        "capital" in token or (is_the_object and not phrase.tagged("address"))
    )


def _has_an_address(phrase: Phrase, index: int, addresses: list[Token]) -> bool:
    """As in "Ana (ana@example.com)"."""
    beside = phrase[index + 1 : index + 4]
    is_given = bool(beside.tagged("address")) and "and" not in beside.at(0)
    return is_given or any(phrase.at(index).text in token["address"] for token in addresses)
