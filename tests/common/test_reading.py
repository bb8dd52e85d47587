from django.db import connection
from django.test.utils import CaptureQueriesContext

from reservo_site.bookings.models import Room, Space
from reservo_site.common.reading import reading_once
from tests.support.space import Chat, facts


def test_a_figure_is_shared_only_inside_the_block(space, django_assert_num_queries):
    with reading_once(), django_assert_num_queries(1):
        assert Space.load() is Space.load()
    with django_assert_num_queries(2):
        assert Space.load() is not Space.load()


def test_a_turn_reads_each_figure_once_and_never_its_own_trace(pro):
    chat = Chat(pro)
    with CaptureQueriesContext(connection) as made:
        assert chat.say("book Focus tomorrow 10 to 11")["trace"]["runs"]
    tables = ("bookings_space", "bookings_openinghours", "bookings_company", "agents_agentrun")
    assert [sum(f'FROM "{table}"' in query["sql"] for query in made) for table in tables] == [1, 1, 1, 0]


def test_the_next_turn_sees_what_staff_changed(pro):
    chat = Chat(pro)
    (before,) = facts(chat.say("how much is Focus for 2 hours?"), "quote", "price_cents")
    Room.objects.filter(name="Focus").update(rate_cents=2 * Room.objects.get(name="Focus").rate_cents)
    assert facts(chat.say("how much is Focus for 2 hours?"), "quote", "price_cents") == [2 * before]
