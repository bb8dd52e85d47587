"""Parts a request to move into the words that pick the booking and those that say what changes.

The words alone often cannot tell: "mueve la de mañana a las 4" may pick by four o'clock or move to it.
The member's real bookings decide.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from reservo_site.bookings.models import Booking
from reservo_site.concierge.builtin.grammar.days import Day
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.requests.mentions import SLOT_OF, Mention, mentions_in
from reservo_site.concierge.builtin.requests.own_bookings import SELECTING, fits, narrowed
from reservo_site.concierge.builtin.tokens import Token


@dataclass
class Move:
    candidates: list[Booking]
    source: list[Token] = field(default_factory=list)
    target: list[Mention] = field(default_factory=list)


def part_move(bookings: Sequence[Booking], phrase: Phrase) -> Move:
    move, mentions = Move(list(bookings)), _with_spans_opened(mentions_in(phrase), bookings, phrase)
    for index, mention in enumerate(mentions):
        if _picks_the_booking(mention, mentions[index + 1 :], move, phrase):
            move.source.append(mention.token)
            move.candidates = [booking for booking in move.candidates if fits(booking, mention.token)]
        else:
            move.target.append(mention)
    target_begins = next((m.token.start for m in move.target if m.slot in SELECTING), len(phrase.message))
    move.candidates = narrowed(move.candidates, move.source, phrase.where(lambda token: token.start < target_begins))
    return move


def _is_marked_new(mention: Mention) -> bool:
    """By "to", "for" or "al". The Spanish "a las" is both "at" and "to", so it marks nothing."""
    if mention.slot == "start":
        return "towards" in mention.token and "at" not in mention.token
    return mention.bare_lead.closes_with("target") or mention.opens_with("target")


def _is_marked_old(mention: Mention) -> bool:
    return mention.bare_lead.closes_with("source") or mention.lead[-3:].says("mine") or mention.opens_with("source")


def _picks_the_booking(mention: Mention, later: list[Mention], move: Move, phrase: Phrase) -> bool:
    token = mention.token
    is_given = any(mention.slot == SLOT_OF[kind] for earlier in move.source for kind in earlier.tags if kind in SLOT_OF)
    if mention.slot not in SELECTING or is_given or token.any("unread_day", "unread_time", "all_day"):
        return False
    fitting = any(fits(booking, token) for booking in move.candidates)
    said_again = any(other.slot == mention.slot for other in later)
    in_time = not any(other.slot in SELECTING for other in move.target)  # The new values have not begun.
    changes_more = bool(later or move.target) or phrase.says("longer", "shorter", "later", "earlier")

    if _is_marked_new(mention):  # But "my booking for tomorrow, to four o'clock" picks by tomorrow.
        belongs = said_again or (mention.lead[-3:].says("booking_word") and not mention.bare_lead[-1:].tagged("to"))
        return fitting and changes_more and in_time and belongs
    if mention.slot == "start":
        if "range" in token or "at" in token or not _is_marked_old(mention):
            return fitting and changes_more and (said_again or in_time)
        return fitting or changes_more
    if _is_marked_old(mention) or said_again:
        return True
    if fitting:
        return in_time and (changes_more or not mention.lead.says("correction"))
    return in_time and any(map(_is_marked_new, later))


def _with_spans_opened(mentions: list[Mention], bookings: Sequence[Booking], phrase: Phrase) -> list[Mention]:
    """In a move, "from 10 to 4" and "del 4 al 5 de marzo" often give the old and the new, not a span."""
    opened = []
    for index, mention in enumerate(mentions):
        token, ends = mention.token, []
        is_the_only = sum(other.slot == mention.slot for other in mentions) == 1
        if is_the_only and "period" in token and any(character.isdigit() for character in token.text):
            ends = [{"day": Day(day)} for day in token["period"]]
        elif is_the_only and "range" in token and not phrase.says("longer_verb", "shorter_verb", "total"):
            is_new = mention.bare_lead.closes_with("target") or any(map(_is_marked_new, mentions[:index]))
            if not is_new and not (mentions[index + 1 :] and any(fits(booking, token) for booking in bookings)):
                ends = [{"start": clock} for clock in token["range"]]
        halves = [replace(mention, token=replace(token, text="-", tags=tags)) for tags in ends]
        opened += halves if halves and any(fits(booking, halves[0].token) for booking in bookings) else [mention]
    return opened
