"""From text to tokens and values: spelling, language, names and the grammar."""

from datetime import date, time, timedelta

import pytest
from hypothesis import example, given, strategies as st

from reservo_site.concierge.builtin.catalog import Catalog
from reservo_site.concierge.builtin.grammar import read_tokens
from reservo_site.concierge.builtin.grammar.patterns import Calendar
from reservo_site.concierge.builtin.language import detect_language
from reservo_site.concierge.builtin.tokens import respell
from reservo_site.concierge.builtin.vocabulary import LANGUAGES, vocabulary

TODAY = date(2027, 3, 2)
CATALOG = Catalog(rooms=(("Focus",), ("Sala Roble", "the big one")), plans=(("pro",),), extras=(("coffee", "café"),))


def read(text, language=None):
    language = language or detect_language(text) or "en"
    return read_tokens(text, language=language, catalog=CATALOG, calendar=Calendar(TODAY, day_first=language == "es"))


def values(text, tag, language=None):
    return [token[tag] for token in read(text, language) if tag in token]


@pytest.mark.parametrize(
    ("typed", "meant"), [("miercles", "miercoles"), ("xq", "porque"), ("mananaaa", "manana"), ("mesa", "mesa")]
)
def test_slips_are_mended_and_real_words_left(typed, meant):
    assert respell(typed, "es") == meant


@pytest.mark.parametrize(
    ("text", "language"), [("cuanto sale", "es"), ("how much is it", "en"), ("ok", None), ("Focus pro 3h", None)]
)
def test_language(text, language):
    assert detect_language(text, names=["Focus", "pro"]) == language


@pytest.mark.parametrize("text", ["la ROBLE", "sala roble", "the big one", "robel"])
def test_a_room_is_found_by_name_alias_or_near_miss(text):
    assert values(text, "room") == ["Sala Roble"]


@pytest.mark.parametrize(("text", "language"), [("unos cafecitos", "es"), ("some cofees", "en")])
def test_an_extra_is_found_as_a_diminutive_or_a_misspelt_plural(text, language):
    assert values(text, "extra", language) == ["coffee"]


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("por hora y media", 90),
        ("tres cuartos de hora", 45),
        ("for 1h30", 90),
        ("two and a half hours", 150),
        ("un par de horas", 120),
    ],
)
def test_lengths(text, minutes):
    assert values(text, "length") == [minutes]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("pasado mañana", "03-04"),
        ("mañana por la mañana", "03-03"),
        ("next Tuesday", "03-09"),
        ("a week on Thursday", "03-11"),
        ("on 2027.3.9", "03-09"),
        ("March 23 (Tue)", "03-23"),
        ("this Tuesday", "03-02"),
        ("el jueves de la semana que viene", "03-11"),
        ("el viernes 12 a las 4", "03-12"),
        ("the twenty first of April", "04-21"),
        ("para el 4/5", "05-04"),
        ("on 3/18", "03-18"),
        ("in a fortnight", "03-16"),
        ("Thursday week", "03-11"),
        ("el biernes", "03-05"),
        ("el jueves pasado", "02-25"),
    ],
)
def test_days(text, day):
    assert [f"{found.date:%m-%d}" for found in values(text, "day")] == [day]


@pytest.mark.parametrize("text", ["on 4/5", "Friday the 13th of March"])
def test_a_day_with_two_readings_keeps_both(text):
    assert values(text, "day")[0].rival


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("a la una menos cuarto", ["00:45", "12:45"]),
        ("a las 16 horas", ["16:00"]),
        ("at half two", ["02:30", "14:30"]),
        ("at 12 pm", ["12:00"]),
    ],
)
def test_times(text, readings):
    assert [f"{reading:%H:%M}" for reading in values(text, "start")[0].readings] == readings


@given(st.integers(0, 179), st.sampled_from(["%Y-%m-%d", "%d %B", "%A %B %d", "%b %d, %Y"]))
def test_any_bookable_day_reads_back(ahead, form):
    day = TODAY + timedelta(days=ahead)
    assert [(found.date, found.rival) for found in values(f"on {day.strftime(form)}", "day", "en")] == [(day, None)]


@given(st.integers(0, 23), st.sampled_from([0, 15, 30, 45]), st.sampled_from(["%H:%M", "%I:%M %p", "%I.%M%p"]))
def test_any_time_reads_back(hour, minute, form):
    assert time(hour, minute) in values(f"at {time(hour, minute).strftime(form)}", "start", "en")[0].readings


@given(st.text(max_size=300), st.sampled_from(LANGUAGES))
@example("9" * 2000, "en")
@example("1/" * 1000, "es")
@example("every 0 weeks", "en")
def test_no_text_crashes_the_grammar_and_no_token_is_out_of_place(text, language):
    assert all(0 <= token.start < token.end <= len(text) for token in read(text, language))


@pytest.mark.parametrize("table", ["plain", "parts", "equipment", "extras"])
def test_every_language_fills_the_same_tables(table):
    assert len({frozenset(vocabulary(language).data[table]) for language in LANGUAGES}) == 1
