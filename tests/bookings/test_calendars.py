from django.test import Client
from icalendar import Calendar


def test_an_empty_feed_has_a_component_and_no_event(pro):
    calendar = Calendar.from_ical(Client().get(f"/calendar/{pro.feed_key}.ics").text)
    assert ([part.name for part in calendar.subcomponents], calendar.get("method")) == (["VTIMEZONE"], None)
