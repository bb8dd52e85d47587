"""Where the member leaves the start open: the days and hours that will do, and whether the choice is ours."""

from dataclasses import replace

from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.reading.mentions import Variant
from reservo_site.concierge.builtin.tokens import NOTHING
from reservo_site.concierge.builtin.vocabulary import vocabulary
from reservo_site.concierge.dialogue.slots import Slots


def as_windows(slots: list[Slots], variants: list[Variant], phrase: Phrase, *, is_a_question: bool) -> list[Slots]:
    whenever = not is_a_question and leaves_it_to_us(phrase)
    slots = [
        _opened(said, variant, phrase, is_open=is_a_question or whenever, whenever=whenever)
        for said, variant in zip(slots, variants, strict=False)
    ]
    first, *others = slots
    days = [said.day.date for said in slots if said.day and not said.start and said.room in (None, first.room)]
    if others and len(days) == len(slots) and (is_a_question or all(said.joint == "or" for said in others)):
        merged = {name: value for said in reversed(slots) for name, value in vars(said).items() if value}
        return [replace(Slots(**merged), other_days=tuple(days[1:]))]  # "Thursday or Friday" is one window.
    return slots


def leaves_it_to_us(phrase: Phrase) -> bool:
    words = phrase.where(lambda token: not (token.kind or "digits" in token or "preference" in token.cues))
    the_first = any(token.tags.get("ordinal") == 1 for token in words)
    return phrase.says("whenever") or the_first or (phrase.says("cheapest") and not phrase.tagged("room_word", "room"))


def _opened(said: Slots, variant: Variant, phrase: Phrase, *, is_open: bool, whenever: bool) -> Slots:
    timed = variant.tokens.get("start", NOTHING)
    is_a_bound = "beyond" in timed or (
        is_open and "from" in timed and (whenever or not phrase.is_asked or not said.minutes or phrase.says("onwards"))
    )
    if is_a_bound and not said.end:
        said = replace(said, after=said.start, start=None)
    elif is_open and said.end and not said.start:
        said = replace(said, before=said.end, end=None)
    if said.start or said.end or said.from_opening or said.now:
        return said
    hours = vocabulary(phrase.language).data["parts"].get(said.part)
    return replace(said, hours=hours and tuple(hours), whenever=whenever)
