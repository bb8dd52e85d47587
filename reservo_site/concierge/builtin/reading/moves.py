"""Parts a request to move into the values that pick the bookings and those that say what changes.

The words alone often cannot tell: "mueve la de mañana a las 4" may pick by four o'clock or move to it.
The member's real bookings decide.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from reservo_site.bookings.models import Booking
from reservo_site.concierge.builtin.phrase import PART_TAGS, Phrase
from reservo_site.concierge.builtin.reading.bookings import SELECTING, described, picks_by_place, with_bounds
from reservo_site.concierge.builtin.reading.mentions import Mention
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.dialogue.slots import Day

RELATIVE = ("longer_verb", "shorter_verb", "later", "earlier", "day_after", "day_before")


@dataclass
class Move:
    phrase: Phrase
    old: list[Mention] = field(default_factory=list)
    new: list[Mention] = field(default_factory=list)

    @property
    def _turn(self) -> int:
        """Where the new values begin."""
        starts = (m.bare_lead.at(len(m.bare_lead) - 1).start or m.token.start for m in self.new if m.slot in SELECTING)
        return min(starts, default=len(self.phrase.message))

    @property
    def old_words(self) -> Phrase:
        turn = self._turn
        exception = next((token.start for token in self.phrase if "except" in token.cues), len(self.phrase.message))
        is_new = [mention.token for mention in self.new]
        return self.phrase.where(
            lambda t: (
                (
                    t.start < turn
                    or t.start >= exception
                    or t.cues & {"several", "series"}
                    or (t.any("ordinal", "last") and not t.kind)
                )
                and t not in is_new
            )
        )

    @property
    def new_words(self) -> Phrase:
        turn = self._turn
        return self.phrase.where(lambda token: token.start >= turn or not token.any(*PART_TAGS))


def part_move(phrase: Phrase, mentions: list[Mention], bookings: Sequence[Booking], *, was_asked_which: bool) -> Move:
    move, candidates = Move(phrase), list(bookings)
    mentions = _with_spans_opened(with_bounds(mentions, phrase, joins_days=False), bookings, phrase)
    for index, mention in enumerate(mentions):
        token, later = mention.token, mentions[index + 1 :]
        fitting = [booking for booking in candidates if described(token).fits(booking)]
        is_listed = index and mentions[index - 1] in move.old and mention.slot == mentions[index - 1].slot
        if _is_surely_old(mention) or (
            is_listed and (later or move.new or phrase.says(*RELATIVE)) and _only_goes_on(mention)
        ):
            move.old.append(mention)
        elif mention.role == "replaced":
            move.old += [replace(mention, role="wanted")] if fitting and mention.slot in SELECTING else []
        elif (was_asked_which and not index and fitting and mention.slot in SELECTING) or _picks(
            mention, later, move, fits=bool(fitting)
        ):
            move.old.append(mention)
            candidates = fitting
        else:
            move.new.append(mention)
    return move


def _is_surely_old(mention: Mention) -> bool:
    token = mention.token
    is_a_set = (token.any("open", "repeats") and not mention.lead[-1:].tagged("to")) or picks_by_place(token)
    return mention.role == "excepted" or (is_a_set and not _is_marked_new(mention) and "all_day" not in token)


def _only_goes_on(mention: Mention) -> bool:
    """With a list, as the "and Friday" of "move Monday and Friday to four"."""
    lead = mention.lead
    return bool(lead.tagged("and", "pause")) and not (
        lead.own_words or lead.says("correction") or _is_marked_new(mention)
    )


def _is_marked_new(mention: Mention) -> bool:
    """By "to", "for" or "al". The Spanish "a las" is both "at" and "to", so it marks nothing."""
    if mention.slot == "start":
        return "towards" in mention.token and "at" not in mention.token
    return (mention.follows("target") or "to" in mention.lead.at(len(mention.lead) - 1)) and "open" not in mention.token


def _picks(mention: Mention, later: list[Mention], move: Move, *, fits: bool) -> bool:
    token = mention.token
    is_given = any(old.token.kind == token.kind and not picks_by_place(old.token) for old in move.old)
    if is_given and mention.lead.says("correction") and later and not move.new:  # "Thursday's, no, Friday's, to four."
        return True
    if mention.slot not in SELECTING or is_given or token.any("unread_day", "unread_time", "all_day"):
        return False
    rivals = [other for other in later if other.slot == mention.slot]
    said_again = any(not (other.lead.says("correction", "otherwise") or other.lead.tagged("or")) for other in rivals)
    in_time = not any(other.slot in SELECTING for other in move.new)  # The new values have not begun.
    changes_more = bool([other for other in later if not _is_surely_old(other)] or move.new) or move.phrase.says(
        *RELATIVE
    )
    is_marked_old = mention.follows("source") or mention.lead[-3:].says("mine")
    if _is_marked_new(mention):  # But "my booking for tomorrow, to four o'clock" picks by tomorrow.
        belongs = said_again or (
            mention.lead[-3:].says("booking_word", "bookings_word") and not mention.lead[-2:].tagged("to")
        )
        return fits and changes_more and in_time and belongs
    if mention.slot == "start":
        if mention.bare_lead.closes_with("move"):  # "Pasa a las 4 todas las de Studio."
            return False
        if "range" in token or "at" in token or not is_marked_old:
            return fits and changes_more and (said_again or in_time)
        return fits or changes_more
    if is_marked_old or said_again:
        return True
    if fits:
        is_where_to = (
            mention.slot == "room" and bool(move.old) and bool(mention.lead.tagged("in"))
        )  # "Put Monday's in Studio."
        return in_time and (changes_more or not (is_where_to or mention.lead.says("correction")))
    return in_time and any(map(_is_marked_new, later))


def _with_spans_opened(mentions: list[Mention], bookings: Sequence[Booking], phrase: Phrase) -> list[Mention]:
    """In a move, "from 10 to 4" and "del 4 al 5 de marzo" often give the old and the new, not a span."""

    def fits_any(token: Token) -> bool:
        return any(map(described(token).fits, bookings))

    opened = []
    for index, mention in enumerate(mentions):
        token, ends = mention.token, []
        is_the_only = sum(other.slot == mention.slot for other in mentions) == 1
        if is_the_only and "dated_span" in token and not phrase.says("several"):
            ends = [{"day": Day(day)} for day in token["period"]]
        elif is_the_only and "range" in token and not phrase.says("longer_verb", "shorter_verb", "total"):
            is_new = mention.bare_lead.closes_with("target") or any(map(_is_marked_new, mentions[:index]))
            if not is_new and not (mentions[index + 1 :] and fits_any(token)):
                ends = [{"start": clock} for clock in token["range"]]
        if ends and fits_any(old := replace(token, tags=ends[0], cues=frozenset())):
            new = replace(old, tags={**ends[1], "towards": True})
            opened += [replace(mention, token=old), replace(mention, token=new, lead=mention.lead[:0])]
        else:
            opened.append(mention)
    return opened
