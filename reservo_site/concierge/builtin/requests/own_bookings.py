"""Which of the member's bookings a phrase means."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from reservo_site.bookings.models import Booking
from reservo_site.common import formats
from reservo_site.concierge.builtin.phrase import PART_TAGS, Phrase
from reservo_site.concierge.builtin.requests.ellipsis import choice_in
from reservo_site.concierge.builtin.requests.mentions import Mention, mentions_in, variants_of
from reservo_site.concierge.builtin.tokens import Token

SELECTING = ("room", "day", "start")
PART_HOURS = {"morning": range(13), "afternoon": range(12, 24), "evening": range(16, 24)}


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
    """Those that fit all the tokens. A weekday is the coming one, unless the words mean all of them."""
    left = [booking for booking in bookings if all(fits(booking, token) for token in tokens)]
    by_weekday = [token for token in tokens if "day" in token and token["day"].by_weekday]
    every_week = any("repeats" in token for token in by_weekday) or phrase.says("weekly")
    if left and by_weekday and not (every_week and phrase.says("several")) and "repeats" not in by_weekday[0]:
        left = [booking for booking in left if booking.stay.day == left[0].stay.day]
    for part in PART_TAGS:
        if phrase.tagged(part):
            return [b for b in left if formats.local(b.starts_at).hour in PART_HOURS[part]] or left
    return left


def chosen(bookings: Sequence[Booking], phrase: Phrase) -> list[Booking]:
    """Narrowed by "the first", "the last" or "my next one"."""
    bare = replace(
        phrase, tokens=tuple(t for t in phrase if not t.any("room", "day", "period", "number") or "ordinal" in t)
    )
    index = choice_in(bare, len(bookings)) if len(bookings) > 1 else None
    return list(bookings) if index is None else [bookings[index]]


def selected(bookings: Sequence[Booking], phrase: Phrase) -> list[list[Booking]]:
    """For each booking or set of them that the phrase names, those that could be meant."""
    mentions = [m for m in mentions_in(phrase) if m.slot in SELECTING and not m.token.any("unread_day", "all_day")]
    mentions = [m for m in mentions if "ordinal" not in m.token or any(fits(b, m.token) for b in bookings)]
    periods = [mention.token for mention in mentions if "period" in mention.token]
    if periods and any("day" in mention.token for mention in mentions):  # "My Tuesdays in March."
        bookings = [booking for booking in bookings if fits(booking, periods[0])]
        mentions = [mention for mention in mentions if "period" not in mention.token]
    groups, shared = [], dict[str, Token]()
    for variant in variants_of(mentions):
        own = [*variant.slots.values()]
        shared = {**shared, **variant.slots}
        groups.append(narrowed(bookings, [*shared.values()], phrase) or narrowed(bookings, own, phrase))
    return groups


def ruled_out(bookings: Sequence[Booking], phrase: Phrase, kept: Sequence[Phrase]) -> list[Booking]:
    """ "All but Friday's", and "leave the Focus one"."""
    wanted = {mention.token.start for mention in mentions_in(phrase)}
    excepted = [token for token in phrase.tagged("room", "day", "start") if token.start not in wanted]
    spared = [booking for booking in bookings if any(fits(booking, token) for token in excepted)]
    return spared + [b for keep in kept if keep.entities for group in selected(bookings, keep) for b in group]


@dataclass
class Move:
    """A request to move, parted into the words that pick the booking and those that say what changes."""

    candidates: list[Booking]
    source: list[Token] = field(default_factory=list)
    target: list[Mention] = field(default_factory=list)


def part_move(bookings: Sequence[Booking], phrase: Phrase) -> Move:
    move, mentions = Move(list(bookings)), _with_spans_opened(mentions_in(phrase), bookings, phrase)
    for index, mention in enumerate(mentions):
        later = mentions[index + 1 :]
        if mention.slot in SELECTING and _picks_the_booking(mention, later, move, phrase):
            move.source.append(mention.token)
            move.candidates = [booking for booking in move.candidates if fits(booking, mention.token)]
        else:
            move.target.append(mention)
    ends = next((m.token.start for m in move.target if m.slot in SELECTING), len(phrase.message))
    before_target = replace(phrase, tokens=tuple(token for token in phrase if token.start < ends))
    move.candidates = narrowed(move.candidates, move.source, before_target)
    return move


def _picks_the_booking(mention: Mention, later: list[Mention], move: Move, phrase: Phrase) -> bool:
    token, lead = mention.token, mention.bare_lead
    first_word = Phrase((Token(token.text.split()[0], 0, 0),), phrase.language, phrase.message)
    is_at = (mention.slot == "start" and token.tags.get("lead") in ("a", "at")) or "range" in token
    marked_target = (lead.closes_with("target") or first_word.says("target")) and not is_at
    marked_source = (
        lead.closes_with("source") or lead[-3:].says("mine") or first_word.says("source")
    ) and not marked_target
    said_again = any(other.slot == mention.slot for other in later)
    fitting = any(fits(booking, token) for booking in move.candidates)
    slot_is_taken = any(mention.slot == _slot(earlier) for earlier in move.source)
    past_the_target = any(other.slot in SELECTING for other in move.target)
    if slot_is_taken or token.any("unread_day", "unread_time", "all_day"):
        return False
    other_change = bool(later or move.target or phrase.says("longer", "shorter", "later", "earlier"))
    if marked_target:
        # "My booking for tomorrow, to four o'clock."
        return (
            fitting
            and bool(later)
            and not past_the_target
            and (
                said_again
                or ((len(move.candidates) == 1 or lead[-3:].says("booking_word"))
                and not lead.closes_with("move")
                and lead[-1:].text != "to")
            )
        )
    if mention.slot == "start":
        if "range" in token or is_at or not marked_source:
            return fitting and other_change and (said_again or not past_the_target) and not lead.says("move")
        return other_change or fitting
    if fitting:
        return marked_source or said_again or (not past_the_target and (other_change or not lead.says("correction")))
    return (
        marked_source
        or said_again
        or (
            not past_the_target
            and any(other.lead.says("target") or other.token.tags.get("lead") == "to" for other in later)
        )
    )


def _slot(token: Token) -> str:
    return "room" if "room" in token else "day" if token.any("day", "period") else "start"


def _with_spans_opened(mentions: list[Mention], bookings: Sequence[Booking], phrase: Phrase) -> list[Mention]:
    """In a move, "from 10 to 4" and "del 4 al 5 de marzo" often give the old and the new, not a span."""
    from reservo_site.concierge.builtin.grammar.days import Day

    opened = []
    for index, mention in enumerate(mentions):
        token, ends = mention.token, []
        is_only = sum(other.slot == mention.slot for other in mentions) == 1
        if "period" in token and is_only and any(character.isdigit() for character in token.text):
            ends = [{"day": Day(day)} for day in token["period"]]
        elif "range" in token and is_only and not phrase.says("longer_verb", "shorter_verb", "total"):
            after_target = any(
                other.bare_lead.closes_with("target") or other.token.text.startswith("al ")
                for other in mentions[: index + 1]
            )
            if not after_target and not any(fits(booking, token) for booking in bookings if len(mentions) > index + 1):
                ends = [
                    {"start": clock, "lead": lead} for clock, lead in zip(token["range"], ("from", "to"), strict=True)
                ]
        halves = [
            replace(mention, token=Token(word, token.start, token.end, tags))
            for word, tags in zip("<>", ends, strict=False)
        ]
        opened += halves if halves and any(fits(booking, halves[0].token) for booking in bookings) else [mention]
    return opened
