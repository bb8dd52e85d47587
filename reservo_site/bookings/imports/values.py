"""Dates and times as they stand in people's files."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, time, timedelta
from functools import cache

from babel.dates import get_day_names, get_month_names
from django.conf import settings
from django.utils.translation import gettext as _

from reservo_site.common.text import fold

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
SPREADSHEET_EPOCH = date(1899, 12, 30)
TIME_AFTER_A_DATE = re.compile(r"[ t,]+\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]\.? ?m\.?|z|[+-]\d\d:?\d\d)?$")
NUMERIC = re.compile(r"(\d\d?)([-/. ]+)(\d\d?)[-/. ]+(\d{4}|\d\d)\.?")
CLOCK = re.compile(r"(\d\d?)(?:[:.h]?(\d\d))?(?::00(?:\.0+)?)? ?(?:([ap])\.? ?m\.?|h|hs|hrs?\.?|horas)?")


class BadValue(Exception):
    pass


def _bare(text: str) -> str:
    return TIME_AFTER_A_DATE.sub("", fold(text).lstrip("'"))


def date_order_shown_by(texts: Iterable[str]) -> str:
    """The order that a file's numeric dates prove, or "" if they prove none or both."""
    found = [match for text in texts if (match := NUMERIC.fullmatch(_bare(text)))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in found)
    month_first = any(int(match[3]) > 12 for match in found)
    return "" if day_first == month_first else DAY_FIRST if day_first else MONTH_FIRST


@cache
def _names() -> tuple[dict[str, int], set[str]]:
    """Months by name, and the other words that a written date may hold."""
    months, ignored = {"sept": 9, "sep": 9, "setiembre": 9}, {"de", "del", "of", "the", "st", "nd", "rd", "th", "o"}
    for language, _label in settings.LANGUAGES:
        for width in ("wide", "abbreviated"):
            months |= {fold(name).strip("."): n for n, name in get_month_names(width, locale=language).items()}
            ignored |= {fold(name).strip(".") for name in get_day_names(width, locale=language).values()}
    return months, ignored


def _year(digits: str) -> int:
    return int(digits) + (2000 if len(digits) == 2 else 0)


def read_date(text: str, *, order: str) -> date:
    day = _any_date(text, order)
    if day is None or not 2000 <= day.year < 2100:
        raise BadValue(_("“%(value)s” is not a date. Write it like 2027-03-15.") % {"value": text})
    return day


def _any_date(text: str, order: str) -> date | None:
    bare = _bare(text)
    with suppress(ValueError):
        if found := re.fullmatch(r"(\d{4})[-/. ](\d\d?)[-/. ](\d\d?)|(\d{4})(\d\d)(\d\d)", bare):
            return date(*(int(part) for part in found.groups() if part))
        if found := re.fullmatch(r"([4-7]\d{4})([.,]0+)?", bare):
            return SPREADSHEET_EPOCH + timedelta(days=int(found[1]))
        if found := NUMERIC.fullmatch(bare):
            first, second = int(found[1]), int(found[3])
            if not order and first != second and max(first, second) <= 12:
                raise BadValue(
                    _("“%(value)s” could be day/month or month/day. Choose the date order, or write 2027-03-15.")
                    % {"value": text}
                )
            month_first = order == MONTH_FIRST or (not order and second > 12)
            return date(_year(found[4]), *((first, second) if month_first else (second, first)))
        months, ignored = _names()
        words, numbers = re.findall(r"[a-z]+", bare), re.findall(r"\d+", bare)
        named = [months[word] for word in words if word in months]
        if named and len(numbers) == 2 and set(words) <= months.keys() | ignored:
            day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
            return date(_year(year[:4]), named[-1], int(day[:3]))
    return None


def read_clock(text: str) -> time:
    bare = re.sub(r"^'|^\d{4}-\d\d-\d\d[t ]", "", fold(text))
    with suppress(ValueError):
        if re.fullmatch(r"0[.,](\d|\d{3,})", bare):  # A spreadsheet's fraction of a day.
            return time(*divmod(round(float(bare.replace(",", ".")) * 1440), 60))
        if found := CLOCK.fullmatch(bare):
            hour, minute = int(found[1]), int(found[2] or 0)
            if found[3] and hour <= 12:
                hour = hour % 12 + 12 * (found[3] == "p")
            return time(0 if (hour, minute) == (24, 0) else hour, minute)
    raise BadValue(_("“%(value)s” is not a time. Write it like 09:30.") % {"value": text})
