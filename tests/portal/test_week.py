from datetime import date, time

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reservo_site.bookings.availability.week_grid import week_grid
from reservo_site.bookings.models import Equipment, OpeningHours, Room
from tests.support.space import NOW, book, client_for


def test_the_filters_narrow_the_rooms_and_a_week_shows_one_of_them(pro, basic):
    book(basic, "Boardroom", "03-05 10:00", "11:00", title="Secret merger")
    client, projector = client_for(pro), Equipment.objects.get(name_en="projector").pk

    def rooms(**asked):
        return [room.name for room in client.get("/rooms/", asked).context["rooms"]]

    assert rooms(seats=5) == ["Studio", "Boardroom"]
    assert rooms(equipment=projector) == ["Boardroom"]
    assert rooms(seats="many", equipment="x") == ["Focus", "Studio", "Boardroom"]
    assert "No room has those seats" in client.get("/rooms/", {"seats": 99, "view": "week"}).text
    week = client.get("/rooms/", {"equipment": projector, "view": "week", "room": "x"}).text
    assert (week.count("stretch busy"), "Secret" in week) == (1, False)


@pytest.mark.parametrize("first", [date(2027, 3, 25), date(2027, 10, 28)], ids=["spring", "autumn"])
def test_a_week_in_which_the_clocks_change_stays_in_line(space, first):
    OpeningHours.objects.update(opens=time(0), closes=time(0))
    week = week_grid(first, Room.objects.first(), now=NOW.replace(month=first.month))
    assert sum(cell.quarters for row in week.rows for cell in row.cells) == 7 * 96
    free = [(row.clock, cell.starts_at) for row in week.rows for cell in row.cells if cell.kind == "free"]
    assert free
    assert all(clock == start.astimezone(NOW.tzinfo).time() for clock, start in free)


def test_the_queries_of_a_page_do_not_grow_with_what_it_shows(pro, chat):
    def grow(number):
        Room.objects.create(name=f"Loft{number}", seats=2, rate_cents=100).equipment.set(Equipment.objects.all())
        book(pro, "Focus", f"03-0{3 + number} 10:00", "11:00")
        for text in ("Which rooms are there?", "What is free tomorrow?", "My bookings", "Book Studio"):
            chat.say(text)
        chat.say("Book Studio tomorrow 10 to 12. What if I don't show up?")

    def queries(address):
        with CaptureQueriesContext(connection) as made:
            assert chat.client.get(address).status_code == 200
        return len(made)

    pages = ["/rooms/?date=2027-03-04", "/rooms/?view=week", "/bookings/", "/statement/", f"/chat/{chat.id}/"]
    grow(0)
    few = [*map(queries, pages)]
    grow(1)
    assert [*map(queries, pages)] == few
