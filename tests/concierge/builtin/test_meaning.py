"""From tags to commands, with no network. Today is Tuesday 2 February."""

import pytest

from reservo_site.concierge.training.examples import read_example
from reservo_site.concierge.training.stating import stated_meaning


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


@pytest.mark.parametrize(
    "line",
    [
        "availability: when is [Birch]room free [on Friday]day? | book: I need it for [two hours]length",
        "book: I need [Birch]room for [two hours]length [on Friday]day. | search: What have you got?",
    ],
)
def test_a_wish_with_no_start_beside_a_question_is_one_search(line):
    assert meaning(line) == "Start(search room=Birch day(02-05) minutes=120)"


@pytest.mark.parametrize("start", ["now", "at 4"])
def test_an_order_after_a_question_about_one_time_stays_an_order(start):
    line = f"availability: is [Birch]room free [{start}]start? | book: then take it for [an hour]length"
    assert meaning(line).endswith("; Start(book minutes=60)")


def test_a_fallback_comes_second_wherever_it_stands():
    assert meaning("book: [Loft]or will do if [Birch]room is taken") == "Start(book room=Birch|room=Loft)"
    assert meaning("book: book it, | detail: or else [Loft]or") == "Start(book |room=Loft)"


@pytest.mark.parametrize("words", ["[coffee]extra, we are [four]people", "[coffee]extra please, [four]extra will do"])
def test_a_quantity_may_stand_apart_from_its_extra(words):
    assert meaning(f"edit: add {words}") == "Start(edit extras=coffee,4 selection())"


@pytest.mark.parametrize("words", ["[all day]start, [9 to 5]start", "[at 9]start, [from 9 to 5]start"])
def test_a_time_that_is_restated_is_one_stay(words):
    assert meaning(f"book: [Birch]room {words}") == "Start(book room=Birch start(09:00/21:00) end(05:00/17:00))"


def test_a_name_before_an_address_is_its_owner_and_one_that_is_listed_beside_it_is_not():
    assert "guests=ps@example.com " in meaning("edit: invite [Pilar]guest, who is at [ps@example.com]guest")
    assert "guests=ps@example.com,Luis " in meaning("edit: invite [Luis]guest and [ps@example.com]guest")


def test_a_number_that_starts_a_series_is_no_time():
    assert "start(" not in meaning("book: [Mondays]repeat from the [15]from")
    assert "start(" not in meaning("book: [Mondays]repeat from this [one]from")


def test_a_statement_is_of_the_month_that_is_named():
    assert meaning("statement: la factura [del mes pasado]day, para [hoy]day", "es") == "Start(statement month=01-01)"


def test_a_move_that_takes_two_sentences_is_one():
    line = "move: put [Friday's]pick on [Monday]day, | move: and [at five]start instead of [in the morning]pick"
    assert meaning(line).count("Start(") == 1


@pytest.mark.parametrize(
    ("line", "language", "part"),
    [
        ("search: [una hora]length [antes del mediodía]until", "es", "before(12:00)"),
        ("book: [at 2pm]start, | talk: we must be gone [by 3.15]end", "en", "start(14:00) end(03:15/15:15)"),
        ("move+all: move all [three]pick [to 14:00]start", "en", "start(14:00) several selection(several count=3)"),
    ],
)
def test_a_time_is_read_by_its_role(line, language, part):
    assert part in meaning(line, language)


@pytest.mark.parametrize(
    ("line", "language", "part"),
    [
        ("book: [a las siete]start [hora y media]length", "es", "start(07:00/19:00) minutes=90"),
        ("book: [a las siete y media]start [una hora]length", "es", "start(07:30/19:30) minutes=60"),
        ("book: [el viernes 17]day [de 9 a 10]start", "es", "(book day(02-17?) start(09:00/21:00) end(10:00/22:00))"),
        ("book: [cada otro lunes]repeat", "es", "every=2 weekdays=0"),
        ("book: [every day]repeat [until the 28th]until, not [Sundays]not", "en", "weekdays=0,1,2,3,4,5 last=02-28"),
        ("cancel+all: [from 7 April]from [to the 18th]until", "en", "first=04-07 last=04-18"),
        ("cancel+all: [from the 3rd]from [to 5 March]until", "en", "first=03-03 last=03-05"),
        ("cancel+all: all in [the first week of May]pick", "en", "first=05-01 last=05-07 several"),
        ("cancel: the one [on the ninth]pick", "en", "selection(day_number=9)"),
        ("search: [an hour]length [this week]day, not [Thursday]not", "en", "other_days=02-03,02-05,02-06,02-07"),
        ("edit: [lunch for 12]extra, or rather [seven]extra", "en", "extras=lunch,7"),
        ("edit: [almuerzo]extra: [8]extra, [tintico]extra: [12]extra", "es", "extras=lunch,8,coffee,12"),
        ("book: [at five and a half]start", "en", "start(05:30/17:30)"),
        ("search: un hueco [de 1h30]length", "es", "minutes=90"),
        ("cancel+all: all [next week]pick, not [this Thursday]not", "en", "unwanted=days=02-04"),
        ("(proposed move) no: no wait [11:30]start", "en", "Set(move start(11:30/23:30))"),
        ("why: y esos [43,50 euros]money", "es", "amount_cents=4350"),
    ],
)
def test_neighbouring_values_keep_their_own_meanings(line, language, part):
    assert part in meaning(line, language)


def test_a_cancellation_never_grows_to_every_week():
    assert "every_week" not in meaning("cancel+all: all of [Thursday's]pick but the [payroll]not call")
    assert "weekday" not in meaning("cancel: of my [Mondays]pick, [the 8th]pick and [the 22nd]pick")
    assert meaning("cancel+all: clear my whole [week]pick") == "CannotHandle(nearest=cancel)"


def test_an_extra_that_the_space_lacks_is_named_beside_one_that_it_has():
    assert meaning("edit: add [six coffees]extra and [ten croissants]extra") == "CannotHandle(nearest=edit)"


def test_rooms_are_compared_with_the_same_extras():
    assert meaning("quote: [Birch]room and [Loft]room with [coffee for 4]extra").count("coffee,4") == 2


def test_an_extra_for_a_booking_that_the_same_message_asks_for_goes_on_it():
    line = "book: [Birch]room [on Friday]day [at 3]start, | edit: and [Friday's]pick with [coffee for 6]extra"
    assert meaning(line) == "Start(book room=Birch day(02-05) start(03:00/15:00) extras=coffee,6)"


def test_a_yes_beside_talk_of_another_length_is_no_plain_yes():
    assert meaning("(proposed book) yes: Yes. | talk: We mean to be there all day.") == "yes_and"
    assert meaning("(proposed book) yes: Yes. | talk: My client lands on Monday.") == "yes"


@pytest.mark.parametrize(
    "line",
    [
        "book: [Birch]room [on Friday]day [at 3]start, | move: and put my [Friday]pick booking in [Loft]room",
        "move: put the [9am]pick in [Loft]room, | move: and the [4pm]pick [an hour]later",
    ],
)
def test_changes_to_two_bookings_stay_apart(line):
    assert meaning(line).count("Start(") == 2


def test_nothing_that_picks_bookings_drops_out():
    assert meaning("cancel+all: cancel my [Mondays]pick and [the 10th]pick") == "CannotHandle(nearest=cancel)"
    assert "hours=" in meaning("cancel+all: cancela [todas las tardes]pick", "es")
