"""Reads a token as its role says: a bare 4 may be a start, a length, a head count or a day."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby

from reservo_site.bookings.stays import DAY
from reservo_site.concierge.builtin.grammar.days import coming_month_of, in_year, numbered_day, one_day, period_of
from reservo_site.concierge.builtin.tokens import NOTHING, Token
from reservo_site.concierge.builtin.vocabulary import Tags
from reservo_site.concierge.dialogue.slots import Clock, Day, PartOfDay, Repeat

PARTS: tuple[PartOfDay, ...] = ("morning", "afternoon", "evening")
# The role that each kind of value has when it simply sets its slot.
PLAIN_ROLE = {
    **{kind: kind for kind in ("room", "plan", "extra", "money", "length", "end")},
    **dict.fromkeys(("day", "period", "unread_day"), "day"),
    **dict.fromkeys(("start", "range", "all_day", "unread_time"), "start"),
    **dict.fromkeys(("weeks", "days_count"), "count"),
    "equipment": "need",
    "head_count": "people",
    "bound": "until",
    "rhythm": "repeat",
    "address": "guest",
}
# Words that only tie a value to its sentence.
LINKS = ["the", "the_hour", "article", "of", "and", "or", "at", "on", "for", "in", "from", "to", "until", "between"]
LINKS += ["own", "room_word", "roughly", "starting", "only", "idle", "day_word", "in_a_row", "of_the_month", "each"]
LINKS += ["deadline"]
LONGEST_BARE_HOURS = 12
QUOTED = re.compile(r'["“«][^"“”«»\n]+["”»]')
# How each role moves a stay, and how it lengthens it.
CHANGES = {"later": (1, 0), "earlier": (-1, 0), "longer": (0, 1), "shorter": (0, -1)}


def is_a_value(token: Token) -> bool:
    return bool(token.kind) or token.any("number", "decimal", "ordinal", "now", "family", *PARTS)


def is_a_link(token: Token) -> bool:
    is_a_unit = "day_unit" in token and token.role in CHANGES
    return not (is_a_value(token) or is_a_unit) and (token.is_a_mark or token.any(*LINKS))


def plain_role(token: Token) -> str:
    return PLAIN_ROLE.get(token.kind, "start" if token.any("now", *PARTS) else "")


def clock_in(token: Token) -> Clock | None:
    return next(filter(None, map(token.tags.get, ("start", "end", "bound", "clock"))), None)


def number_in(token: Token) -> float | None:
    """The grammar takes "to 4" and "a las 4" for times, and "el 4" for a day, where they may only count."""
    if (clock := clock_in(token)) and not (clock.half or clock.minute):
        return clock.hour
    names = ("number", "decimal", "for_number", "head_count", "day_number", "ordinal", "days_count", "weeks")
    return next(filter(None, map(token.tags.get, names)), None)


def _with_titles_whole(tokens: Sequence[Token], text: str) -> Sequence[Token]:
    """Quotation marks say where a title starts and ends. Without them, it has no gap and no loose end."""
    for found in QUOTED.finditer(text):
        within = [token for token in tokens if found.start() < token.start < found.end()]
        if any(token.role == "title" for token in within):
            return [replace(t, role="title" if t in within else t.role * (t.role != "title")) for t in tokens]
    whole = [*tokens]
    for place, token in enumerate(tokens[1:], 1):
        before = whole[place - 1]
        goes_on = is_a_link(before) or "plus" in before or any(t.role == "title" for t in tokens[place + 1 : place + 3])
        if before.role == "title" and goes_on and not (token.role or token.is_a_mark or before.is_a_mark):
            whole[place] = replace(token, role="title")
    return whole


def _with_lists_whole(tokens: Sequence[Token], text: str) -> list[Token]:
    """A role holds for all of "Marta Ruiz and Tom Becker", and for all of "the 10th, 17th and 24th"."""

    def is_a_name(token: Token) -> bool:
        opens = token is tokens[0] or text[: token.start].rstrip().endswith((".", "?", "!", "¿", "¡", ":"))
        is_capital = text[token.start : token.end].istitle() and bool(token.text[2:]) and (token.role or not opens)
        return token.is_plain and bool(is_capital) and token.role in ("", "guest")

    def spread(tokens: Sequence[Token], role: str, is_one: Callable[[Token], bool], commas: bool) -> Iterator[Token]:
        for _, group in groupby(tokens, lambda t: is_one(t) or "and" in t or (commas and t.text == ",")):
            run = list(group)
            is_listed = any(t.role == role for t in run) and (not commas or any("and" in t for t in run))
            yield from (replace(t, role=role) if is_listed and is_one(t) else t for t in run)

    named = [*spread(tokens, "guest", is_a_name, commas=False)]
    return [*spread(named, "pick", lambda t: t.any("dated", "day_number") and t.role in ("", "pick"), commas=True)]


def settled(tokens: Sequence[Token], text: str, today: date) -> tuple[Token, ...]:
    """Each token with the kind of value that its role asks for, where it can be read so."""
    found, has_a_place = list[Token](), any(t.role == "option" and t.any("ordinal", "last") for t in tokens)
    for token in _without_the_same(_with_lists_whole(_with_titles_whole(tokens, text), text)):
        second, before = [NOTHING, NOTHING, *found][-2:]
        if "weak_number" in token and not token.kind and any(t.kind and t.role == token.role != "" for t in tokens):
            found.append(replace(token, role="") if token.role in ("length", "people") else token)  # "Each one."
        elif "weak_number" in token and ("this" in before or ("ordinal" in before and before.role == token.role)):
            found.append(replace(token, role=""))  # "The third one."
        elif token.role == "count" and token.kind == "day" and "weeks" not in token:  # "In three weeks" is no series.
            found.append(replace(token, role="day"))
        elif token.role == "option" and token.kind == "start" and token.any("at", "from") and not has_a_place:
            found.append(replace(token, role="start"))  # "La de las 3."
        elif token.role == "length" and token.tags.get("days_count", 0) > 1 and any("length" in t for t in tokens):
            found.append(replace(token, role="count"))  # "For two days, an hour each."
        elif token.role == "start" and _is_the_new_count(second, before, token):
            found[-1:] = [replace(before, role=""), _read_as(replace(token, role="people"), "people", today)]
        elif token.role == "turn":
            found += _turned(token)
        elif token.role in ("from", "until") and "number" in token and "the" in before and second.any("from", "to"):
            found.append(_read_as(token, "day", today))
        elif token.role in ("or", "from", "until") and not (token.kind or "ordinal" in token):
            like = next((one.role for one in reversed(found) if one.role in ("day", "length", "people")), "")
            nearest = next((plain_role(one) for one in reversed(found) if one.role and one.kind), "")
            found.append(_read_as(token, like * (like == nearest and token.role == "or") or "start", today))
        else:
            found.append(_read_as(token, token.role, today))
    return tuple(_with_spans(_from_now(_with_days_of_the_month(found, today))))


def _is_the_new_count(lead: Token, old: Token, new: Token) -> bool:
    """As in "from 2 people to 6"."""
    is_bare = "towards" in new or "at" in new
    return "from" in lead and "head_count" in old and is_bare and len(new.text.split()) == 2 and bool(number_in(new))


def _without_the_same(tokens: Sequence[Token]) -> list[Token]:
    """ "The same day" and "a la misma hora" set nothing."""
    found = []
    for role, group in groupby(tokens, lambda token: token.role):
        run = list(group)
        is_idle = role in ("day", "start", "length", "room") and any("same" in token for token in run)
        found += [replace(token, role="") for token in run] if is_idle and not any(map(is_a_value, run)) else run
    return found


def _with_days_of_the_month(tokens: list[Token], today: date) -> list[Token]:
    """A number that is left over in a rhythm: "los 15 de cada mes", "the second and fourth Tuesday"."""
    rhythm = [token for token in tokens if token.role == "repeat"]
    loose = [token for token in rhythm if not token.kind and number_in(token) and "weak_number" not in token]
    numbers = tuple(int(number_in(token) or 0) for token in loose)
    is_monthly = any("of_the_month" in t or ("rhythm" in t and t["rhythm"].unit == "month") for t in rhythm)
    tags: Tags = {}
    if any("day" in token and token["day"].by_weekday for token in rhythm):
        are_places = all("ordinal" in token and token["ordinal"] <= 5 for token in loose)
        tags = {"rhythm": Repeat("month", nths=numbers)} if are_places and (is_monthly or numbers[1:]) else {}
    elif is_monthly and len(numbers) == 1:
        tags = numbered_day(numbers[0], today)
    return [replace(token, tags=tags) if tags and token in loose else token for token in tokens]


def _from_now(tokens: list[Token]) -> list[Token]:
    """A length that gives the start: "in half an hour", "two hours from now"."""
    found = []
    for before, token, after in zip([NOTHING, *tokens], tokens, [*tokens[1:], NOTHING], strict=False):
        is_ahead = token.role == "start" and "length" in token and ("in" in before or "hence" in after)
        found.append(replace(token, tags={"now": True, "ahead": token["length"]}) if is_ahead else token)
    return found


def _turned(token: Token) -> list[Token]:
    if "range" in token:
        old, new = ({"start": clock, "at": True} for clock in token["range"])
    elif "period" in token:
        old, new = ({"day": Day(day), "dated": True} for day in token["period"])
    else:
        return [replace(token, role=plain_role(token))]
    return [replace(token, tags=old, role="pick"), replace(token, tags=new, role=next(iter(new)))]


def _read_as(token: Token, role: str, today: date) -> Token:
    if "side" in token and role:
        return replace(token, role=token["side"] if role in ("day", "later", "earlier") else role)
    number = number_in(token)
    whole = int(number) if number and number % 1 == 0 else 0
    undecided = ["bound"] * (role == "start")  # "By three" can be an end, and never a start.
    tags: Tags = {}
    if "month" in token and token.role:  # "May" and "julio" are months only where they have a role.
        tags = period_of(*coming_month_of(token["month"], today))
    elif role in ("start", "end") and not token.any("range", "day", "head_count", "end", "opening", *undecided):
        clock = clock_in(token) or _as_a_clock(token, whole)
        parts = {part: True for half, part in (("am", "morning"), ("pm", "afternoon")) if half in token}
        tags = {role: clock, **token.only("towards", "beyond", "at")} if clock else parts
    elif role in ("length", *CHANGES) and not token.any("days_count", "day", "length"):
        tags = {"length": max(1, min(minutes, 100_000))} if (minutes := _as_minutes(token, number)) else {}
    elif role == "plan" and "planned" in token:  # "Residents" are a plan only where they have its role.
        tags = {"plan": token["planned"]}
    elif role == "people" and whole:
        tags = {"head_count": min(whole, 10**6)}
    elif role == "count" and not token.any("weeks", "days_count"):
        one = {"days_count": 1, "unit_days": token["day_unit"]} if "day_unit" in token else {}
        tags = {"weeks": min(whole, 1000)} if whole else one
    elif role == "day" and (dotted := re.search(r"\b(\d\d?)\.(\d\d)$", token.text)):
        tags = one_day(in_year(int(dotted[2]), int(dotted[1]), today), dated=True)
    elif (role == "not" and whole > 24 and not token.kind) or (
        role == "day" and whole and not token.any("day", "days_count", "weeks", "head_count")
    ):  # "Apart from the 28" is no hour and no place in a list.
        tags = numbered_day(whole, today)
    return replace(token, tags=tags) if tags else token


def _as_minutes(token: Token, number: float | None) -> int:
    """Of "2", "90", "the hour", "a quarter", and "24 hours" or "1:30", which the grammar took for times."""
    if hours := re.search(r"(\d+) h[a-z]+$", token.text):
        return int(hours[1]) * 60
    if (clock := clock_in(token)) and clock.minute and clock.hour < LONGEST_BARE_HOURS:
        return clock.hour * 60 + clock.minute
    if number:
        return round(number * 60 if number <= LONGEST_BARE_HOURS else number)
    return next((minutes for tag, minutes in (("hour", 60), ("half", 30), ("quarter", 15)) if tag in token), 0)


def _as_a_clock(token: Token, number: int) -> Clock | None:
    """Of "11", "1430", and "10h", which the grammar took for a length."""
    if "length" in token and token.text.endswith(("h", "hs", "hrs")):
        number = token["length"] // 60
    hour, minute = divmod(number, 100) if number > 99 else (number, 0)
    return Clock(hour % 24, minute, padded=token.text[0] == "0") if 0 < hour <= 24 and minute < 60 else None


def _with_spans(tokens: list[Token]) -> list[Token]:
    """Makes one stretch of "Monday to Wednesday", and one range of two times that the grammar left apart."""
    found: list[Token] = []
    for token in tokens:
        link = found[-1] if found and found[-1].any("to", "until", "dash", "and") and not found[-1].kind else NOTHING
        place = len(found) - 1 - (link is not NOTHING)
        first = found[place] if place >= 0 else NOTHING
        is_tied = "towards" in token or link.any("to", "until", "dash")
        is_tied |= "and" in link and place > 0 and "between" in found[place - 1]
        first = replace(first, role="day") if (first.role, token.role) == ("from", "day") else first
        is_tied &= first.role == token.role and token.role != "old"
        if is_tied and "day" in first and "day" in token and (token.role == "repeat" or "repeats" not in first):
            found[place:] = [_span(first, token)]
        elif is_tied and token.role == "start" and first.tags.get("start") and token.tags.get("start"):
            found[place:] = [replace(first, tags={"range": (first["start"], token["start"])}, end=token.end)]
        else:
            found.append(token)
    return found


def _span(first: Token, last: Token) -> Token:
    begins, ends = first["day"].date, last["day"].date
    apart = (ends.weekday() - begins.weekday()) % 7 * DAY
    if last["day"].by_weekday:
        ends = begins + apart
    elif first["day"].by_weekday and "week_of" in last:
        begins = ends - apart
    tags = period_of(begins, ends) | {"dated_span": True}
    tags |= {"weekdays": True} if first["day"].by_weekday and last["day"].by_weekday else {}
    return replace(first, tags=tags, end=last.end)
