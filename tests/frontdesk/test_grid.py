import pytest
from django.contrib.auth.models import Permission

from reservo_site.accounts.models import User
from reservo_site.bookings import actions
from reservo_site.bookings.forms import form_values
from reservo_site.bookings.models import Booking, Extra, Plan, Room
from tests.support.space import NOW, book, client_for, stay

BOOK = "/admin/bookings/booking/desk/book/"


@pytest.fixture
def wanted(pro):
    return {"member": pro.pk, **form_values(stay("Focus", "03-03 10:00", "12:00"))}


def move_address(booking):
    return f"/admin/bookings/booking/{booking.pk}/move/"


def test_the_price_and_its_lines_come_before_anything_is_saved(desk, wanted):
    for page in (desk.get(BOOK, wanted | {"agreed_cents": 4000}).text, desk.post(BOOK, wanted).text):
        assert "2 hours at $25.00 an hour" in page
        assert "Book for $40.00" in page
    assert not Booking.objects.exists()
    saved = desk.post(BOOK, wanted | {"agreed_cents": 4000, "title": "Pitch"}, follow=True)
    assert "Booked for Pro Demo" in saved.text
    assert list(Booking.objects.values_list("title", "price_cents")) == [("Pitch", 4000)]


def test_a_price_that_changed_meanwhile_is_shown_instead_of_charged(desk, wanted):
    Room.objects.update(rate_cents=5000)
    page = desk.post(BOOK, wanted | {"agreed_cents": 4000}).text
    assert "The price is now $80.00, so nothing is saved yet." in page
    assert "Book for $80.00" in page
    assert not Booking.objects.exists()


def test_a_clash_is_named_and_offers_no_way_to_save(desk, basic, wanted):
    book(basic, "Focus", "03-03 11:00", "12:00")
    page = desk.post(BOOK, wanted | {"agreed_cents": 4000}).text
    assert ("It clashes with: Basic Demo" in page, "agreed_cents" in page) == (True, False)
    assert Booking.objects.count() == 1


@pytest.mark.parametrize("wrong", [{"room": "x"}, {"member": "x"}, {"date": "9999-12-31"}, {"start": "10:07"}])
def test_a_wrong_address_gets_a_reason(desk, wanted, wrong):
    page = desk.get(BOOK, wanted | wrong)
    assert (page.status_code, bool(page.context["form"].errors)) == (200, True)


def test_a_move_keeps_extras_guests_and_included_time_at_the_price_shown(desk, pro):
    Plan.objects.update(included_minutes=60)
    Extra.objects.create(slug="tea", name_en="Tea", name_es="Té", price_cents=200)
    booking = book(pro, "Focus", "03-03 10:00", "11:00", title="Pitch", guests=["a@example.org"], extras={"tea": 2})
    assert "start=10%3A30&amp;end=11%3A30" in desk.get(move_address(booking)).text  # Its own time is free to pick.
    target = form_values(stay("Studio", "03-03 10:30", "12:30"))
    assert "Move for $36.00" in desk.get(move_address(booking), target).text
    desk.post(move_address(booking), target | {"agreed_cents": 3600, "shown": booking.sequence})
    moved = Booking.objects.get()
    assert (form_values(moved.stay), moved.price_cents, moved.included_minutes) == (target, 3600, 60)
    assert (moved.title, moved.guests, moved.extras) == ("Pitch", ["a@example.org"], {"tea": 2})


def test_a_move_does_not_undo_the_members_later_one_unseen(desk, pro):
    booking, later = book(pro, "Focus", "03-05 10:00", "11:00"), stay("Focus", "03-05 15:00", "16:00")
    actions.move_booking(booking=booking, stay=later, by=pro, now=NOW)
    given = form_values(stay("Focus", "03-05 12:00", "13:00")) | {"agreed_cents": 2000, "shown": booking.sequence}
    assert "Since you opened this page" in desk.post(move_address(booking), given).text
    assert Booking.objects.get().stay == later


def test_staff_who_may_only_look_cannot_book_or_move(pro):
    reader = User.objects.create_user("reader", is_staff=True)
    reader.user_permissions.add(Permission.objects.get(codename="view_booking"))
    client, move = client_for(reader), move_address(book(pro, "Focus", "03-02 15:00", "16:00"))
    page = client.get("/admin/bookings/booking/desk/").text
    assert [(address in page, client.get(address).status_code) for address in (BOOK, move)] == [(False, 403)] * 2
