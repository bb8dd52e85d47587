from datetime import date, time

import pytest
from icalendar import Calendar

from reservo_site.bookings import actions, proposals
from reservo_site.bookings.guests import valid_addresses
from reservo_site.bookings.models import Block, Booking, Room
from reservo_site.bookings.refusals import BadAddress, DoesNotFit, NothingToChange, RoomTaken, TooLate, TooManyGuests
from reservo_site.bookings.rooms import bookable_rooms
from reservo_site.mail.models import Mail
from tests.support.space import NOW, at, block_room, book, stay

ANA, BO = "ana@example.org", "bo@example.org"


def crowd(count, name="guest"):
    return [f"{name}{number}@example.org" for number in range(count)]


def confirm(proposal, now=NOW):
    proposal.save()
    return proposals.confirm_proposal(proposal=proposal, now=now).results.first()


def calendars(address):
    return [Calendar.from_ical(mail.calendar) for mail in Mail.objects.filter(recipient=address).order_by("id")]


def test_good_addresses_are_lower_case_and_unique_and_bad_ones_stay_as_written():
    bad = ["Bo@", "bo@localhost", "a@b.org,c@d.org", '"a,b"@c.org', "=?utf-8?q?x?=@c.org", "a" * 250 + "@c.org"]
    assert valid_addresses([" Ana@Example.org", ANA, "", *bad]) == ([ANA], bad)
    assert valid_addresses([f"{ANA}\nBcc: {BO}"])[0] == []


def test_a_bad_address_is_named(pro):
    with pytest.raises(BadAddress, match="“bo@”"):
        book(pro, "Focus", "03-04 10:00", "11:00", guests=[ANA, "bo@"])


def test_a_guest_has_one_event_that_each_change_replaces(pro):
    wanted = stay("Focus", "03-04 10:00", "11:00")
    booking = confirm(proposals.propose_booking(member=pro, stays=[wanted], title="Pitch", guests=[ANA], now=NOW))
    booking = confirm(proposals.propose_move(booking=booking, stay=stay("Studio", "03-04 12:00", "13:00"), now=NOW))
    booking = confirm(proposals.propose_edit(booking=booking, title="Demo", now=NOW))
    confirm(proposals.propose_cancellation(booking=booking, now=NOW))
    sent = [(calendar["method"], event) for calendar in calendars(ANA) for event in calendar.events]
    assert {(event["uid"], event["attendee"]) for _, event in sent} == {(str(booking.uid), f"mailto:{ANA}")}
    assert [(method, event["sequence"], event["summary"], event.start) for method, event in sent] == [
        ("REQUEST", 0, "Pitch", at("03-04 10:00")),
        ("REQUEST", 1, "Pitch", at("03-04 12:00")),
        ("REQUEST", 2, "Demo", at("03-04 12:00")),
        ("CANCEL", 3, "Demo", at("03-04 12:00")),
    ]


def test_guests_see_no_price_link_reason_or_other_guest(pro, staff):
    booking = book(pro, "Focus", "03-04 10:00", "11:00", title="R&D <b>", guests=[ANA, BO])
    block = Block(room=booking.room, starts_at=booking.starts_at, ends_at=booking.ends_at, reason="Leak")
    block_room(block=block, by=staff, now=NOW)

    def shown(address):
        text = " ".join(mail.subject + mail.body + mail.calendar for mail in Mail.objects.filter(recipient=address))
        return [secret for secret in ("20.00", "http", "Leak", BO) if secret in text]

    assert (shown(pro.email)[:3], shown(ANA), len(calendars(ANA))) == (["20.00", "http", "Leak"], [], 2)
    assert "R&D <b>" in Mail.objects.filter(recipient=ANA).first().body


def test_changing_the_guests_tells_only_those_who_come_or_go_and_keeps_the_price(pro):
    booking = book(pro, "Focus", "03-04 10:00", "11:00", title="Pitch", guests=[ANA, "cy@example.org"])
    Room.objects.update(rate_cents=9900)
    Mail.objects.all().delete()
    proposal = proposals.propose_edit(booking=Booking.objects.get(), guests=["cy@example.org", BO], now=NOW)
    edited = confirm(proposal)
    assert (proposal.price_cents, edited.price_cents, edited.title, edited.stay) == (2000, 2000, "Pitch", booking.stay)
    told = {
        address: [(c["method"], c.events[0]["status"]) for c in calendars(address)] for address in (ANA, *edited.guests)
    }
    assert told == {ANA: [("CANCEL", "CANCELLED")], "cy@example.org": [], BO: [("REQUEST", "CONFIRMED")]}


def test_an_edit_must_change_something_before_the_booking_ends(pro):
    booking = book(pro, "Focus", "03-04 10:00", "11:00", title="Pitch")
    with pytest.raises(NothingToChange):
        proposals.propose_edit(booking=booking, title=" Pitch\n", now=NOW)
    under_way = proposals.propose_edit(booking=booking, title="Demo", now=at("03-04 10:59"))
    with pytest.raises(TooLate):
        confirm(under_way, now=at("03-04 11:00"))


def test_a_series_is_one_mail_for_each_guest_in_a_room_that_seats_them(pro):
    days = [date(2027, 3, 4), date(2027, 3, 5)]
    asked = {"member": pro, "rooms": bookable_rooms(), "now": NOW, "title": "Course", "guests": crowd(4)}
    assert proposals.propose_cheapest(stay=stay("Focus", "03-04 10:00", "11:00"), **asked).room.name == "Studio"
    confirm(proposals.propose_series(days=days, start=time(10), minutes=60, **asked)[0])
    assert [(b.room.name, b.title, b.guests) for b in Booking.objects.all()] == [("Studio", "Course", crowd(4))] * 2
    assert [len(calendar.events) for calendar in calendars(crowd(1)[0])] == [2]


def test_guests_need_seats_when_booking_editing_moving_and_choosing_an_alternative(pro):
    full = book(pro, "Focus", "03-04 10:00", "11:00", guests=crowd(3))
    large, small = book(pro, "Studio", "03-05 10:00", "11:00", guests=crowd(4)), stay("Focus", "03-05 10:00", "11:00")
    with pytest.raises(DoesNotFit):
        proposals.propose_booking(member=pro, stays=[small], guests=crowd(4), now=NOW)
    with pytest.raises(DoesNotFit):
        proposals.propose_edit(booking=full, guests=crowd(4), now=NOW)
    with pytest.raises(DoesNotFit):
        proposals.propose_move(booking=large, stay=small, now=NOW)
    with pytest.raises(RoomTaken) as taken:
        proposals.propose_booking(member=pro, stays=[large.stay], guests=crowd(4), now=NOW)
    assert {other.room.name for other in taken.value.alternatives} == {"Studio", "Boardroom"}


def test_fifty_addresses_a_day_count_even_when_taken_off_again(pro, basic):
    booking = book(pro, "Boardroom", "03-04 10:00", "11:00")
    late = proposals.propose_booking(member=pro, stays=[stay("Focus", "03-05 10:00", "11:00")], guests=[ANA], now=NOW)
    for name in "abcdea":  # Inviting the first ten again adds no address.
        booking = actions.edit_booking(booking=booking, guests=crowd(10, name), by=pro, now=NOW)
    with pytest.raises(TooManyGuests):
        confirm(late)
    assert book(basic, "Focus", "03-04 10:00", "11:00", guests=[ANA]).guests == [ANA]
    assert proposals.propose_edit(booking=booking, guests=[ANA], now=at("03-03 00:00")).guests == [ANA]
