"""Days, stretches of days, and counts of weeks."""

from contextlib import suppress
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from reservo_site.bookings.availability.plan_limits import monday_of
from reservo_site.bookings.billing.ledger import next_month
from reservo_site.bookings.stays import DAY
from reservo_site.concierge.builtin.grammar.amounts import CLOCK_WORDS
from reservo_site.concierge.builtin.grammar.patterns import Layer, Match
from reservo_site.concierge.builtin.tokens import Token
from reservo_site.concierge.builtin.vocabulary import Tags
from reservo_site.concierge.dialogue.slots import Day

DAYS = Layer()

WEEK = timedelta(weeks=1)
RECENT = timedelta(days=150)  # A date this little past is past; an older one means next year's.
YEARS = range(1990, 2101)
UNREAD: Tags = {"unread_day": True}
DATE_NUMBER = "d:number|ordinal"


def one_day(value: date | None, **more: object) -> Tags:
    return {"day": Day(value), **more} if value else UNREAD


def _towards(match: Match) -> Tags:
    """The Spanish "al" is an article that also says "to", and "del" one that says "of"."""
    return {mark: True for tag, mark in (("to", "towards"), ("to", "of_day"), ("of", "of_day")) if tag in match["the"]}


def period_of(first: date, last: date) -> Tags:
    return {"period": (first, last)}


def number_in(token: Token) -> int:
    return int(token.tags.get("number") or token.tags.get("ordinal") or 0)


def _on(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError, OverflowError):
        return date(year, month, day) if 1970 < year < 2900 else None
    return None


def in_year(month: int, day: int, today: date, year: int | None = None) -> date | None:
    if year is not None:
        return _on(year + 2000 if year < 100 else year, month, day)
    options = (_on(today.year + offset, month, day) for offset in (0, 1))
    return next((option for option in options if option and option >= today - RECENT), None)


def next_with_number(day: int, today: date) -> date | None:
    months = (today, next_month(today), next_month(next_month(today)))
    return next((option for m in months if (option := _on(m.year, m.month, day)) and option >= today), None)


def numbered_day(number: int, today: date) -> Tags:
    day = next_with_number(number, today)
    return {"day": Day(day, lacks="month"), "day_number": number} if day else UNREAD


def _month_end(day: date) -> date:
    return next_month(day) - DAY


def days_later(start: date, count: int, unit: int) -> date | None:
    return start + (relativedelta(months=count) if unit == 30 else count * unit * DAY) if count <= 1000 else None


def coming_month_of(month: int, today: date) -> tuple[date, date]:
    first = date(today.year + (month < today.month), month, 1)
    return first, _month_end(first)


def _stretch(today: date, unit: int, ahead: int) -> Tags | None:
    """The week or the month that is so many ahead of today's."""
    monday, first = monday_of(today) + ahead * WEEK, today + relativedelta(day=1, months=ahead)
    return {7: period_of(monday, monday + 6 * DAY), 30: period_of(first, _month_end(first))}.get(unit)


def _month_start(match: Match) -> date:
    """The first of the month that the match names, by name or as this or next month."""
    today = match.calendar.today
    near = next_month(today) if "next" in match["next"] else today.replace(day=1)
    return coming_month_of(match.value("month"), today)[0] if "month" in match else near


def starts_a_time(match: Match) -> bool:
    """Whether the number that the match ends with is the start of a time: "Monday 11-4", "Friday 2 pm"."""
    after, second = match.after(), match.after(2)
    ranges = after.any("dash", "to", "until") and second.any("number", "hm", "noon", "clock_hour")
    minutes = "and" in after and second.any("half", "quarter")
    return ranges or minutes or after.any("am", "pm", "oclock", "minus")


@DAYS.rule("the? feast:feast|holy_week")
def feast(match: Match) -> Tags:
    today, tags = match.calendar.today, match["feast"].tags

    def days_in(year: int) -> list[date]:
        if "holy_week" in tags:
            return [easter(year) + (int(digit) - 7) * DAY for digit in str(tags["holy_week"])]
        return [date(year, *divmod(tags["feast"], 100))]

    days = days_in(today.year + (days_in(today.year)[-1] < today))
    return period_of(*days) if days[1:] else one_day(days[0], dated=True)


@DAYS.rule("the? relative_day")
def relative(match: Match) -> Tags:
    return one_day(match.calendar.today + match.value("relative_day") * DAY)


@DAYS.rule("part:tonight", "this part:morning|afternoon|evening")
def part_of_today(match: Match) -> Tags:
    return one_day(match.calendar.today, **match["part"].only("morning", "afternoon", "evening"))


@DAYS.rule("the? day_word? this|next? weekday", "the? weekday next", "the? this next weekday", "every weekday")
def weekday(match: Match) -> Tags | None:
    if "next" in match and "day_unit" in match.after():
        return None
    today = match.calendar.today
    ahead = (match.value("weekday") - today.weekday()) % 7
    said_next = "next" in match or "next" in match["this"]
    is_today = ahead == 0 and "this" in match and not said_next
    is_bare = not (said_next or "this" in match)
    lacks = "next" if "following" in match["next"].tags | match["this"].tags else "week" * is_bare
    day = Day(today + (ahead or (0 if is_today else 7)) * DAY, None, True, is_bare and not ahead, lacks)
    is_possessive = match["weekday"].end - match["weekday"].start > len(match["weekday"].text) > 5  # "Friday's".
    repeats = "every" in match or ("weekly_weekday" in match["weekday"] and not is_possessive)
    return {"day": day, **_towards(match)} | ({"repeats": True} if repeats else {})


@DAYS.rule("the|the_hour? day_unit which:next pause? the? weekday", "the? weekday of? which:next_week")
@DAYS.rule("the|the_hour? which:this|next day_unit pause? on? the? weekday")
@DAYS.rule("the? weekday pause? of? the|the_hour? day_unit which:next")
@DAYS.rule("the? weekday pause? of|in? the|the_hour? which:this|next day_unit")
def weekday_of_a_week(match: Match) -> Tags | None:
    if match["day_unit"].tags.get("day_unit", 7) != 7:
        return None
    if "next_week" in match["which"]:
        return UNREAD  # "El viernes de la otra semana" is a week further off in some countries.
    monday = monday_of(match.calendar.today) + ("next" in match["which"]) * WEEK
    return one_day(monday + match.value("weekday") * DAY, week_of=monday)


@DAYS.rule(f"month dash|slash? the? {DATE_NUMBER}", f"month the? {DATE_NUMBER} pause|of? year:number")
@DAYS.rule(f"the? day_word? {DATE_NUMBER} of|dash|slash? month of|dash|slash|pause? year:number")
@DAYS.rule(f"the? day_word? {DATE_NUMBER} day_word? of|dash|slash? month")
def month_and_day(match: Match) -> Tags | None:
    year = match["year"].tags.get("number")
    month_first = match["month"].start < match["d"].start
    if (year is not None and year not in YEARS) or number_in(match["d"]) > 1000:
        return None
    if "weekday" in match["month"] and "of" not in match and (month_first or match.after().any("at", "from")):
        return None  # "mar 9" is Tuesday the ninth.
    if "weak_number" in match["d"] and "the" not in match and "of" not in match:
        return None
    day = in_year(match.value("month"), number_in(match["d"]), match.calendar.today, year)
    return one_day(day, dated=True, **_towards(match))


@DAYS.rule(f"the? day_word? {DATE_NUMBER} of the? day_unit next")
@DAYS.rule(f"the? day_word? {DATE_NUMBER} day_word? of the? next day_unit")
@DAYS.rule(f"the? day_word? {DATE_NUMBER} of the? this day_unit")
def day_of_a_month(match: Match) -> Tags | None:
    day = _on((month := _month_start(match)).year, month.month, number_in(match["d"]))
    return one_day(day, dated=True) if match.value("day_unit") == 30 else None


@DAYS.rule("the? which:ordinal|last weekday of|in month", "the? which:ordinal|last weekday of|in next|this day_unit")
def nth_weekday(match: Match) -> Tags:
    first = _month_start(match)
    days = [day for n in range(_month_end(first).day) if (day := first + n * DAY).weekday() == match.value("weekday")]
    position = match["which"].tags.get("ordinal", len(days))
    return one_day(days[position - 1] if 0 < position <= len(days) else None)


@DAYS.rule("the|the_hour? which:ordinal|last day_unit of|in month")
def week_of_a_month(match: Match) -> Tags | None:
    first, place = _month_start(match), match["which"].tags.get("ordinal", 0)
    begins = first + (place - 1) * WEEK if place > 0 else _month_end(first) - 6 * DAY
    return period_of(begins, begins + 6 * DAY) if match.value("day_unit") == 7 and 0 <= place < 5 else None


@DAYS.rule(f"the day_word? {DATE_NUMBER}", f"day_word {DATE_NUMBER}", "d:ordinal")
def day_number(match: Match) -> Tags | None:
    token = match["d"]
    if not 0 < number_in(token) <= 31 or "weak_number" in token or match.after().any(*CLOCK_WORDS[:3], "people"):
        return None
    is_a_first_of_the_month = match.before().any("on", "from", "until", "day") or match.after().any("rhythm")
    is_the_word_first = token.tags.get("ordinal") == 1 and "digits" not in token
    if is_the_word_first and not (is_a_first_of_the_month or "day_word" in match):
        return None  # "The first free slot."
    if "ordinal" in token and "digits" not in token and not ("the" in match or "day" in match.before()):
        return None
    may_count = "the" in match and "for_days" not in match["the"] and "number" in token
    if may_count and (starts_a_time(match) or "on" not in match.before()):
        return None  # "the 3 rooms", "the 10-12 slot"
    if "ordinal" in token and ("weak_number" in match.after() or "option" in match.after()):
        return None
    return numbered_day(number_in(token), match.calendar.today) | token.only("ordinal", "digits") | _towards(match)


@DAYS.rule("iso")
def iso(match: Match) -> Tags:
    return one_day(_on(*match["iso"]["iso"]), dated=True)


@DAYS.rule("the? hm")
def dotted(match: Match) -> Tags | None:
    """Nobody books at 11.03, so it is the eleventh of March."""
    day, month = match["hm"]["hm"]
    is_a_date = "." in match["hm"].text and month % 5 and (found := in_year(month, day, match.calendar.today))
    return one_day(found, dated=True) if is_a_date else None


@DAYS.rule("the? slashed")
def numeric(match: Match) -> Tags:
    first, second, *year = match["slashed"]["slashed"]
    calendar = match.calendar
    orders = [(second, first)] if calendar.day_first else [(first, second), (second, first)]
    readings = [day for month, n in orders if (day := in_year(month, n, calendar.today, *year))]
    bookable = [day for day in readings if 0 <= (day - calendar.today).days <= calendar.days_ahead]
    likely = list(dict.fromkeys(bookable or readings[:1]))
    return {"day": Day(likely[0], rival=likely[1] if likely[1:] else None), "dated": True} if likely else UNREAD


@DAYS.rule("in n:number|article day_unit hence?", "n:number|article day_unit hence")
def some_time_from_now(match: Match) -> Tags | None:
    if "in" not in match and "relative" in match["hence"]:
        return None
    later = days_later(match.calendar.today, match["n"].tags.get("number", 1), match.value("day_unit"))
    return one_day(later, weeks_on=match.value("day_unit") in (7, 14))


@DAYS.rule("the|the_hour? which:this|next day_unit", "the|the_hour? day_unit which:next")
def week_or_month(match: Match) -> Tags | None:
    return _stretch(match.calendar.today, match.value("day_unit"), "next" in match["which"])


@DAYS.rule("the? which:next_week|month_end|year_end")
def named_stretch(match: Match) -> Tags | None:
    today = match.calendar.today
    if "next_week" in match["which"]:
        return _stretch(today, 7, 1)
    return period_of(today, _month_end(today if "month_end" in match["which"] else today.replace(month=12)))


@DAYS.rule("the_hour day_unit")
def the_whole_week(match: Match) -> Tags | None:
    sunday = monday_of(today := match.calendar.today) + 6 * DAY
    return period_of(today, sunday) if "rhythm" in match.before() and match.value("day_unit") == 7 else None


@DAYS.rule("previous unit:day_unit|weekday", "the|the_hour? unit:day_unit|weekday previous")
def gone_by(match: Match) -> Tags | None:
    today, unit = match.calendar.today, match["unit"]
    is_a_place = "the" not in match and match.before().any("the", "own")
    if is_a_place or match.after().any("of", "in", "of_the_month"):
        return None  # "The last week of May", "my last Friday booking".
    if "weekday" in unit:
        return one_day(today - ((today.weekday() - unit["weekday"]) % 7 or 7) * DAY)
    return _stretch(today, unit["day_unit"], -1)


@DAYS.rule("the? day_unit beyond next")
def the_one_after_next(match: Match) -> Tags | None:
    return _stretch(match.calendar.today, match.value("day_unit"), 2) or UNREAD


@DAYS.rule("the|the_hour day_unit side:beyond|beyond_of|prior|prior_of", "side:eve")
def the_one_beside(match: Match) -> Tags | None:
    """ "The week after" is said of another day, which the dialogue knows."""
    if match.after().any("the", "of", "weekday", "relative_day", "number", "holiday", "next", "month", "the_hour"):
        return None
    side = "earlier" if match["side"].any("prior", "prior_of", "eve") else "later"
    return {"days_count": 1, "unit_days": match["day_unit"].tags.get("day_unit", 1), "side": side}


@DAYS.rule("of_the_month next|previous")
def month_beside(match: Match) -> Tags | None:
    return _stretch(match.calendar.today, 30, 1 if "next" in match["next"] else -1)


@DAYS.rule("month", "month of? year:number", "the? end_of the? month", "the? end_of|rest_of the|this? day_unit")
def whole_month(match: Match) -> Tags | None:
    if "year" in match and match["year"]["number"] not in YEARS:
        return None
    if "weak_date" in match["month"] and len(match.named) == 1 and not match.before().any("in", "of", "until", "for"):
        return None
    if match["day_unit"].tags.get("day_unit") == 7 and "rest_of" in match["end_of"]:
        return period_of(match.calendar.today, monday_of(match.calendar.today) + 6 * DAY)
    if "day_unit" in match and match.value("day_unit") != 30:
        return UNREAD
    first = _month_start(match)
    first = first.replace(year=match["year"].tags.get("number", first.year))
    return period_of(first, _month_end(first)) | {"year": "year" in match}


@DAYS.rule(f"from|between? month first:number|ordinal to|until|dash the? {DATE_NUMBER}")
@DAYS.rule(f"from|between|for the? first:number|ordinal to|until|and|dash the? {DATE_NUMBER} of? month")
def days_of_a_month(match: Match) -> Tags | None:
    is_a_list = "and" in match["to"] and "between" not in match["from"]
    if is_a_list or match.after().any(*CLOCK_WORDS) or "weekday" in match["month"]:
        return None
    first, last = (in_year(match.value("month"), number_in(match[n]), match.calendar.today) for n in ("first", "d"))
    return period_of(first, last) | {"dated_span": True} if first and last and first < last else None


@DAYS.rule("next? n:number next? in_a_row? weekday", "for n:article unit:day_unit")
@DAYS.rule("next? n:number next? in_a_row? unit:day_unit|times")
def count_of_weeks(match: Match) -> Tags | None:
    count, today = match["n"].tags.get("number", 1), match.calendar.today
    if not 0 < count < 1000:
        return None
    if "weekday" in match:
        if match.before().any("dash", "to", "until", "at", "the_hour") and "weekly_weekday" not in match["weekday"]:
            return None  # "6-8 next Monday"
        counts = "weekly_weekday" in match["weekday"] or match.before().any("for", "every")
        if not (counts or "in_a_row" in match.after() or ("next" in match and match["next"].start < match["n"].start)):
            return None
        ahead = (match.value("weekday") - today.weekday()) % 7
        return {"weeks": count, "repeats": True, "day": Day(today + (ahead or 7) * DAY, None, True, ahead == 0)}
    unit = match["unit"].tags.get("day_unit", 7)
    if "next" in match and match["next"].start > match["n"].start and not match.before().any("the_hour"):
        return None  # "for 14 next month", but "las 4 próximas semanas"
    counted = {"occurrences": count, **match["next"].only("next")} if "times" in match["unit"] else {}
    return {"days_count": count, "unit_days": unit, **counted} | ({"weeks": count} if unit == 7 else {})


@DAYS.rule("the|this? next? weekend", "the weekend next")
def weekend(match: Match) -> Tags:
    today = match.calendar.today
    saturday = monday_of(today) + 5 * DAY + ("next" in match and today.weekday() >= 5) * WEEK
    return period_of(saturday, saturday + DAY)


@DAYS.rule("each n:number|ordinal weekday")
def unread_rhythm(match: Match) -> Tags | None:
    """ "Every third Monday" may be monthly, or every three weeks."""
    return {"other_rhythm": True} if number_in(match["n"]) > 1 else None
