"""The days of a series: its rhythm, its first and last, how many, and those that are left out."""

from dataclasses import asdict, replace

from reservo_site.bookings.stays import DAY
from reservo_site.concierge.builtin.phrase import Phrase
from reservo_site.concierge.builtin.reading.mentions import Mention
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.slots import Repeat

UNITS = {1: "day", 7: "week", 30: "month"}


def with_spans(mentions: list[Mention]) -> list[Mention]:
    """Makes one stretch of days of "Monday to Wednesday", and of "from tomorrow until Friday"."""
    found: list[Mention] = []
    for mention in mentions:
        first, last = found[-1].token if found else mention.token, mention.token
        is_joined = (
            "towards" in last
            or mention.bare_lead[-1:].tagged("until", "to", "dash")
            or (found and found[-1].lead[-2:].tagged("between"))
        )
        if (
            not (found and "day" in first and "day" in last and is_joined and not mention.lead.own_words[1:])
            or "repeats" in first
        ):
            found.append(mention)
            continue
        begins, ends = first["day"].date, last["day"].date
        apart = (ends.weekday() - begins.weekday()) % 7 * DAY
        if last["day"].by_weekday:
            ends = begins + apart
        elif first["day"].by_weekday and "week_of" in last:
            begins = ends - apart
        tags = {"period": (begins, ends), "dated_span": True}
        tags |= {"weekdays": True} if first["day"].by_weekday and last["day"].by_weekday else {}
        found[-1] = replace(found[-1], token=replace(first, tags=tags, end=last.end), rest=mention.rest)
    return found


def read_repeat(phrase: Phrase, mentions: list[Mention], base: Details) -> tuple[Repeat, list[Mention]] | None:
    """The series in a request to book, and the mentions that are left for the rest of it."""
    tokens = [mention.token for mention in mentions if "both" not in mention.token.cues]
    if sum(token.any("start", "range") for token in tokens) > 1 and not phrase.tagged("rhythm"):
        tokens = [token for token in tokens if "occurrences" not in token]  # "Two bookings: ..." only counts them.
    has_a_start = base.start or any(token.any("start", "range", "all_day") for token in tokens)
    is_a_run = has_a_start and any("dated_span" in token for token in tokens)
    listed = (1, sum("day" in token for token in tokens))  # "Two days, Monday and Friday" only counts them.
    counts = {(t["unit_days"], t["days_count"]) for t in tokens if t.tags.get("days_count", 0) > 1} - {listed}
    counts_days = any(unit in (1, 7) for unit, _ in counts)
    if not (
        base.is_a_series
        or is_a_run
        or counts_days
        or any(t.any("rhythm", "repeats", "weeks") for t in tokens if t.tags.get("weeks") != 1)
    ):
        return None
    dates = [m for m in mentions if "day" in m.token and m.role == "wanted" and not m.token["day"].by_weekday]
    has_several_starts = sum(token.any("start", "range") for token in tokens) > 1 and phrase.says("each_one")
    if has_several_starts or any(mention.bare_lead[-1:].tagged("and") for mention in dates[1:]):
        return None  # "The 10th and the 12th, an hour each day" lists its days.
    repeat = Repeat()
    for token in tokens:
        repeat = _with_the_count(repeat, token)
        if "rhythm" in token:
            repeat = replace(repeat, **{name: value for name, value in asdict(token["rhythm"]).items() if value})
    days = [mention for mention in mentions if mention.token.any("day", "period")]
    for mention in sorted(days, key=lambda mention: mention.role != "wanted"):
        repeat = _with_the_day(repeat, mention, base, is_alone=len(days) == 1)
    is_daily = not base.is_a_series and not repeat.weekdays and (is_a_run or (repeat.lasting or (0, ""))[1] == "day")
    rest = [m for m in mentions if m not in days and m.slot not in ("rhythm", "weeks", "days_count")]
    return replace(repeat, unit=repeat.unit or ("day" if is_daily else None)), rest


def _with_the_count(repeat: Repeat, token: Token) -> Repeat:
    if "days_count" in token and "occurrences" not in token:
        weeks = 2 if token["unit_days"] == 14 else 1
        return replace(repeat, lasting=(token["days_count"] * weeks, UNITS.get(token["unit_days"], "week")))
    return replace(repeat, count=token["weeks"]) if "weeks" in token else repeat


def _with_the_day(repeat: Repeat, mention: Mention, base: Details, *, is_alone: bool) -> Repeat:
    token = mention.token
    closes = mention.lead[-4:].says("last_date") or "last_date" in token.cues
    opens = mention.lead[-3:].says("onwards") or bool(mention.bare_lead[-1:].tagged("from"))
    if "period" in token:
        first, last = token["period"]
        days = [first + n * DAY for n in range(min((last - first).days + 1, 366))]
        if mention.role != "wanted":
            return replace(repeat, skip=(*repeat.skip, *days))
        if "weekdays" in token and (not is_alone or repeat.lasting or repeat.count or repeat.unit == "week"):
            return replace(repeat, weekdays=tuple(sorted(day.weekday() for day in days)))
        if closes and "dated_span" not in token:
            return replace(repeat, last=last)
        is_open = "dated_span" not in token and (mention.lead[-3:].says("onwards") or repeat.count or repeat.lasting)
        return replace(repeat, first=repeat.first or first, last=repeat.last if is_open else last)
    day = token["day"]
    if mention.role != "wanted":
        if day.by_weekday and (repeat.unit != "week" or repeat.weekdays[1:]) and (repeat.first or repeat.weekdays):
            return replace(
                repeat,
                weekdays=tuple(w for w in repeat.weekdays or range(7) if w != day.date.weekday()),
                unit=repeat.unit or "day",
            )
        return replace(repeat, skip=(*repeat.skip, day.date))
    if day.by_weekday and ("repeats" in token or not (closes or (opens and not is_alone) or repeat.unit == "day")):
        return replace(repeat, weekdays=tuple(sorted({*repeat.weekdays, day.date.weekday()})))
    if repeat.unit == "month" and "day_number" in token and not (closes or repeat.day_number or repeat.nth):
        return replace(repeat, day_number=token["day_number"])
    if closes or (not opens and (repeat.first or (base.date and base.is_a_series and not (base.count or base.until)))):
        return replace(repeat, last=day.date)
    return replace(repeat, first=day.date)
