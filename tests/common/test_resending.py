"""A double click sends one page's form twice, with the same token."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from reservo_site.bookings.forms import form_values
from reservo_site.bookings.models import Block, Booking, Charge, Room
from tests.support.racing import race
from tests.support.space import book, client_for, stay

CHARGE = "/admin/bookings/charge/post/"


def token_of(page):
    return {"csrfmiddlewaretoken": re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]}


def charge_for(member):
    return {"member": member.pk, "sign": 1, "amount": "12", "day": "2027-03-02", "reason": "Printing"}


def send_twice(office, address, values):
    values |= token_of(office.get(address))
    office.post(address, values)
    office.cookies.pop("messages", None)  # The browser drops the first answer.
    return office.post(address, values, follow=True).text


def test_a_charge_is_posted_once_and_staff_read_its_outcome(office, pro):
    assert "$12.00 is on the statement" in send_twice(office, CHARGE, charge_for(pro))
    assert Charge.objects.count() == 1


def test_the_same_charge_typed_again_is_another_charge(office, pro):
    for _ in range(2):
        office.post(CHARGE, charge_for(pro) | token_of(office.get(CHARGE)))
    assert Charge.objects.count() == 2


def test_a_stock_form_adds_one_row(office):
    times = {"starts_at_0": "2027-03-03", "starts_at_1": "09:00", "ends_at_0": "2027-03-03", "ends_at_1": "11:00"}
    page = send_twice(office, "/admin/bookings/block/add/", {"room": Room.objects.first().pk, "reason": "-", **times})
    assert (Block.objects.count(), "was added successfully" in page, "&lt;a" in page) == (1, True, False)


def test_a_booking_does_not_clash_with_itself(office, pro):
    values = form_values(stay("Focus", "03-05 10:00", "11:00")) | {"member": pro.pk, "agreed_cents": 2000}
    page = send_twice(office, "/admin/bookings/booking/desk/book/", values)
    assert ("Booked for" in page, "not free" in page) == (True, False)


@pytest.mark.django_db(transaction=True)
def test_two_clicks_at_once_import_once_and_both_get_the_report(office, staff, pro):
    address, rows = "/admin/bookings/booking/import/", b"member,room,date,start,end\npro,Focus,2027-03-05,10:00,11:00\n"
    preview = office.post(address, {"file": SimpleUploadedFile("bookings.csv", rows)})
    values, clicks = {"store": preview.context["ticket"], **token_of(preview)}, [client_for(staff), client_for(staff)]
    for click in clicks:
        click.cookies = office.cookies
    pages = []
    race([lambda click=click: pages.append(click.post(address, values)) for click in clicks])
    first, second = pages
    assert (Booking.objects.count(), first.status_code, first.text) == (1, 200, second.text)


def test_a_message_that_is_translated_late_is_kept_too(office, pro):
    booking = book(pro, "Focus", "03-05 10:00", "11:00")
    assert "Done." in send_twice(office, f"/admin/bookings/booking/{booking.pk}/cancel/", {"fee_cents": 0})
