"""Which of the member's bookings a phrase means."""

from dataclasses import replace
from datetime import date
from itertools import pairwise

from reservo_site.bookings.selection import ONWARDS, Description, Selection
from reservo_site.concierge.builtin.phrase import PART_TAGS, Phrase
from reservo_site.concierge.builtin.reading.mentions import Mention, variants_of
from reservo_site.concierge.builtin.tokens import NOTHING, Token

SELECTING = ("room", "day", "start")
PART_HOURS = {"morning": range(14), "afternoon": range(12, 24), "evening": range(16, 24)}
ANY = Description()
LAST_PLACE = 12  # "The twentieth" is a date.


def described(token: Token, base: Description = ANY) -> Description:
    if "room" in token:
        return replace(base, room=token["room"], rooms=())
    if day := token.tags.get("day"):
        if day.by_weekday:
            return replace(base, weekday=day.date.weekday())
        if "day_number" in token and base.first:  # "In April, but not the 15th."
            return replace(base, day_number=token["day_number"])
        return replace(base, days=tuple(filter(None, (day.date, day.rival))))
    if period := token.tags.get("period"):
        return replace(base, first=max(period[0], base.first or date.min), last=min(period[1], base.last or date.max))
    start, end = token.tags.get("range") or (token.tags.get("start"), None)
    return replace(base, starts=tuple(start.readings), ends=tuple(end.readings) if end else ()) if start else base


def with_bounds(mentions: list[Mention], phrase: Phrase, *, joins_days: bool) -> list[Mention]:
    """Makes stretches of days of "from the 11th on" and "until Friday", and of "Monday to Friday" if `joins_days`."""
    found: list[Mention] = []
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        day, lead, after = mention.token.tags.get("day"), mention.bare_lead[-1:], mention.rest
        first, last = mention.token.tags.get("period") or ((day.date, day.date) if day else (None, date.max))
        ends_with_on = "on" in after.at(0) and not (
            after.at(1).kind or after.at(1).any("the") or after[1:2].says("mine")
        )
        is_closed_later = following and following.slot == "day" and _closes(following) and not following.lead.own_words
        is_from = any("from" in token and "of" not in token for token in lead) and phrase.says("several", "series")
        if not first or "repeats" in mention.token:
            pass
        elif (
            mention.lead[-3:].says("onwards")
            or after.where(lambda t: not t.kind).says("and_later")
            or ends_with_on
            or ((is_from or is_closed_later) and joins_days and "whole_month" not in mention.token)
        ):
            mention = _stretch(mention, first, date.max)
        elif (lead.tagged("until") and phrase.says("several", "series")) or (
            joins_days and found and _closes(mention) and "open" in found[-1].token
        ):
            mention = _stretch(mention, date.min, last)
        found.append(mention)
    return found


def _closes(mention: Mention) -> bool:
    return "towards" in mention.token or bool(mention.bare_lead[-1:].tagged("until", "to", "dash"))


def _stretch(mention: Mention, first: date, last: date) -> Mention:
    return replace(mention, token=replace(mention.token, tags={"period": (first, last), "open": True}))


def _is_a_place(token: Token) -> bool:
    """ "The first" is a place in a row, and "the 1st" a date."""
    return "ordinal" in token and not ("digits" in token and "day" in token) and token["ordinal"] <= LAST_PLACE


def _count_in(token: Token) -> int:
    """The Spanish "las dos" is a time to the grammar, where no "a" comes before it."""
    if (
        "start" in token
        and not token.any("at", "towards")
        and not token.cues & {"source"}
        and token.cues & {"both", "several"}
    ):
        return int(token["start"].hour)
    return count if (count := token.tags.get("number") or token.tags.get("occurrences", 0)) > 1 else 0


def picks_by_place(token: Token) -> bool:
    return _is_a_place(token) or bool(_count_in(token)) or "all_day" in token


def _places(phrase: Phrase) -> tuple[int, ...]:
    """Of "the second", "the last", "my next one", "the first two" and "las dos últimas"."""
    places: list[int] = []
    for index, token in enumerate(phrase):
        count = min(max(1, *(_count_in(phrase.at(index + offset)) for offset in (-1, 0, 1))), 60)
        if "last" in token:
            places += range(-count, 0)
        elif "repeats" in token and "weeks" in token:  # "My next two Thursdays."
            places += range(min(token["weeks"], 60))
        elif (("next" in token and not phrase.says("bookings_word")) or ("next" in token and count > 1)) or (
            _is_a_place(token) and token["ordinal"] == 1
        ):
            places += range(count)
        elif _is_a_place(token):
            places.append(token["ordinal"] - (token["ordinal"] > 0))
    return tuple(places)


def read_selection(phrase: Phrase, mentions: list[Mention]) -> tuple[Selection, list[Token]]:
    """With the values that it could not use."""
    cut = next(
        (
            index
            for index, token in enumerate(phrase)
            if token.cues & {"except", "cancel"} == {"except"} and phrase[index + 1 :].where(lambda t: not t.is_a_mark)
        ),
        len(phrase),
    )
    main, exception, places = phrase[:cut], phrase[cut:], _places(phrase[:cut])
    if len(places) == 1 and places[0] > 0 and main.says("onwards", "and_later") and not main.tagged("dated"):
        places = (places[0], ONWARDS)
    mentions = [mention for mention in mentions if not picks_by_place(mention.token)]
    is_a_series = phrase.says("series") or any(mention.slot == "rhythm" for mention in mentions)
    mentions = [mention for mention in mentions if "series" not in mention.token.cues]
    unused = [m.token for m in mentions if m.slot not in SELECTING or m.token.any("unread_day", "unread_time")]
    unused += [
        m.token
        for m in mentions
        if m.role == "wanted" and m.lead[-3:].says("negation") and not m.lead.says("cancel", "correction", "move")
    ]
    if not phrase.says("several", "correction"):  # "Cancel Monday's or Tuesday's."
        unused += [m.token for m in mentions[1:] if m.role == "wanted" and m.bare_lead[-2:].tagged("or")]
    unused += [token for before, token in pairwise(main) if token.any("vague_day", "holiday") and "to" not in before]
    mentions = with_bounds([mention for mention in mentions if mention.token not in unused], phrase, joins_days=True)

    months = [mention for mention in mentions if mention.role == "wanted" and "whole_month" in mention.token]
    unused += [mention.token for mention in months[1:] if not mention.lead.says("also")]  # "March's; April's stay."
    hours = next((PART_HOURS[part] for part in PART_TAGS if main.tagged(part)), None)
    wanted = _descriptions(
        [m for m in mentions if m.role == "wanted"],
        Description(rooms=next((token["family"] for token in main.tagged("family")), ()), hours=hours, places=places),
    )
    ruled_out = [mention for mention in mentions if mention.role != "wanted"]
    unwanted = (
        _descriptions(ruled_out, Description(places=_places(exception), first=wanted[0].first))
        if ruled_out or _places(exception)
        else ()
    )
    if exception and not unwanted:
        unused += exception.tokens
    is_weekly = any("repeats" in m.token or (m.slot == "day" and m.rest[:3].says("bookings_word")) for m in mentions)
    is_a_run = any(mention.token.any("open", "dated_span") for mention in mentions)
    counts = [2 if "both" in token.cues else _count_in(token) for token in main]
    selection = Selection(
        wanted,
        unwanted,
        several=(is_weekly or is_a_run or main.says("several", "both") or bool(exception)) and not main.says("one_of"),
        every_week=is_weekly or bool(exception or places),
        series=is_a_series,
        count=None if places or exception else next(filter(None, counts), None),
    )
    return selection, unused


def _descriptions(mentions: list[Mention], shared: Description) -> tuple[Description, ...]:
    """A stretch of days holds for all that is named, as in "my Tuesdays in March", unless several are listed."""
    stretches = [mention for mention in mentions if "period" in mention.token]
    if len([mention for mention in stretches if "open" not in mention.token]) < 2:
        mentions = [mention for mention in mentions if mention not in stretches]
        for mention in stretches:
            shared = described(mention.token, shared)
    found: list[Description] = []
    for variant in variants_of(mentions):
        base = shared
        if found and "day" not in variant.tokens.get("day", NOTHING):  # "Thursday's Focus and Studio."
            base = replace(base, days=() if "day" in variant.tokens else found[-1].days, weekday=found[-1].weekday)
        for token in variant.tokens.values():
            base = described(token, base)
        found.append(base)
    return tuple(found)
