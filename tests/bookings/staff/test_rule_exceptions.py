from datetime import date

import pytest
from django.contrib.auth.models import Group

from reservo_site.accounts.models import User
from reservo_site.bookings import actions
from reservo_site.bookings.billing.month_closing import close_month
from reservo_site.bookings.forms import form_values
from reservo_site.bookings.models import Booking
from reservo_site.mail.models import Mail
from tests.support.space import NOW, at, book, client_for, stay


def enter(browser, *where, booking=None, **values):
    address = f"/admin/bookings/booking/{f'{booking.pk}/' if booking else ''}exception/"
    values = {**form_values(stay(*where)), "reason": "Agreed with Ana", **values}
    page = browser.post(address, values)
    shown = page.context and page.context.get("shown")
    return browser.post(address, {**values, "shown": shown}) if shown else page


@pytest.mark.parametrize(
    ("start", "end", "mails"),
    [
        ("03-02 09:15", "10:15", 1),
        ("02-28 10:00", "11:00", 0),
        ("03-05 21:00", "22:00", 1),
        ("12-01 10:00", "11:00", 1),
    ],
)
def test_the_past_closed_hours_and_the_horizon_are_passed_over_with_a_reason(office, pro, start, end, mails):
    enter(office, "Focus", start, end, member=pro.pk)
    booking = Booking.objects.get()
    assert (booking.starts_at, booking.price_cents, Mail.objects.count()) == (at(start), 2000, mails)
    assert (booking.events.last().note, booking.events.last().by.username) == ("Agreed with Ana", "staff")


def test_a_client_is_charged_the_agreed_price_and_cannot_sign_in(office):
    enter(office, "Studio", "03-05 20:00", "23:00", client="Acme Films", price="99.50")
    booking = Booking.objects.get()
    assert (booking.charges.get().amount_cents, booking.lines[0].label) == (9950, "Agreed price")
    assert (booking.member.name, booking.member.is_active) == ("Acme Films", False)


def test_an_overrun_is_priced_anew_and_a_price_can_be_corrected(office, pro, clock):
    booking = book(pro, "Focus", "03-02 19:00", "20:00")
    clock.move_to(at("03-03 09:00").timestamp())
    for price, owed in (("", 3000), ("0", 0)):
        enter(office, "Focus", "03-02 19:00", "20:30", booking=booking, price=price)
        assert sum(charge.amount_cents for charge in booking.charges.all()) == owed
    assert booking.slots.count() == 6


def test_nothing_passes_over_a_clash_a_closed_month_or_a_missing_reason(office, pro):
    enter(office, "Focus", "02-26 10:00", "11:00", member=pro.pk)
    old = Booking.objects.get()
    close_month(date(2027, 2, 1), by=None, now=NOW)
    book(pro, "Focus", "03-03 10:00", "11:00")
    before = list(Booking.objects.values()), User.objects.count()
    assert "is not free" in enter(office, "Focus", "03-03 10:30", "12:00", client="Acme").text
    assert "is closed" in enter(office, "Focus", "02-27 10:00", "11:00", member=pro.pk).text
    assert "is closed" in enter(office, "Focus", "03-01 10:00", "11:00", booking=old).text
    assert "required" in enter(office, "Focus", "03-01 10:00", "11:00", member=pro.pk, reason=" ").text
    assert (list(Booking.objects.values()), User.objects.count()) == before


def test_it_takes_its_own_permission(pro):
    clerk = User.objects.create_user("desk", is_staff=True)
    clerk.groups.add(Group.objects.get(name="Front desk"))
    assert enter(client_for(clerk), "Focus", "03-01 10:00", "11:00", member=pro.pk).status_code == 403


@pytest.mark.parametrize(
    ("values", "why"),
    [
        ({"start": "11:00", "end": "10:00"}, "The end must be after the start."),
        ({"date": "2072-03-05"}, "Check the year"),
        ({"date": "2007-03-05"}, "Check the year"),
    ],
)
def test_a_slip_of_the_hand_is_refused(office, pro, values, why):
    assert why in enter(office, "Focus", "03-05 10:00", "11:00", member=pro.pk, **values).text
    assert not Booking.objects.exists()


def test_a_night_is_no_slip(office, pro):
    enter(office, "Focus", "03-05 22:00", "03-06 02:00", member=pro.pk)
    assert Booking.objects.get().stay.minutes == 240


def test_length_and_price_are_shown_before_anything_is_saved(office):
    values = {**form_values(stay("Focus", "03-05 19:00", "22:30")), "reason": "Launch", "client": "Acme"}
    page = office.post("/admin/bookings/booking/exception/", values)
    assert "3 hours and 30 minutes" in page.text
    assert "Save for $87.50" in page.text
    changed = office.post(page.request["PATH_INFO"], {**values, "end": "23:00", "shown": page.context["shown"]})
    assert "Save for $100.00" in changed.text
    assert (Booking.objects.count(), Mail.objects.count(), User.objects.filter(name="Acme").count()) == (0, 0, 0)


def test_a_walk_in_takes_the_time_that_a_no_show_left(office, pro, basic, staff, clock):
    missed = book(pro, "Focus", "03-02 10:00", "12:00")
    clock.move_to(at("03-02 13:00").timestamp())
    actions.mark_no_show(booking=missed, by=staff, now=at("03-02 13:00"))
    enter(office, "Focus", "03-02 10:30", "11:30", member=basic.pk)
    rows = Booking.objects.order_by("id").values_list("status", "fee_cents", "price_cents")
    assert list(rows) == [("no_show", 2000, 4000), ("confirmed", 0, 2500)]
