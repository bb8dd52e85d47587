"""Numbers, lengths, head counts, sums of money and quantities of extras."""

from reservo_site.bookings.pricing.arithmetic import HALF_DAY_MINUTES
from reservo_site.concierge.builtin.grammar.patterns import Layer, Match
from reservo_site.concierge.builtin.vocabulary import Tags

NUMBERS, LENGTHS, COUNTS, ORDERS = Layer(), Layer(), Layer(), Layer()

CLOCK_WORDS = ("am", "pm", "oclock", "morning", "afternoon", "evening")
LEADS = ("at", "the_hour", "to", "dash", "until", "the", "day_word", "weekday")  # Of a time or a date.
SHORTEST_CLOCK_HOUR = 9  # A bare "9h" is more often a time than a length, and "3h" the reverse.

LENGTHS.fixed("half_day", length=HALF_DAY_MINUTES)
LENGTHS.fixed("half dash day_word", length=HALF_DAY_MINUTES)
LENGTHS.fixed("hour and article? half", length=90)


@NUMBERS.rule("tens:number and|dash? unit:number|ordinal")
def compound(match: Match) -> Tags | None:
    tens, unit = match["tens"], match["unit"]
    kind = "number" if "number" in unit else "ordinal"
    if "digits" in tens or "digits" in unit or tens["number"] not in range(20, 100, 10) or unit[kind] > 9:
        return None
    return {kind: tens["number"] + unit[kind]}


def _length(minutes: float) -> Tags | None:
    return {"length": round(minutes)} if 0 < minutes <= 100_000 else None


def _count(match: Match) -> float:
    return float(match["n"].tags.get("number") or match["n"].tags.get("decimal") or ("article" in match["n"]))


def _is_a_time(match: Match) -> bool:
    """ "A las 16 horas", "de 9 a 11 hs" and "15h" are times, though they name hours."""
    before, n, unit = match.before(), match["n"], match["hour"]
    if "digits" not in n and "hm" not in n and "the_hour" not in before:
        return False
    ends_a_range = before.any("to", "dash", "until", "and") and (
        match.before(2).any("hm", "am", "pm", "clock_hour") or ("number" in match.before(2) and "and" not in before)
    )
    terse = "terse_hour" in unit
    if ends_a_range and "for" in match.before(3) and _count(match) < SHORTEST_CLOCK_HOUR:
        return False  # "For 2-3 hours."
    opens_a_range = terse and match.after().any("to", "dash", "until") and match.after(2).any("number", "hm")
    after_at = "at" in before and not before.any("to", "roughly")
    late = _count(match) > 12 or (terse and _count(match) >= SHORTEST_CLOCK_HOUR)
    is_an_hour = "the_hour" in before and ("digits" in n or match.before(2).any("at", "from", "to", "until", "for"))
    return is_an_hour or ends_a_range or opens_a_range or after_at or (late and "for" not in before)


@LENGTHS.rule("hour:bare_hour and three:number part:quarter", "hour:bare_hour and m:number minute?")
@LENGTHS.rule("n:number|article hour and three:number part:quarter", "hour:bare_hour and part:half|quarter")
@LENGTHS.rule("n:number|article hour and? m:number minute?", "n:number and article? part:half|quarter hour")
@LENGTHS.rule("n:number|decimal|article dash? hour", "n:number|article hour and? article? part:half|quarter")
def hours(match: Match) -> Tags | None:
    if "n" in match and _is_a_time(match):
        is_an_hour = len(match.named) == 2 and match["n"].tags.get("number", 99) <= 24  # "1130 hrs" is read later.
        has_a_length = "bare_hour" in match["hour"] and "and" in match.after()  # "A las siete hora y media."
        return {"clock_hour": match.value("n", "number")} if is_an_hour and not has_a_length else None
    minutes = match["m"].tags.get("number", 0)
    stands_apart = match.after().any("people", "hour", "month", *CLOCK_WORDS) or (minutes % 5 or minutes < 15)
    if "m" in match and "minute" not in match and (stands_apart or minutes >= 60):
        return None
    if "part" in match:
        minutes = 30 if "half" in match["part"] else 15 * match["three"].tags.get("number", 1)
    if "hm" in match["n"] and match["n"]["hm"][1] in (15, 30, 45):  # "1.30 hours" is never 1.3.
        return _length(match["n"]["hm"][0] * 60 + match["n"]["hm"][1])
    return _length((_count(match) if "n" in match else 1) * 60 + minutes)


@LENGTHS.rule("kept:ordinal|next vacant? hour vacant?")
def the_first_free_hour(match: Match) -> Tags | None:
    return _length(60) if not match["hour"].text.endswith("s") else None


@LENGTHS.rule("n:hm hour|minute?")
def hours_and_minutes(match: Match) -> Tags | None:
    """ "1h30" and "por 2:30 horas" are lengths; "15h30" and "a las 2:30 horas" are not."""
    hour, minute = match["n"]["hm"]
    before = match.before()
    if "h" not in match["n"].text and "hour" not in match:
        return None
    in_a_range = before.any("to", "dash", "until", "from") or match.after().any("to", "dash", "until")
    if hour >= SHORTEST_CLOCK_HOUR - 1 or before.any("at", "the_hour") or in_a_range or "." in match["n"].text:
        return None
    return _length(hour * 60 + minute)


@LENGTHS.rule("n:number|article kept:more hour", "n:number dash? kept:more? minute")
def more_hours_or_minutes(match: Match) -> Tags | None:
    return _length(_count(match) * (60 if "hour" in match else 1))


@LENGTHS.rule("article? part:half dash|and? article? hour", "n:number|article? part:quarter of? article? hour")
def part_of_an_hour(match: Match) -> Tags | None:
    if "the_hour" in match.before(3) and "and" in match.before():
        return None  # "A las siete y media una hora."
    return _length(30 if "half" in match["part"] else 15 * match["n"].tags.get("number", 1))


@LENGTHS.rule("n:number? slashed article? hour")
def fraction_of_an_hour(match: Match) -> Tags | None:
    top, bottom = match["slashed"]["slashed"][:2]
    return _length(60 * (match["n"].tags.get("number", 0) + top / bottom)) if top < bottom <= 4 else None


@COUNTS.rule("n:number dash? people", "group at? n:number people?", "n:number of people")
def head_count(match: Match) -> Tags | None:
    if "people" not in match and (match.after().any("day_unit", "month", *CLOCK_WORDS) or "weak_number" in match["n"]):
        return None
    return {"head_count": min(match.value("n", "number"), 10**6)} if match.value("n", "number") else None


@COUNTS.rule("me plus n:number people?", "group? n:number word? plus me")
def others_and_me(match: Match) -> Tags | None:
    opens_a_clause = "group" not in match and match.after().tags.keys() == {"word"}
    if match.value("n", "number") >= 1000 or (opens_a_clause and match["me"].start > match["n"].start):
        return None  # "Since 7 and I can't think."
    return {"head_count": match.value("n", "number") + 1}


@COUNTS.rule("alone")
def alone(match: Match) -> Tags | None:
    return None if "plus" in match.after() else {"head_count": 1}


@COUNTS.rule("currency n:number|decimal", "n:number|decimal currency")
def money(match: Match) -> Tags | None:
    return {"money": round(_count(match) * 100)}


@ORDERS.rule("extra word? only n:number", "extra times_sign|in|to n:number")
@ORDERS.rule("n:number of? extra", "extra only? for only? n:number|head_count")
def quantity_of_an_extra(match: Match) -> Tags | None:
    token = match["n"]
    if token.start < match["extra"].start:
        is_something_else = "weak_number" in token or match.before().any(*LEADS)
    else:
        is_something_else = match.after().any(*CLOCK_WORDS[:3], "day_unit", "month") or "prior" in match.before()
    quantity = token.tags.get("number") or token.tags.get("head_count")
    return None if is_something_else else {"extra": match["extra"]["extra"], "quantity": min(quantity or 0, 10**6)}
