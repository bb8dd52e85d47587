"""Whatever takes a room away treats its bookings and offers alike."""

import pytest

from reservo_site.accounts.models import User
from reservo_site.bookings import actions
from reservo_site.bookings.actions.wait import join_waitlist
from reservo_site.bookings.models import Booking, OpeningHours, Plan, Proposal, Room
from reservo_site.bookings.staff import rule_exceptions
from reservo_site.bookings.waitlist import next_in_line
from reservo_site.mail.models import Mail
from reservo_site.transfer.space_file.dumping import dump_space
from reservo_site.transfer.space_file.loading import load_space
from tests.support.space import NOW, book, stay


def save_twice(office, address, values):
    """The first save only warns."""
    before = list(Booking.objects.values())
    page = office.post(address, values)
    assert list(Booking.objects.values()) == before
    shown = " ".join(str(booking.pk) for booking in (page.context and page.context.get("unconfirmed")) or ())
    if shown:
        assert "Save again" in page.text
        page = office.post(address, {**values, "shown": shown})
    assert page.status_code == 302


def add_holiday(office):
    save_twice(office, "/admin/bookings/holiday/add/", {"date": "2027-03-03", "name": "Carnival"})


def shorten_hours(office):
    form = office.get("/admin/bookings/space/1/change/").context["adminform"].form
    values = {name: value for name, value in form.initial.items() if value is not None}
    values |= {"hours-TOTAL_FORMS": 7, "hours-INITIAL_FORMS": 7}
    for number, row in enumerate(OpeningHours.objects.all()):
        fields = {"id": row.pk, "weekday": row.weekday, "opens": "11:00" if number == 2 else "08:00", "closes": "20:00"}
        values |= {f"hours-{number}-{name}": value for name, value in fields.items()}
    save_twice(office, "/admin/bookings/space/1/change/", values)


def block(office):
    times = {"starts_at_0": "2027-03-03", "starts_at_1": "09:00", "ends_at_0": "2027-03-03", "ends_at_1": "11:00"}
    save_twice(office, "/admin/bookings/block/add/", {"room": Room.objects.first().pk, "reason": "Paint", **times})


def retire(office):
    values = {"name": "Focus", "seats": 4, "rate_cents": "25", "cleaning_minutes": 0}
    save_twice(office, f"/admin/bookings/room/{Room.objects.first().pk}/change/", values)


def by_file(change):
    def load(office):
        before, file = list(Booking.objects.values()), change(dump_space()).encode()
        load_space(file, dry_run=True)
        assert list(Booking.objects.values()) == before
        load_space(file)

    return load


closures = pytest.mark.parametrize(
    "close",
    [
        add_holiday,
        shorten_hours,
        block,
        retire,
        by_file(
            lambda file: file.replace("holidays = []", "") + '\n[[holidays]]\ndate = 2027-03-03\nname = "Carnival"'
        ),
        by_file(lambda file: file.replace('wednesday = "08:00-20:00"', "")),
        by_file(lambda _: 'name = "R"\n[[rooms]]\nname = "Focus"\nseats = 4\nrate_cents = 2500\nis_active = false'),
    ],
)


@closures
def test_a_booking_is_cancelled_free_and_its_member_and_guests_are_told(office, pro, close):
    hit = book(pro, "Focus", "03-03 10:00", "12:00", guests=["guest@example.com"])
    spared = book(pro, "Studio", "03-04 10:00", "12:00")
    close(office)
    assert list(Booking.objects.filter(status="confirmed")) == [spared]
    assert sum(charge.amount_cents for charge in hit.charges.all()) == 0
    told = Mail.objects.filter(subject__startswith="Cancelled").values_list("recipient", flat=True)
    assert set(told) == {pro.email, "guest@example.com"}


@closures
def test_a_held_offer_is_withdrawn_and_its_member_is_told_once(office, pro, basic, close):
    taken = book(pro, "Focus", "03-03 10:00", "12:00")
    join_waitlist(member=basic, stay=taken.stay, now=NOW)
    actions.cancel_booking(booking=taken, by=pro, now=NOW)
    next_in_line.move_along(now=NOW)
    close(office)
    assert Proposal.objects.get().status == "failed"
    next_in_line.move_along(now=NOW)
    assert Mail.objects.get(subject__startswith="No longer held").recipient == basic.email


def test_an_exception_outside_the_hours_outlasts_other_changes_to_them(office, pro, staff):
    rule_exceptions.book_by_exception(
        member=pro, stay=stay("Focus", "03-03 19:00", "23:00"), reason="-", by=staff, now=NOW
    )
    shorten_hours(office)
    assert Booking.objects.get().status == "confirmed"


def test_each_member_reads_the_reason_in_their_language(office, pro):
    User.objects.filter(pk=pro.pk).update(language="es")
    book(pro, "Focus", "03-03 10:00", "12:00")
    shorten_hours(office)
    assert "El horario ha cambiado" in Mail.objects.last().body


@pytest.mark.parametrize("relation", ["rooms", "included_rooms"])
def test_a_room_that_a_plan_names_cannot_be_deleted(office, relation):
    room, rooms = Room.objects.first(), getattr(Plan.objects.get(name="pro"), relation)
    rooms.add(room)
    assert "The plan pro names" in office.post(f"/admin/bookings/room/{room.pk}/delete/", {"post": "yes"}).text
    office.post("/admin/bookings/room/", {"action": "delete_selected", "_selected_action": room.pk, "post": "yes"})
    assert list(rooms.all()) == [room]
