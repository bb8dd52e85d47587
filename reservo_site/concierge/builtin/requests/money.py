"""Questions about money that the member has been, or would be, charged."""

import re

from reservo_site.bookings.ledger import previous_month
from reservo_site.concierge.builtin.phrase import Phrase, joined
from reservo_site.concierge.builtin.requests.context import Context
from reservo_site.concierge.builtin.requests.own_bookings import chosen, hinted_at, names_a_booking, selected
from reservo_site.concierge.builtin.requests.rooms import read_room_request
from reservo_site.concierge.details import Details

HALF_A_YEAR_DAYS = 180
TYPED_AMOUNT = re.compile(r"(\d{1,9})(?:[.,](\d\d?))?(?!\d)")


def fee_subject(phrase: Phrase, context: Context) -> Details | None:
    """The quote or booking that a question about missing or cancelling "it" is about, if that can be told."""
    focus, in_focus = context.shared_focus(), context.bookings_in_focus()
    if names_a_booking(phrase):
        bookings = selected(context.bookings, phrase)[0]
    elif focus.room and focus.action in ("quote", "book") and not in_focus:
        return Details.model_validate(focus.as_json("room", "tier", "date", "start", "minutes") | {"action": "quote"})
    else:
        is_personal = joined([phrase, *context.reading.chatter]).says("mine") or phrase.says("price")
        hinted = hinted_at(context.bookings, context.reading.chatter)
        bookings = hinted or in_focus or (context.bookings if is_personal else [])
    if len(bookings := chosen(bookings, phrase) if phrase.tagged("ordinal", "next") else bookings) == 1:
        return Details(action="booking", booking_ids=[bookings[0].pk])
    if phrase.tagged("room") and phrase.tagged("length", "range"):
        return read_room_request("quote", phrase, context, carries_on=False)[0].details
    return None


def read_statement(phrase: Phrase, context: Context) -> Details:
    today = context.timekeeper.today
    month = previous_month(today) if phrase.says("last_month") else None
    for token in phrase.tagged("period"):
        first = token["period"][0]
        # A month's name is read as the next such month, but charges lie behind.
        month = month or (
            first.replace(year=first.year - 1, day=1) if (first - today).days > HALF_A_YEAR_DAYS else first
        )
    # The grammar may have taken "37.50" for a time, so the amount is read again as it was typed.
    figures = phrase.tagged("money") or phrase.tagged("number", "decimal", "for_number", "unread_time", "sure", "start")
    for token in (token for token in figures if not token.any("weak_number", "at")):
        if found := TYPED_AMOUNT.search(phrase.typed_for(token)):
            cents = int(found[1]) * 100 + int((found[2] or "0").ljust(2, "0"))
            return Details(action="statement", month=month, amount_cents=cents)
        if "number" in token or "money" in token:
            return Details(
                action="statement", month=month, amount_cents=token.tags.get("money") or token["number"] * 100
            )
    return Details(action="statement", month=month)
