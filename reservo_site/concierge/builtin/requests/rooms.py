"""Requests about rooms: to quote, list, check or book them."""

from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.requests.carrying import add_from_chatter, amended, carried, left_unsaid
from reservo_site.concierge.builtin.requests.context import Context
from reservo_site.concierge.builtin.requests.ellipsis import choice_in, with_numbers_read, without_the_choice
from reservo_site.concierge.builtin.requests.mentions import Variant, mentions_in, variants_of
from reservo_site.concierge.builtin.requests.relative import relative_change, with_change
from reservo_site.concierge.builtin.requests.series import read_series
from reservo_site.concierge.builtin.requests.when import Draft
from reservo_site.concierge.builtin.vocabulary import vocabulary
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.state import State

MOST_DRAFTS = 12


def read_room_request(action: str, phrase: Phrase, context: Context, *, carries_on: bool) -> list[Draft]:
    """One draft for each room, day or time asked about. `carries_on` means that it adds to the request in focus."""
    bases = (amended if carries_on else left_unsaid)(action, phrase, context)
    if picked := _picked(phrase, context):
        bases, phrase = [picked if carries_on else carried(picked)], without_the_choice(phrase)
    phrase = with_numbers_read(phrase, action=action, state=context.state if carries_on else State())
    if carries_on and len(context.focus) > 1 and phrase.says("only") and (picked or phrase.tagged("room", "day")):
        bases = [base.but(replaces_all=action == "book") for base in bases]
    mentions = mentions_in(phrase)
    shift, extra = (
        relative_change(phrase, has_new_start=bool(phrase.tagged("start", "range"))) if carries_on else (0, 0)
    )
    if shift or extra:
        mentions = [mention for mention in mentions if mention.slot not in ("length", "weeks")]
    series = read_series(phrase, mentions, bases[0], context.timekeeper.today) if action == "book" else None
    variants = variants_of(series.mentions if series else mentions)
    add_from_chatter(variants[0], bases[0], action, context)

    drafts: list[Draft] = []
    for base in bases:
        for variant in variants:  # Each takes what it leaves out from the one before.
            draft = context.timekeeper.apply(variant, base.but(action=action), phrase)
            details = with_change(_with_room(draft.details, variant, phrase, context), shift, extra)
            base = draft.details = series.apply(details) if series else details
            drafts.append(draft)
    for draft in drafts:
        draft.details = _with_defaults(draft.details, phrase, context)
    return list({draft.details.model_dump_json(): draft for draft in drafts}.values())[:MOST_DRAFTS]


def _picked(phrase: Phrase, context: Context) -> Details | None:
    state = context.state
    options = state.focus if state.stage != "asked" and len(state.focus) > 1 else state.choices
    # Alternatives and readings are shown with numbers; after other answers "2" is not a choice.
    has_numbers = state.stage == "refused" or (state.stage == "asked" and "room" not in state.missing)
    is_a_choice = has_numbers or (len(options) > 1 and (phrase.tagged("ordinal") or phrase.says("latest")))
    index = choice_in(phrase, len(options)) if is_a_choice and not context.earlier else None
    return None if index is None else options[index]


def _with_room(details: Details, variant: Variant, phrase: Phrase, context: Context) -> Details:
    slots, seats = variant.slots, dict(zip(context.catalog.room_names, context.catalog.seats, strict=True))
    if "plan" in slots:
        details = details.but(tier=slots["plan"]["plan"])
    if "head_count" in slots:
        details = details.but(people=slots["head_count"]["head_count"])
    details = details.but(equipment=list(dict.fromkeys([*details.equipment, *variant.equipment])))
    if "room" in slots:
        return details.but(room=slots["room"]["room"])
    if details.room in seats and (variant.equipment or (details.people or 0) > seats[details.room]):
        # The room came from earlier talk, and the need that is new here picks one afresh.
        return details.but(room=None, people=details.people or seats[details.room])
    if phrase.says("largest") and seats:
        return details.but(room=max(seats, key=seats.__getitem__))
    if details.people or details.equipment or details.action == "rooms":
        return details
    return details.but(room=_unknown_room(phrase) or details.room)


def _unknown_room(phrase: Phrase) -> str:
    """A word that stands where a room's name would: "la sala Terraza", "the Garden room", "book Atlantis"."""
    words = vocabulary(phrase.language)
    for index, token in enumerate(phrase):
        if token.tags.keys() not in ({"word"}, {"word", "capital"}) or token.text in words.own_words:
            continue
        before, after, lead = phrase.at(index - 1), phrase.at(index + 1), phrase[:index]
        is_capitalised = "capital" in token and index > 0 and "stop" not in before and not phrase.message.isupper()
        is_strange = token.text not in words.booking_words and len(token.text) > 3
        has_article = before.any("the", "the_hour")
        is_the_object = (lead[:-1] if has_article else lead).closes_with("book")
        beside_room_word = "room_word" in (before if words.data["noun_first"] else after)
        if (
            (beside_room_word and (is_capitalised or is_strange))
            or (is_capitalised and ("room_word" in before or (is_strange and (has_article or "in" in before))))
            or (is_the_object and is_strange and (has_article or is_capitalised))
        ):
            return phrase.typed_for(token)[:60]
    return ""


def _with_defaults(details: Details, phrase: Phrase, context: Context) -> Details:
    has_no_room = not (details.room or details.people or details.equipment)
    if details.action == "book" and not details.room and phrase.tagged("room"):
        details = details.but(people=None, equipment=[])  # The need might pick the room that was ruled out, so it asks.
    elif details.action == "book" and has_no_room and phrase.says("any_room"):
        details = details.but(people=1)
    if details.action in ("book", "availability") and not details.weekly:
        details = context.timekeeper.with_default_day(details)
    return details
