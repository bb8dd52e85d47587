"""Which of the member's bookings a phrase means."""

from collections import defaultdict
from collections.abc import Sequence

from reservo_site.bookings.models import Booking
from reservo_site.common import formats
from reservo_site.concierge.builtin.phrase import PART_TAGS, Phrase
from reservo_site.concierge.builtin.requests.ellipsis import choice_in
from reservo_site.concierge.builtin.requests.mentions import mentions_in, variants_of
from reservo_site.concierge.builtin.tokens import Token

SELECTING = ("room", "day", "start")
PART_HOURS = {"morning": range(13), "afternoon": range(12, 24), "evening": range(16, 24)}


def names_a_booking(phrase: Phrase) -> bool:
    return any("ordinal" not in token for token in phrase.tagged("room", "day", "period", "start", "range"))


def fits(booking: Booking, token: Token) -> bool:
    start, end = formats.local(booking.starts_at), formats.local(booking.ends_at)
    if "room" in token:
        return bool(booking.room.name == token["room"])
    if "day" in token:
        day = token["day"]
        return day.date.weekday() == start.weekday() if day.by_weekday else start.date() in (day.date, day.rival)
    if "period" in token:
        return bool(token["period"][0] <= start.date() <= token["period"][1])
    if "range" in token:
        return start.time() in token["range"][0].readings and end.time() in token["range"][1].readings
    return "start" in token and start.time() in token["start"].readings


def narrowed(bookings: Sequence[Booking], tokens: Sequence[Token], phrase: Phrase) -> list[Booking]:
    """Those that fit all the tokens. A weekday is the coming one, unless the words mean every one."""
    left = [booking for booking in bookings if all(fits(booking, token) for token in tokens)]
    by_weekday = any("day" in token and token["day"].by_weekday for token in tokens)
    if left and by_weekday and not (phrase.tagged("repeats", "period") or phrase.says("weekly", "series")):
        left = [booking for booking in left if booking.stay.day == left[0].stay.day]
    for part in PART_TAGS:
        if phrase.tagged(part):
            return [b for b in left if formats.local(b.starts_at).hour in PART_HOURS[part]] or left
    return left


def chosen(bookings: Sequence[Booking], phrase: Phrase) -> list[Booking]:
    """Narrowed by "the first", "the last" or "my next one"."""
    bare = phrase.where(lambda token: "ordinal" in token or token.tags.keys() <= {"word", "capital", "next", "last"})
    if any(token["ordinal"] > len(bookings) for token in bare.tagged("ordinal") if "day" not in token):
        return []
    index = choice_in(bare, len(bookings)) if len(bookings) > 1 else None
    return list(bookings) if index is None else [bookings[index]]


def weekly_series_in(bookings: Sequence[Booking]) -> list[list[Booking]]:
    """Two or more in one room, on one weekday, at one time."""
    groups = defaultdict(list)
    for booking in bookings:
        groups[booking.room_id, f"{formats.local(booking.starts_at):%w %H:%M}"].append(booking)
    return [group for group in groups.values() if len(group) > 1]


def selected(bookings: Sequence[Booking], phrase: Phrase) -> list[list[Booking]]:
    """For each booking or set of them that the phrase names, those that could be meant."""
    mentions = [
        mention for mention in mentions_in(phrase) if mention.slot in SELECTING and "all_day" not in mention.token
    ]
    # "The second" is a date only if there is a booking on it.
    mentions = [
        m
        for m in mentions
        if "ordinal" not in m.token or "digits" in m.token or any(fits(b, m.token) for b in bookings)
    ]
    periods = [mention.token for mention in mentions if "period" in mention.token]
    if periods and any("day" in mention.token for mention in mentions):  # "My Tuesdays in March."
        bookings = [booking for booking in bookings if fits(booking, periods[0])]
        mentions = [mention for mention in mentions if "period" not in mention.token]
    groups, shared = [], dict[str, Token]()
    for variant in variants_of(mentions):
        shared |= variant.slots
        groups.append(
            narrowed(bookings, [*shared.values()], phrase) or narrowed(bookings, [*variant.slots.values()], phrase)
        )
    return groups


def hinted_at(bookings: Sequence[Booking], remarks: Sequence[Phrase]) -> list[Booking]:
    """In "Friday's client has pulled out, please cancel", the remark says which."""
    groups = (group for remark in remarks if names_a_booking(remark) for group in selected(bookings, remark))
    return next(filter(None, groups), [])


def ruled_out(bookings: Sequence[Booking], phrase: Phrase, kept: Sequence[Phrase]) -> list[Booking]:
    """By "all but Friday's", or by "leave the Focus one"."""
    wanted = [mention.token for mention in mentions_in(phrase)]
    excepted = [token for token in phrase.tagged("room", "day", "start") if token not in wanted]
    spared = [booking for booking in bookings if any(fits(booking, token) for token in excepted)]
    return spared + [booking for keep in kept for booking in hinted_at(bookings, [keep])]
