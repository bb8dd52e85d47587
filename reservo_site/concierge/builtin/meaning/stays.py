"""The slots that a request sets, and the values in it that no slot took."""

import re
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import Any

from reservo_site.bookings.stays import DAY
from reservo_site.concierge.builtin.meaning.asks import Ask, runs_of, typed
from reservo_site.concierge.builtin.meaning.series import read_repeat, series_tokens
from reservo_site.concierge.builtin.meaning.values import CHANGES, PARTS, clock_in, is_a_link, number_in, plain_role
from reservo_site.concierge.builtin.meaning.variants import MOST_VARIANTS, Mention, Variant, variants_of
from reservo_site.concierge.builtin.tokens import NOTHING, Token
from reservo_site.concierge.builtin.vocabulary import vocabulary
from reservo_site.concierge.details import Details, Missing
from reservo_site.concierge.dialogue.filling import DAY_MINUTES
from reservo_site.concierge.dialogue.slots import Day, PartOfDay, Slots

# For each role, a tool must have one of these arguments to take it.
TAKEN_BY = {
    **{role: {role} for role in ("room", "start", "end", "people", "title")},
    **{role: {"start"} for role in (*CHANGES, "length", "or")},
    **{role: {"repeat"} for role in ("repeat", "count")},
    **{role: {"last_date", "booking_ids"} for role in ("from", "until")},
    "day": {"date"},
    "need": {"equipment", "booking_ids"},
    "extra": {"extras"},
    "guest": {"guests"},
    "off": {"guests"},
    "plan": {"tier", "booking_ids"},
    "money": {"amount_cents"},
    "bar": set[str](),
}
ASKED_FOR: dict[str, Missing] = {"day": "date", "start": "start", "length": "duration"}
SETTING = ("room", "day", "start", "end", "length", "people", "plan", "or", "from", "until")
COUNTING = ("ordinal", "number", "other_rhythm", "half", "quarter")
LONGEST_TITLE, LONGEST_NAME, HALF_A_YEAR_DAYS = 200, 60, 180


@dataclass(frozen=True)
class Said:
    text: str
    language: str
    today: date


def stays_in(ask: Ask, slots: set[str], base: Details, said: Said) -> tuple[list[Slots], list[Token]]:
    """`slots` are what its tool takes, and `base` is the request that it changes, if it changes one."""
    if "repeat" not in slots:  # "Move my Mondays to Tuesdays."
        ask = ask.recast(lambda token: "day" if token.role == "repeat" and "day" in token else token.role)
    series = series_tokens(ask.tokens, base) if "repeat" in slots else []
    ranges = ("from", "until") if "booking_ids" in slots and not series else ()
    rest = [token for token in ask.having(*SETTING) if token not in series and token.role not in ranges]
    mentions = _with_days_joined([(slot, t) for t in rest if (slot := _slot_of(t)) and not _is_restated(t, rest)])
    variants, shared = variants_of(mentions), _shared(ask, said)
    shared = replace(shared, repeat=read_repeat(series, base) if series else None)
    found = [_slots_of(variant, shared, said.language) for variant in variants[:MOST_VARIANTS]]
    found = _in_a_row(_as_one_window(found, is_a_question="replaces" not in slots) if "last_date" in slots else found)
    found[0] = _without_the_excepted(found[0], ask, said.today) if "last_date" in slots and not series else found[0]
    unknown = _unknown_room(ask, said.text)
    unread = _unread(ask, found[0], picks="booking_ids" in slots)
    if "replaces" in slots and len({replace(one, minutes=None, joint="") for one in found}) == 1 < len(found):
        found, unread = [replace(found[0], minutes=None)], [*unread, "duration"]  # "For two or three hours."
    found[0] = replace(found[0], room=found[0].room or unknown, unclear=(*found[0].unclear, *unread))

    unused = [token for token in ask.tokens if token.role in TAKEN_BY and not TAKEN_BY[token.role] & slots]
    if "booking_ids" not in slots:
        is_chosen = found[0].room or found[0].day
        excepted = [token for token in ask.having("not") if not is_a_link(token)]
        excepted = [token for token in excepted if not token.is_plain] or excepted
        unused += [token for token in excepted if token not in series and not _is_moot(token, is_chosen)]
    too_many = variants[MOST_VARIANTS:] + [one for one in variants[1:] if series and one.joint != "or"]
    unused += [token for variant in too_many for token in variant.tokens.values()]
    unused += [t for role in (*CHANGES, "repeat", "from", "until", "or") for t in _unreadable(ask, role)]
    for role, kind in (("extra", "extra"), ("need", "equipment")):  # Something that the space does not have.
        unused += ask.having(role) * (not any(kind in token for token in ask.having(role)))
    unknown_extras = [run for run in runs_of(ask.tokens, "extra") if not any("extra" in token for token in run)]
    unused += [token for run in unknown_extras for token in run if token.is_plain]
    return _with_extras_in_place(found, variants, ask), [token for token in unused if not token.is_a_mark]


def month_in(ask: Ask, said: Said) -> Slots:
    """A month and an amount that the member asks about. Charges lie behind, where the grammar looks ahead."""
    month = None
    for token in sorted(ask.having("day", "pick"), key=lambda token: "period" in token):
        if token.any("period", "day"):
            first = token["period"][0] if "period" in token else token["day"].date
            is_behind = not token.tags.get("year") and (first - said.today).days > HALF_A_YEAR_DAYS
            month = first.replace(year=first.year - is_behind, day=1)
    tier = next((token["plan"] for token in reversed(ask.having("plan")) if "plan" in token), None)
    return Slots(month=month, amount_cents=_money_in(ask, said.text), tier=tier)


def _slot_of(token: Token) -> str:
    role = plain_role(token)
    if role == "start" and not token.kind:  # "Now", or a part of the day.
        return "part"
    if token.role in ("from", "until"):
        if role == "day":
            return "day" if token.role == "from" else "last_day"
        return {"from": "after", "until": "before"}[token.role] if clock_in(token) or "range" in token else ""
    return {"until": "before"}.get(role, role) if role in SETTING else ""


def _is_restated(token: Token, among: list[Token]) -> bool:
    """ "All day, nine to five" and "at three, from three to four" are one time each."""
    ranges = [one["range"] for one in among if one.role == token.role == "start" and "range" in one]
    is_of_one_stay = len(ranges) == 1 and all(len([t for t in among if t.role == role]) < 2 for role in ("day", "room"))
    return is_of_one_stay and ("all_day" in token or token.tags.get("start") == ranges[0][0])


def _with_days_joined(mentions: list[Mention]) -> list[Mention]:
    """ "Next week, on Thursday" is one day, and so is a date that is followed by its own weekday."""
    days = [token for slot, token in mentions if slot == "day" and token.role != "or"]
    vague = [token for token in days if "day" in token and (token["day"].lacks or token["day"].by_weekday)]
    exact = [token for token in days if token not in vague and token.any("day", "period")]
    if len(exact) != 1 or not vague:
        return mentions
    first, last = exact[0].tags.get("period") or (exact[0]["day"].date,) * 2
    within, meant = [first + n * DAY for n in range(min((last - first).days + 1, 31))], {}
    for token in vague:
        if len(alike := [*filter(token["day"].fits, within)]) != 1:
            return mentions
        meant[token.start] = replace(token, tags={"day": Day(alike[0])})
    return [(slot, meant.get(token.start, token)) for slot, token in mentions if token is not exact[0]]


def _shared(ask: Ask, said: Said) -> Slots:
    """What holds for every variant."""
    shift, extra = _change_in(ask)
    titles = [typed(said.text, run).strip("\"'“”«»") for run in runs_of(ask.tokens, "title")]
    return Slots(
        equipment=tuple({token["equipment"]: None for token in ask.having("need") if "equipment" in token}),
        any_room=bool(ask.flags & {"any", "cheapest"}),
        whenever="whenever" in ask.flags,
        cheapest="cheapest" in ask.flags,
        several=bool(ask.flags & {"all", "series"}),
        keeps_the_end="keep_end" in ask.flags,
        source="usual" if "usual" in ask.flags else "last" if "last" in ask.flags else None,
        shift_minutes=shift,
        extra_minutes=extra,
        amount_cents=_money_in(ask, said.text),
        title=titles[-1][:LONGEST_TITLE] if titles else None,
        guests=_people_in(ask, "guest", said.text),
        uninvite=(*_people_in(ask, "off", said.text), *(t["address"] for t in ask.having("old") if "address" in t)),
        extras=_order_in(ask),
    )


def _change_in(ask: Ask) -> tuple[int, int]:
    """The minutes by which it moves a stay, and by which it lengthens it."""
    shift = extra = 0
    for role, (moves, lengthens) in CHANGES.items():
        minutes = min(next(filter(None, map(_minutes_in, reversed(ask.having(role)))), 0), 10**6)
        shift, extra = shift + moves * minutes, extra + lengthens * minutes
    return shift, extra


def _minutes_in(token: Token) -> int:
    days = token.tags.get("days_count", 0) * token.tags.get("unit_days", 0) or token.tags.get("day_unit", 0)
    days = days or 7 * ("period" in token and (token["period"][1] - token["period"][0]).days == 6)  # "The next week."
    is_exact = token.tags.get("unit_days", token.tags.get("day_unit")) != 30
    return int(token.tags.get("length") or days * is_exact * DAY_MINUTES)


def _money_in(ask: Ask, text: str) -> int | None:
    """The grammar may have taken "37.50" for a time, so the amount is read as it was typed."""
    words = re.sub(r"[.,](\d{3})\b", r"\1", typed(text, ask.having("money")))
    if found := re.search(r"(\d{1,9})(?:[.,](\d\d?))?(?!\d)", words):
        return int(found[1]) * 100 + int((found[2] or "0").ljust(2, "0"))
    amounts = (token.tags.get("money") or round((number_in(token) or 0) * 100) for token in ask.having("money"))
    return next(filter(None, amounts), None)


def _people_in(ask: Ask, role: str, text: str) -> tuple[str, ...]:
    """Addresses, and the names that come with none. One that follows a name is its own, unless "and" parts them."""
    addresses = [token["address"] for token in ask.having(role) if "address" in token]
    marks = [token for token in ask.tokens if "and" in token or ("address" in token and token.role == role)]
    words = [replace(t, role="") if is_a_link(t) or t.any("address", "extra") else t for t in ask.tokens]
    runs = [run for run in runs_of(words, role) if not (role == "off" and any("extra" in t for t in ask.having(role)))]
    runs = [run for run in runs if "address" not in next((t for t in marks if t.start > run[0].start), NOTHING)]
    names = [typed(text, run) for run in runs if not any(run[0].text in address for address in addresses)]
    return (*addresses, *names)


def _order_in(ask: Ask) -> tuple[tuple[str, int | None], ...]:
    """Quantities by slug: None if unsaid, and 0 to take one off."""
    order: dict[str, int | None] = {t["extra"]: 0 for t in ask.having("off", "old") if "extra" in t}
    named = [token for token in ask.having("extra") if "extra" in token]
    order |= {token["extra"]: token.tags.get("quantity") for token in named}
    for token in ask.having("extra"):  # A number by itself is of the extra before it, or else of the next.
        if named and "extra" not in token and (count := number_in(token)):
            order[([one for one in named if one.start < token.start] or named[:1])[-1]["extra"]] = int(count)
    return tuple(order.items())


def _slots_of(variant: Variant, shared: Slots, language: str) -> Slots:
    def value(slot: str, tag: str = "") -> Any:
        return variant.tokens.get(slot, NOTHING).tags.get(tag or slot)

    timed, after, before = (variant.tokens.get(slot, NOTHING) for slot in ("start", "after", "before"))
    start, end = timed.tags.get("range") or (timed.tags.get("start"), None)
    earliest, latest = after.tags.get("range") or before.tags.get("range") or (clock_in(after), clock_in(before))
    part: PartOfDay = next((name for name in PARTS if value("part", name) or value("day", name)), "")
    is_open = not (start or end or value("end") or timed.any("all_day", "opening"))
    day, period, last = value("day"), value("day", "period"), variant.tokens.get("last_day", NOTHING)
    if last.any("day", "period"):
        first = day.date if day else period[0] if period else date.min
        day, period = None, (first, last["day"].date if "day" in last else last["period"][1])
    return replace(
        shared,
        room=value("room"),
        tier=value("plan"),
        people=value("people", "head_count"),
        minutes=value("length"),
        day=day,
        period=period,
        start=start,
        end=value("end") or end,
        after=earliest,
        before=latest,
        part=part,
        hours=tuple(hours) if is_open and (hours := vocabulary(language).data["parts"].get(part)) else None,
        now=bool(value("part", "now")),
        ahead_minutes=value("part", "ahead") or 0,
        from_opening=timed.any("all_day", "opening"),
        until_closing="all_day" in timed or bool(value("end", "closing")),
        joint=variant.joint,
    )


def _as_one_window(found: list[Slots], *, is_a_question: bool) -> list[Slots]:
    """ "Thursday or Friday", with no start, is one window."""
    first, *others = found
    days = [one.day.date for one in found if one.day and not one.start and one.room in (None, first.room)]
    if not (others and len(days) == len(found) and (is_a_question or all(one.joint == "or" for one in others))):
        return found
    merged = {name: value for one in reversed(found) for name, value in vars(one).items() if value}
    return [replace(Slots(**merged), other_days=tuple(days[1:]))]


def _without_the_excepted(window: Slots, ask: Ask, today: date) -> Slots:
    """ "Next week, but not on Friday."""
    excepted = [token["day"] for token in ask.having("not") if "day" in token]
    if not (window.period and excepted) or window.start or window.period[1] - window.period[0] > 31 * DAY:
        return window
    days = [window.period[0] + n * DAY for n in range((window.period[1] - window.period[0]).days + 1)]
    first, *others = [day for day in days if day >= today and not any(one.fits(day) for one in excepted)] or days
    return replace(window, period=None, day=Day(first), other_days=tuple(others))


def _in_a_row(found: list[Slots]) -> list[Slots]:
    """In "… and then Studio until one", it starts when the one before ends."""
    follows = [one.joint == "and" and one.end and not (one.start or one.day) for one in found]
    return [replace(one, start=found[n - 1].end) if n and follows[n] else one for n, one in enumerate(found)]


def _with_extras_in_place(found: list[Slots], variants: list[Variant], ask: Ask) -> list[Slots]:
    """Of several stays, an extra goes with the one that was named last before it."""
    extras = ask.having("extra")
    named = [token for token in ask.having("room", "day") if extras and token.kind and token.start < extras[0].start]
    if not (named and 1 < len(found) == len(variants)) or ask.kind == "quote" or any(v.joint == "or" for v in found):
        return found
    kind, none = named[-1].kind, tuple((slug, 0) for slug, _ in found[0].extras)
    owns = [any(t.kind == kind and t[kind] == named[-1][kind] for t in one.tokens.values()) for one in variants]
    return [one if is_its else replace(one, extras=none) for one, is_its in zip(found, owns, strict=True)]


def _unknown_room(ask: Ask, text: str) -> str | None:
    names = [token for token in ask.having("room") if not is_a_link(token) and "family" not in token]
    return typed(text, names)[:LONGEST_NAME] if names else None


def _unread(ask: Ask, first: Slots, *, picks: bool) -> list[Missing]:
    """What the member gave in words that the grammar cannot read, and so must be asked for."""
    unread = [slot for role, slot in ASKED_FOR.items() if _unreadable(ask, role)]
    unread += ["date"] * any(t.any("unread_day", "holiday", "vague_day") for t in ask.having("day", "from", "or"))
    sides = [one for one, other in pairwise(ask.having("day")) if "period" in other and not one.kind]
    unread += ["date"] * any(one.any("beyond", "prior") for one in sides)  # "The Friday after Holy Week."
    unread += ["start"] * any("unread_time" in token for token in ask.having("start"))
    is_vague = any("family" in t for t in ask.having("room")) and not first.equipment
    is_vague |= not picks and any("room" in t for t in ask.having("not"))
    return list(dict.fromkeys(unread + ["room"] * (is_vague and not first.room)))


def _unreadable(ask: Ask, role: str) -> list[Token]:
    """The words of a role in which nothing could be read, or else its numbers that were left over."""
    roles = next((pair for pair in (("repeat", "count"), ("start", "end")) if role in pair), (role,))
    words = [token for token in ask.having(*roles) if not is_a_link(token)]
    if role == "from" and "booking_ids" in ask.capability.slots:  # "From the third one" is the selection's to read.
        words = [token for token in words if "ordinal" not in token]
    if role in CHANGES:
        return [] if any(map(_minutes_in, words)) else words
    is_read = any(plain_role(token) and not token.any("unread_day", "unread_time") for token in words)
    if not is_read and ask.flags & {"whenever"} and role in ("day", "start"):
        return []
    words = [t for t in words if not (is_read and role == "from" and t.tags.get("ordinal") == 1)]  # "First on the 8th."
    left_over = [t for t in words if t.any(*COUNTING) and not (t.kind or "weak_number" in t)]
    return left_over if is_read else words


def _is_moot(token: Token, is_chosen: object) -> bool:
    """In "Studio, not Focus" the exception adds nothing, and "any room but Focus" has the room asked for."""
    return token.any("room", "equipment", "extra") or (bool(is_chosen) and token.any("day", "start", "range"))
