from datetime import date

import pytest

from reservo_site.bookings.availability.series import MOST_DATES, Rhythm, series_dates

WEDNESDAY = date(2027, 3, 3)


def dates(rhythm, *, first=WEDNESDAY, count=None, until=None, **more):
    return " ".join(f"{day:%m-%d}" for day in series_dates(rhythm, first=first, count=count, until=until, **more))


@pytest.mark.parametrize(
    ("rhythm", "expected"),
    [
        (Rhythm(), "03-03 03-10 03-17 03-24"),
        (Rhythm("day"), "03-03 03-04 03-05 03-06"),
        (Rhythm("day", weekdays=(0, 1, 2, 3, 4)), "03-03 03-04 03-05 03-08"),
        (Rhythm("day", every=7, weekdays=(0,)), "03-08 03-15 03-22 03-29"),
        (Rhythm(weekdays=(0, 3)), "03-04 03-08 03-11 03-15"),
        (Rhythm(every=2, weekdays=(1,)), "03-09 03-23 04-06 04-20"),
        (Rhythm("month"), "03-03 04-03 05-03 06-03"),
        (Rhythm("month", weekdays=(0,), nths=(1,)), "04-05 05-03 06-07 07-05"),
        (Rhythm("month", weekdays=(4,), nths=(-1,)), "03-26 04-30 05-28 06-25"),
        (Rhythm("month", weekdays=(3,), nths=(1, 3)), "03-04 03-18 04-01 04-15"),
        (Rhythm("month", month_end=True), "03-31 04-30 05-31 06-30"),
    ],
)
def test_each_rhythm_starts_on_the_first_date_that_suits_it(rhythm, expected):
    assert dates(rhythm, count=4) == expected


def test_the_last_date_is_inclusive_and_a_skipped_date_is_not_made_up():
    assert dates(Rhythm(), until=date(2027, 3, 17)) == "03-03 03-10 03-17"
    assert dates(Rhythm(), count=3, skip=[date(2027, 3, 10)]) == "03-03 03-17"
    assert dates(Rhythm(), until=date(2027, 3, 2)) == ""


def test_a_month_without_the_day_is_passed_over():
    assert dates(Rhythm("month"), first=date(2027, 3, 31), count=3) == "03-31 05-31 07-31"


def test_a_series_is_never_endless():
    assert len(series_dates(Rhythm("day"), first=WEDNESDAY, count=None, until=date.max)) == MOST_DATES + 1
    with pytest.raises(ValueError, match="rhythm"):
        Rhythm(every=0)
