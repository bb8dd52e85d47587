"""From tokens to commands, one stage at a time."""

from datetime import date, timedelta

import pytest

from reservo_site.bookings.selection import Description
from reservo_site.concierge.builtin.accounting import left_over
from reservo_site.concierge.builtin.continuing import meant_action
from reservo_site.concierge.builtin.doubting import label_for
from reservo_site.concierge.builtin.grouping import Ask, group_clauses
from reservo_site.concierge.builtin.learning.shipped import shipped
from reservo_site.concierge.builtin.policies import Library
from reservo_site.concierge.builtin.reader import Reader
from reservo_site.concierge.builtin.reading.bookings import read_selection
from reservo_site.concierge.builtin.reading.mentions import mentions_in, variants_of
from reservo_site.concierge.builtin.reading.stays import read_stays
from reservo_site.concierge.builtin.segmenting import Clause, split_clauses
from reservo_site.concierge.builtin.sentences import in_sentences
from reservo_site.concierge.builtin.weighing import weigh
from reservo_site.concierge.capability import registry
from reservo_site.concierge.details import Details
from reservo_site.concierge.dialogue.commands import AskFee, CannotHandle, Start
from reservo_site.concierge.dialogue.slots import Clock
from reservo_site.concierge.dialogue.state import State
from reservo_site.concierge.situation import Situation
from tests.concierge.builtin.test_grammar import TODAY, read
from tests.support.space import NOW

pytestmark = pytest.mark.any_database

PROPOSED = State("proposed", [Details(action="book", room="Focus", date=TODAY)])


def clauses(*pairs, sure=0.99):
    return [Clause(read(text, "en"), {label: sure}) for label, text in pairs]


def ask(label, text):
    (clause,) = clauses((label, text))
    return Ask(clause, [clause])


def test_segmenting_cuts_a_run_on_message():
    found = split_clauses(read("how much is focus for 2h do you allow dogs"), shipped())
    assert [(clause.phrase.typed, clause.label) for clause in found] == [
        ("how much is focus for 2h", "quote"),
        ("do you allow dogs", "policy"),
    ]


@pytest.mark.parametrize(
    ("label", "text", "weighed"),
    [
        ("offtopic", "the weather is lovely.", "chatter"),
        ("offtopic", "and order me a taxi", "offtopic"),
        ("policy", "but only if it rains", "condition"),
        ("chatter", "autocorrect, 10-11", "details"),
    ],
)
def test_weighing_reads_a_clause_against_the_request_before_it(db, label, text, weighed):
    both = [*clauses(("book", "book Focus tomorrow 10-12,")), *clauses((label, text), sure=0.8)]
    assert [clause.label for clause in weigh(both, State(), Library(shipped()))] == ["book", weighed]


def test_a_word_takes_its_role_from_the_message_around_it():
    message, learnt = read("the client cancelled on us again, cancel my Friday booking", "en"), shipped()
    roles = [learnt.roles.labels[row.argmax()] for row in learnt.roles_in(message)]
    assert [role for token, role in zip(message, roles, strict=True) if "cancel" in token.cues] == ["chatter", "cancel"]


@pytest.mark.parametrize(
    ("text", "label"),
    [("hold off on booking Focus", "keep"), ("Focus on Friday 2-4, what's the price", "quote"), ("book Focus", "book")],
)
def test_doubting_prefers_an_answer_to_a_doubtful_order(text, label):
    assert label_for(clauses(("book", text))[0], State(), is_outdone=False) == label


def test_a_sentence_that_was_cut_at_its_subject_is_joined_again():
    found = in_sentences(clauses(("details", "tomorrow's"), ("keep", "leave alone;"), ("cancel", "cancel Friday's")))
    assert [clause.label for clause in found] == ["keep", "cancel"]


def test_grouping_joins_details_drops_what_is_taken_back_and_hangs_conditions():
    reading = group_clauses(
        clauses(
            ("cancel", "cancel Thursday's."),
            ("retract", "Never mind."),
            ("book", "Book Focus tomorrow,"),
            ("details", "10 to 11,"),
            ("condition", "if it rains"),
        )
    )
    assert [(one.label, len(one.clauses), len(one.conditions)) for one in reading.asks] == [("book", 2, 1)]


@pytest.mark.parametrize(
    ("label", "text", "state", "meant"),
    [
        ("details", "at 5", PROPOSED, ("book", True)),
        ("move", "make it an hour later", PROPOSED, ("book", True)),
        ("quote", "how much is Focus?", PROPOSED, ("quote", False)),
        ("details", "Focus 3h?", State(), ("quote", False)),
        ("availability", "is Focus free for 2 hours on Friday?", State(), ("search", False)),
    ],
)
def test_continuing_tells_an_amendment_from_a_new_request(label, text, state, meant):
    assert meant_action(ask(label, text), state, only_asking=False) == meant


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("Monday and Friday", ["", "and"]),
        ("Monday, Thursday or Friday", ["", "or", "or"]),
        ("Monday, sorry, Friday", [""]),
        ("Monday, Friday", ["", ""]),
    ],
)
def test_values_are_linked_only_by_the_words_between_them(text, links):
    assert [variant.link for variant in variants_of(mentions_in(read(text, "en")))] == links


def test_reading_fills_slots_and_returns_the_values_that_none_took():
    phrase = read("book Focus tomorrow after 3 for an hour under $20", "en")
    (slots,), unused = read_stays(phrase, mentions_in(phrase), registry()["book"], base=None)
    assert (slots.room, slots.day.date, slots.after, slots.minutes) == ("Focus", TODAY + timedelta(1), Clock(3), 60)
    assert [phrase.typed_for(token) for token in unused] == ["$20"]


def test_reading_a_selection():
    phrase = read("my Wednesday bookings from March 24 on except the last", "en")
    selection, unused = read_selection(phrase, mentions_in(phrase))
    assert selection.wanted == (Description(weekday=2, first=date(2027, 3, 24), last=date.max),)
    assert (selection.unwanted[0].places, selection.several, unused) == ((-1,), True, [])


@pytest.mark.parametrize(
    ("text", "left"),
    [("could you kindly cancel my Thursday booking", []), ("cancel my locker on Thursday", ["locker"])],
)
def test_accounting_names_the_words_that_are_left_over(text, left):
    assert [one.typed for one in left_over(ask("cancel", text), "cancel", unused=[], learnt=shipped())] == left


def test_interpreting_ends_in_commands(pro):
    text = "Quote Focus for 3 hours. What if I don't show up? And cancel my gym membership"
    commands = Reader(text, Situation(pro, NOW)).commands
    assert [type(command) for command in commands][:2] == [Start, AskFee]
    assert not [one for one in commands[2:] if not isinstance(one, CannotHandle) and one.action != "policy"]
