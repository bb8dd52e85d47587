"""Requests to cancel."""

from reservo_site.bookings.models import Booking
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.requests.context import Context
from reservo_site.concierge.builtin.requests.ellipsis import choice_in, with_numbers_read
from reservo_site.concierge.builtin.requests.own_bookings import (
    chosen,
    hinted_at,
    names_a_booking,
    ruled_out,
    selected,
    weekly_series_in,
)
from reservo_site.concierge.builtin.requests.when import Draft
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.state import State

NO_BOOKING = 0  # An id that the tool answers with "no such booking".
MOST_AT_ONCE = 60


def read_cancellation(phrase: Phrase, context: Context, *, carries_on: bool) -> Draft:
    state = context.state if carries_on else State()
    means_all = bool(phrase.says("several") or phrase.tagged("repeats")) and not phrase.says("one_of")
    if state.stage == "asked" and not means_all and (index := choice_in(phrase, len(state.choices))) is not None:
        return Draft(state.choices[index])
    phrase = with_numbers_read(phrase, action="cancel", state=state)
    changes_one = state.stage == "proposed" and not phrase.says("another")
    details = Details(action="cancel", replaces_all=changes_one)

    bookings = _among(phrase, context, state, means_all)
    spared = ruled_out(bookings, phrase, context.reading.kept)
    means_all |= context.state.stage == "done" and bookings == context.bookings_in_focus()  # The series just made.
    ids: list[int] = []
    for group in selected(bookings, phrase):
        group = [booking for booking in group if booking not in spared]
        if phrase.says("series"):
            series = weekly_series_in(group)
            group, means_all = [booking for one in series for booking in one], len(series) == 1
        if not means_all or phrase.tagged("ordinal"):
            group = chosen(group, phrase)
        if len(group) > 1 and not means_all:
            return Draft(details.but(booking_ids=[booking.pk for booking in group]), unclear=["booking"])
        ids += [booking.pk for booking in group] or [NO_BOOKING]
    return Draft(details.but(booking_ids=list(dict.fromkeys(ids))[:MOST_AT_ONCE]))


def _among(phrase: Phrase, context: Context, state: State, means_all: bool) -> list[Booking]:
    """The bookings to choose from: those just spoken of, if the phrase names none by itself."""
    in_focus = context.bookings_in_focus()
    if in_focus and (state.stage == "asked" or (state.stage == "proposed" and phrase.says("only"))):
        return in_focus
    if names_a_booking(phrase):
        return context.bookings
    if means_all:
        return (
            in_focus if len(in_focus) > 1 else hinted_at(context.bookings, context.reading.chatter) or context.bookings
        )
    return hinted_at(context.bookings, context.reading.chatter) or in_focus or context.bookings
