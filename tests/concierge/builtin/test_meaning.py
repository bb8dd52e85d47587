"""From tags to commands, with no network. Today is Tuesday 2 February."""

import pytest

from reservo_site.concierge.training.examples import read_example
from reservo_site.concierge.training.stating import stated_meaning

pytestmark = pytest.mark.any_database


def meaning(line, language="en"):
    return stated_meaning(read_example(line, language))


@pytest.mark.parametrize(
    ("days", "language", "repeat"),
    [
        ("[all next week]repeat except [weekends]not", "en", "unit=day weekdays=0,1,2,3,4 first=02-08 last=02-14"),
        ("[toda la otra semana]repeat", "es", "unit=day first=02-08 last=02-14"),
        ("[toda la semana]repeat", "es", "unit=day first=02-02 last=02-07"),
        (
            "[the first and third Thursday]repeat [until year end]until",
            "en",
            "unit=month weekdays=3 nths=1,3 last=12-31",
        ),
        ("[los 15 de cada mes]repeat, [un mes]count", "es", "unit=month day_number=15 lasting=1,month"),
        ("[three consecutive Sundays]repeat", "en", "weekdays=6 count=3"),
    ],
)
def test_a_series_is_read_whole(days, language, repeat):
    assert f"repeat({repeat})" in meaning(f"book: [Birch]room [10:00-11:00]start {days}", language)


@pytest.mark.parametrize(("start", "minutes"), [("in half an hour", 30), ("two hours from now", 120)])
def test_a_length_that_gives_the_start_counts_from_now(start, minutes):
    line = f"book: [Birch]room [{start}]start for [an hour]length"
    assert meaning(line) == f"Start(book room=Birch minutes=60 now ahead_minutes={minutes})"


@pytest.mark.parametrize(
    ("words", "minutes"), [("by 24 hours", 1440), ("a quarter", 15), ("45", 45), ("a week", 10080)]
)
def test_by_how_much_a_booking_moves(words, minutes):
    assert f"shift_minutes={minutes} " in meaning(f"move: delay it [{words}]later")


def test_a_room_that_is_left_alone_among_bookings_is_not_asked_for():
    assert "unclear" not in meaning("cancel+all: cancel all but the one in [Loft]not")
    assert "unclear=room" in meaning("book: any room but [Loft]not [tomorrow]day [at 3]start")


def test_a_fallback_in_a_clause_of_its_own_is_a_time():
    assert "start(03:00/15:00)|start(04:00/16:00)" in meaning("move: make it [3]start, | detail: else [4]or")


def test_a_value_that_nothing_replaces_is_not_taken_back():
    line = "book: [Birch]room [tomorrow]day [at 9 for an hour]old, sorry, [at 10]start"
    assert meaning(line) == "Start(book room=Birch day(02-03) start(10:00/22:00) minutes=60)"


def test_what_follows_a_retraction_is_about_the_same_thing():
    moved = meaning("cancel: cancel [Friday's]pick | retract: no wait, | detail: make it [1pm]start")
    assert moved == "Start(move start(13:00) selection(weekday=4))"
    mended = meaning("book: [Birch]room [at 9am]start | retract: forget that, | detail: [at 1pm]start")
    assert mended == "Start(book room=Birch start(13:00))"


def test_prices_in_two_sentences_are_two_requests_only_if_each_has_its_own_values():
    assert meaning("quote: Price [Birch]room. Compare [Loft]room and [Atlas]room.").count("Start(quote") == 2
    assert meaning("quote: Price [Birch]room. For [two hours]length.") == "Start(quote room=Birch minutes=120)"


def test_asked_how_long_a_bare_time_is_the_end():
    assert meaning("(asked book duration) detail: [3 pm]start") == "Set(book end(15:00))"
    assert meaning("(asked book duration) detail: [at 3 pm]start") == "Set(book start(15:00))"


def test_a_dotted_date_is_no_time():
    assert meaning("availability: free [the 11.03]day [at 11.30]start?").startswith(
        "Start(availability day(03-11) start(11:30"
    )
