"""Days that take their meaning from the words and the other days beside them."""

from contextlib import suppress
from datetime import timedelta

from reservo_site.bookings.availability.plan_limits import monday_of
from reservo_site.bookings.stays import DAY
from reservo_site.concierge.builtin.grammar.days import (
    UNREAD,
    days_later,
    next_with_number,
    number_in,
    one_day,
    period_of,
    starts_a_time,
)
from reservo_site.concierge.builtin.grammar.patterns import Layer, Match
from reservo_site.concierge.builtin.vocabulary import Tags
from reservo_site.concierge.dialogue.slots import Day

COMPOUND_DAYS, LISTED_DAYS = Layer(), Layer()

FAR = timedelta(days=1000)  # No space takes bookings further ahead.


@COMPOUND_DAYS.rule("days_count from|past|on? day", "article day_unit from|past|on? day")
def some_time_from_a_day(match: Match) -> Tags | None:
    day = match["day"]["day"]
    if "starting" in match["from"] or any(token.any("repeats", "rhythm", "occurrences") for token in match.tokens):
        return None  # "Six weeks starting tomorrow" counts a series.
    if "on" in match["from"] and (match.before().any("for", "deadline") or "article" not in match):
        return None  # "A week on Thursday" is a day, and "two days on Thursday" is not.
    count = match["days_count"].tags.get("days_count", 1)
    unit = match["days_count"].tags.get("unit_days") or match.value("day_unit")
    return one_day(days_later(day.date, count, unit))


@COMPOUND_DAYS.rule("first:day pause? second:day", "first:day pause:opens second:day closes")
def one_day_said_twice(match: Match) -> Tags | None:
    """ "Friday the 26th", "mañana miércoles", "Tuesday in two weeks". If the two disagree, the member is asked."""
    first, second = match["first"], match["second"]
    if first["day"].by_weekday == second["day"].by_weekday or "repeats" in first or "repeats" in second:
        return None
    if "towards" in second:
        return None  # "de mañana al viernes"
    named, other = (first, second) if first["day"].by_weekday else (second, first)
    weekday, day = named["day"].date.weekday(), other["day"]
    if other.tags.get("weeks_on"):
        return one_day(monday_of(day.date) + weekday * DAY)
    options = [day.date, day.rival]
    if "day_number" in other:
        options.append(next_with_number(other["day_number"], day.date + DAY))
    if agreeing := [option for option in options if option and option.weekday() == weekday]:
        return one_day(agreeing[0], dated=True, **first.only("towards"))
    is_a_list = "pause" in match and not other.any("dated", "day_number")  # "Tomorrow, Friday and Monday."
    return None if is_a_list else {"day": Day(day.date, rival=named["day"].date)}


@COMPOUND_DAYS.rule("the|the_hour day_unit of? day")
def the_week_of(match: Match) -> Tags | None:
    monday = monday_of(match["day"]["day"].date)
    is_of_it = "of" in match or "of_day" in match["day"]
    return period_of(monday, monday + 6 * DAY) if is_of_it and match.value("day_unit") == 7 else None


@COMPOUND_DAYS.rule("day day_unit")
def a_week_on(match: Match) -> Tags | None:
    """ "Thursday week" is a week after the coming one."""
    day, days = match["day"]["day"], match.value("day_unit")
    is_meant = day.by_weekday and days in (7, 14) and not match.calendar.day_first and "repeats" not in match["day"]
    return one_day(day.date + days * DAY) if is_meant and not match.after().any("beyond", "number") else None


@COMPOUND_DAYS.rule("day d:number")
def weekday_and_number(match: Match) -> Tags | None:
    day, number = match["day"]["day"], number_in(match["d"])
    is_a_list = match.after().any("and", "pause") and "number" in match.after(2)  # "Los lunes 15 y 22."
    if not day.by_weekday or starts_a_time(match) or "weak_number" in match["d"]:
        return None
    if "repeats" in match["day"] and not (is_a_list and match.calendar.day_first):
        return None
    first = next_with_number(number, match.calendar.today)
    time_follows = match.after().any("at", "from") or match.after(2).any("at", "from", "the_hour")
    options = [first, first and next_with_number(number, first + DAY)]
    agreeing = [option for option in options if option and option.weekday() == day.date.weekday()]
    if agreeing and (time_follows or match.calendar.day_first or number > 12):
        return one_day(agreeing[0], dated=True, **match["day"].only("towards"))
    if first and (number > 23 or ((time_follows or " " in match["day"].text) and match.calendar.day_first)):
        return {"day": Day(first, rival=day.date)}
    return None


@COMPOUND_DAYS.rule("from|between? first:day to|until|dash|and? last:day")
def from_one_day_to_another(match: Match) -> Tags | None:
    first, last = match["first"], match["last"]
    joined = match["to"].any("to", "until", "dash") or "between" in match["from"] or "towards" in last
    if not joined or not (first.any("dated", "day_number") and last.any("dated", "day_number")):
        return None
    begins, ends = first["day"].date, last["day"].date
    if "dated" in first and "day_number" in last:  # The month is said once for both.
        ends = next_with_number(last["day_number"], begins) or begins
    elif "dated" in last and first.tags.get("day_number", 31) < ends.day:
        begins = ends.replace(day=first["day_number"])
    return period_of(begins, ends) | {"dated_span": True} if begins < ends and not first["day"].rival else None


@COMPOUND_DAYS.rule("the? day_word? side:prior|beyond day", "the? day_word? side:prior_of|beyond_of day:of_day")
def beside_a_day(match: Match) -> Tags | None:
    """ "The day before Friday" is a day, and "before Friday" a stretch of them."""
    day, today = match["day"].tags.get("day"), match.calendar.today
    if day is None or day.rival:
        return UNREAD
    is_before = match["side"].any("prior", "prior_of")
    if "day_word" in match:
        return one_day(day.date + (-DAY if is_before else DAY))
    first, last = (today, day.date - DAY) if is_before else (day.date + DAY, day.date + FAR)
    return period_of(first, last) | {"open": True}


@COMPOUND_DAYS.rule("day beyond next", "day of the_hour article day_unit", "day of|in? period")
@COMPOUND_DAYS.rule("holiday day", "day of|prior|beyond|prior_of|beyond_of? the|the_hour? holiday")
def weekday_of_another_week(match: Match) -> Tags | None:
    """ "Easter Monday", "Friday after next" and "un viernes de abril" are not the coming one."""
    day, period = match["day"]["day"], match["period"].tags.get("period")
    is_of_a_series = any(token.any("repeats", "rhythm", "weeks", "every") for token in match.tokens)
    if not day.by_weekday or (is_of_a_series and "holiday" not in match):
        return None
    return None if period and period[0] <= day.date <= period[1] else UNREAD


@COMPOUND_DAYS.rule("day")
def weekday_of_the_same_week(match: Match) -> Tags | None:
    """In "Thursday and Friday next week", the week is said once for both."""
    day = match["day"]["day"]
    for look, direction in ((match.after, 1), (match.before, -1)):
        distance = 1
        while look(distance).any("and", "or", "pause") and "day" in (other := look(distance + 1)):
            if day.by_weekday and "week_of" in other:
                meant = other["week_of"] + day.date.weekday() * DAY
                is_in_order = (other["day"].date - meant).days * direction > 0
                return one_day(meant) if is_in_order else None
            distance += 2
    return None


@LISTED_DAYS.rule("the? d:number|day_number")
def day_of_the_same_month(match: Match) -> Tags | None:
    """In "March 10, 17 and 31" and "el 8 y el 15 de abril", the month is said once for all."""
    number = match["d"].tags.get("day_number") or number_in(match["d"])
    is_bare = "day" not in match["d"]
    goes_on = match.after().any("and", "or", "pause") and match.after(2).any("number", "day")
    is_listed = "digits" in match["d"] and (goes_on or match.before().any("and", "or"))
    is_a_time = match.before().any("to", "dash", "until", "at", "the_hour")
    if is_bare and (is_a_time or not is_listed or (starts_a_time(match) and "to" not in match.after())):
        return None
    for look, direction in ((match.before, -1), (match.after, 1)):
        distance = 1
        while look(distance).any("and", "or", "pause") and look(distance + 1).any("number", "day"):
            other = look(distance + 1)
            has_a_month = "dated" in other or (is_bare and "day_number" in other)
            if has_a_month and (other["day"].date.day - number) * direction > 0:
                with suppress(ValueError):
                    return one_day(other["day"].date.replace(day=number), dated=True)
            distance += 2
    return None
