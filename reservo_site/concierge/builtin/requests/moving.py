"""Requests to move, lengthen or shorten a booking."""

from dataclasses import replace

from reservo_site.bookings.models import Booking
from reservo_site.bookings.stays import DAY
from reservo_site.common import formats
from reservo_site.concierge.builtin.grammar.days import WEEK, Day
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.requests.context import Context
from reservo_site.concierge.builtin.requests.ellipsis import choice_in, with_numbers_read, without_the_choice
from reservo_site.concierge.builtin.requests.mentions import Mention, mentions_in, variants_of
from reservo_site.concierge.builtin.requests.old_and_new import Move, part_move
from reservo_site.concierge.builtin.requests.own_bookings import chosen, fits, hinted_at
from reservo_site.concierge.builtin.requests.relative import relative_change, with_change
from reservo_site.concierge.builtin.requests.when import Draft
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.state import State

TIMING = ("date", "start", "minutes")


def read_move(phrase: Phrase, context: Context, *, carries_on: bool) -> Draft:
    state = context.state if carries_on else State()
    base = state.focus[-1] if state.action == "move" else Details(action="move")
    if state.stage in ("asked", "refused") and (index := choice_in(phrase, len(state.choices))) is not None:
        base, phrase, state = state.choices[index], without_the_choice(phrase), replace(state, missing=[])
    phrase = with_numbers_read(phrase, action="move", state=state)
    move = _find_the_booking(phrase, base, state, context)

    shift, extra = relative_change(phrase, has_new_start=any(mention.slot == "start" for mention in move.target))
    if shift or extra:
        move.target = [mention for mention in move.target if mention.slot not in ("length", "weeks")]
    shift, extra = shift or base.shift_minutes or 0, extra or base.extra_minutes or 0
    if len(move.candidates) != 1:
        wanted = _with_target(base, move.target, phrase, context).details
        ids = [booking.pk for booking in move.candidates]
        wanted = wanted.but(booking_ids=ids, shift_minutes=shift or None, extra_minutes=extra or None)
        return Draft(wanted, unclear=["booking"] if ids else [])

    booking = move.candidates[0]
    start = formats.local(booking.starts_at)
    old = Details(date=start.date(), start=start.time(), minutes=booking.stay.minutes)
    base = base.but(shift_minutes=None, extra_minutes=None, booking_ids=[booking.pk])
    current = Details.model_validate(old.as_json() | base.as_json())
    draft = _with_target(current, [_beside(mention, booking) for mention in move.target], phrase, context)
    draft.details = with_change(draft.details, shift, extra)
    if draft.details.as_json(*TIMING) == old.as_json(*TIMING):
        draft.details = draft.details.but(**dict.fromkeys(TIMING))  # With no new room either, the tool asks.
    return draft


def _find_the_booking(phrase: Phrase, base: Details, state: State, context: Context) -> Move:
    was_asked_which = "booking" in state.missing
    settled = [booking for booking in context.bookings if [booking.pk] == base.booking_ids]
    if settled and not was_asked_which:
        return Move(settled, target=mentions_in(phrase))
    among = context.bookings_in_focus() if was_asked_which else context.bookings
    move = part_move(among, phrase)
    if was_asked_which and not move.source and move.target:
        first = move.target[0].token
        if picks := [booking for booking in among if fits(booking, first)]:
            move = Move(picks, [first], move.target[1:])
    if len(move.candidates) > 1 and not move.source:
        hinted = hinted_at(move.candidates, context.reading.chatter)
        move.candidates = hinted or context.bookings_in_focus() or move.candidates
    if phrase.tagged("ordinal", "next", "last") and not phrase.says("later", "earlier"):
        move.candidates = chosen(move.candidates, phrase)
    return move


def _beside(mention: Mention, booking: Booking) -> Mention:
    """For a booking that is moved, "next week" is its own weekday of that week."""
    first, last = mention.token.tags.get("period", (None, None))
    if first and first.weekday() == 0 and last - first == WEEK - DAY:
        return replace(
            mention, token=replace(mention.token, tags={"day": Day(first + booking.stay.day.weekday() * DAY)})
        )
    return mention


def _with_target(base: Details, mentions: list[Mention], phrase: Phrase, context: Context) -> Draft:
    slots = (variant := variants_of(mentions)[0]).slots
    changes_the_end = phrase.says("longer_verb", "shorter_verb", "ending") and not phrase.tagged("length")
    if changes_the_end and "towards" in slots.get("start", ()) and "day" not in slots:  # "Extend it to five."
        token = slots.pop("start")
        slots["end"] = replace(token, tags={"end": token["start"]})
    begins = min((mention.token.start for mention in mentions), default=0)
    draft = context.timekeeper.apply(variant, base, phrase.where(lambda t: t.start >= begins and "now" not in t))
    counts = [token for said in (phrase, *context.reading.chatter) for token in said.tagged("head_count")]
    if "room" in slots:
        draft.details = draft.details.but(room=slots["room"]["room"])
    elif counts:
        draft.details = draft.details.but(people=counts[0]["head_count"])
    return draft
