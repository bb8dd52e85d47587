from django.test import Client
from icalendar import Calendar

from reservo_site.bookings import actions
from tests.support.space import NOW, book


def test_an_empty_feed_has_a_component_and_no_event(pro):
    calendar = Calendar.from_ical(Client().get(f"/calendar/{pro.feed_key}.ics").text)
    assert ([part.name for part in calendar.subcomponents], calendar.get("method")) == (["VTIMEZONE"], None)


def test_the_feed_leaves_out_what_was_cancelled_or_missed(pro):
    kept, cancelled, missed = (book(pro, "Focus", f"03-0{day} 10:00", "11:00") for day in (3, 4, 5))
    actions.cancel_booking(booking=cancelled, by=pro, now=NOW)
    pro.bookings.filter(pk=missed.pk).update(status="no_show")
    calendar = Calendar.from_ical(Client().get(f"/calendar/{pro.feed_key}.ics").text)
    assert [event["uid"] for event in calendar.events] == [str(kept.uid)]
