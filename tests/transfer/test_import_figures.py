"""What an imported line is charged, for how long, and who hears of it."""

import io
from datetime import date, time

import pytest
from django.contrib.auth.models import Group, Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import transaction
from django.utils import translation
from hypothesis import given, settings, strategies as st

from reservo_site.accounts.models import User
from reservo_site.bookings import actions
from reservo_site.bookings.models import Booking, Charge, OpeningHours, Plan
from reservo_site.bookings.pricing.included_time import left_minutes
from reservo_site.bookings.staff.approvals import approve_booking, chase_approvals
from reservo_site.mail.models import Mail
from reservo_site.transfer.exports.tables import bookings_csv
from reservo_site.transfer.imports.bookings import import_bookings
from reservo_site.transfer.imports.columns import BOOKING_COLUMNS
from reservo_site.transfer.imports.members import import_members
from reservo_site.transfer.imports.particulars import Particulars
from reservo_site.transfer.imports.tables import read_table
from tests.support.space import NOW, at, book, client_for, stay
from tests.transfer.test_imports import saved

HEADER, ROW = ["member", "room", "date", "start", "end"], ["pro", "Focus", "2027-03-09", "10:00", "11:00"]


def text_file(columns, *rows):
    return "\n".join([";".join(HEADER + columns), *(";".join(row) for row in rows)]).encode()


def store(content, *, now=NOW, as_recorded=True):
    return import_bookings(content, dry_run=False, by=None, now=now, as_recorded=as_recorded).lines


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize(("cell", "cents"), [(28.125, 2813), (1.005, 101), (1.15 * 3.5, 403), (28125, 2812500)])
def test_a_numeric_cell_is_charged_as_the_number_that_it_holds(space, language, cell, cents):
    rows = [[*HEADER, "price", "status", "cancellation fee"], [*ROW, cell], [*ROW, cell, "cancelled", cell]]
    with translation.override(language):
        store(saved({"March": rows}))
    assert list(Charge.objects.values_list("amount_cents", flat=True)) == [cents, cents]


@settings(max_examples=20)
@given(st.lists(st.integers(0, 10**6) | st.integers(0, 10**11), min_size=10), st.sampled_from(["en", "es"]))
def test_any_numeric_price_rounds_half_up_to_the_cent(thousandths, language):
    content = saved({"March": [[*HEADER, "price"], *([*ROW, number / 1000] for number in thousandths)]})
    with translation.override(language):
        read = [Particulars.read(row.values).price_cents for row in read_table(content, BOOKING_COLUMNS).rows]
    assert read == [(number + 5) // 10 for number in thousandths]


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize(
    ("text", "cents"),
    [("28.125", None), ("28,125", None), ("28.1250", 2813), ("0,125", 13), ("33,333333", 3333), ("28125", 2812500)],
)
def test_a_written_price_is_taken_only_if_it_reads_one_way(space, language, text, cents):
    with translation.override(language):
        (line,) = store(text_file(["price"], [*ROW, text]))
    assert Booking.objects.values_list("price_cents", flat=True).first() == cents
    assert cents or text in line.text


def test_where_money_has_no_cents_a_mark_groups_thousands(space, settings):
    settings.RESERVO_CURRENCY = "CLP"
    with translation.override("es"):
        store(text_file(["price"], [*ROW, "15.000"]))
    assert Booking.objects.get().price_cents == 1_500_000


@pytest.mark.parametrize("as_recorded", [True, False])
@pytest.mark.parametrize(
    ("start", "end", "end_date", "minutes"),
    [
        ("11:00", "10:00", "", None),
        ("9:00", "5:00", "", None),
        ("12:00", "1:00", "", None),
        ("23:00", "01:00", "2027-03-09", None),
        ("23:00", "01:00", "", 120),
        ("08:00", "00:00", "", 960),
        ("08:00", "00:00", "2027-03-09", 960),
        ("00:00", "24:00", "", 1440),
        ("08:00", "00:00", "2027-03-10", 960),
        ("08:00", "24:00", "2027-03-10", 2400),
        ("11:00", "10:00", "2027-03-10", 1380),
        ("2027-03-09 11:00", "2027-03-10 10:00", "", 1380),
    ],
)
def test_an_end_before_the_start_is_a_night_or_is_left_out(space, as_recorded, start, end, end_date, minutes):
    OpeningHours.objects.update(opens=time(0), closes=time(0))
    (line,) = store(text_file(["end date"], [*ROW[:3], start, end, end_date]), as_recorded=as_recorded)
    assert [booking.stay.minutes for booking in Booking.objects.all()] == ([minutes] if minutes else []), line
    assert minutes or "end date" in line.text


def test_as_recorded_passes_the_horizon_but_not_by_decades(space):
    lines = store(text_file([], *(["pro", "Focus", day, "10:00", "11:00"] for day in ("2028-03-09", "2072-03-09"))))
    assert [line.verdict for line in lines] == ["new", "wrong"]


def test_previews_show_the_length_and_what_will_be_charged(office, tmp_path):
    Plan.objects.filter(name="pro").update(included_minutes=90)
    rows = [[*ROW, "cancelled", "", "5", "30"], [*ROW[:4], "13:00"], ["basic", "Studio", *ROW[2:], "", "12.5"]]
    content = text_file(["status", "price", "cancellation fee", "lost minutes"], *rows)
    (file := tmp_path / "b.csv").write_bytes(content)
    call_command("import_bookings", file, dry_run=True, stdout=(output := io.StringIO()))
    page = office.post("/admin/bookings/booking/import/", {"file": SimpleUploadedFile("b.csv", content)})
    for figures in (
        "1 hour · $5.00 · 30 minutes of included time",
        "3 hours · $40.00 · 1 hour of included time",
        "1 hour · $12.50",
    ):
        assert figures in page.text
        assert figures in output.getvalue()
    office.post("/admin/bookings/booking/import/", {"store": page.context["ticket"]})
    assert sorted(Charge.objects.values_list("amount_cents", flat=True)) == [500, 1250, 4000]


@pytest.mark.parametrize("language", ["en", "es"])
def test_forfeited_time_stays_lost_through_export_and_import_until_it_is_waived(pro, staff, language):
    def left():
        return left_minutes(member=pro, month=NOW.date())

    Plan.objects.filter(name="pro").update(included_minutes=300)
    with translation.override(language):
        with transaction.atomic():
            actions.cancel_booking(booking=book(pro, "Focus", "03-02 10:00", "12:00"), by=pro, now=NOW)
            actions.mark_no_show(booking=book(pro, "Studio", "03-02 10:00", "11:00"), by=staff, now=at("03-02 10:20"))
            assert left() == 210
            content = bookings_csv(Booking.objects.all())
            transaction.set_rollback(True)
        store(content)
        store(content)
        assert (left(), bookings_csv(Booking.objects.all())) == (210, content)
    actions.waive_fee(booking=pro.bookings.get(status="cancelled"), reason="Ill", by=staff, now=NOW)
    assert left() == 270


@pytest.mark.parametrize(("status", "lost"), [("confirmed", "30"), ("cancelled", "75")])
def test_only_included_time_of_a_cancelled_or_missed_booking_can_be_lost(space, status, lost):
    content = text_file(["status", "price", "included minutes", "lost minutes"], [*ROW, status, "0", "60", lost])
    assert store(content)[0].verdict == "wrong"


def test_a_past_pending_booking_comes_in_lapsed_and_mails_nobody(pro):
    content = text_file(["status"], ["pro", "Focus", "2027-02-09", "10:00", "11:00", "pending"])
    (line,) = store(content)
    chase_approvals(now=NOW)
    assert (Mail.objects.count(), Charge.objects.count(), pro.bookings.get().status) == (0, 0, "cancelled")
    assert ("not approved in time" in line.text, store(content)[0].verdict) == (True, "same")


def test_a_pending_booking_that_was_approved_since_is_already_there(pro, staff):
    store(content := text_file(["status"], [*ROW, "pending"]))
    approve_booking(booking=pro.bookings.get(), by=staff, now=NOW)
    assert store(content, now=at("03-10 10:00"))[0].verdict == "same"


@pytest.mark.parametrize(
    ("content", "options", "last_day"),
    [
        ("usuario;último día\npro;03/04/2027", [], date(2027, 4, 3)),
        ("email;último día\npro@example.com;03/04/2027", [], date(2027, 4, 3)),
        ("username,last day\npro,03/04/2027\na,04/13/2027\nb,04/14/2027", [], date(2027, 3, 4)),
        ("username,last day\npro,03/04/2027", ["--date-order=month-first"], date(2027, 3, 4)),
    ],
)
def test_a_last_day_is_read_in_the_order_of_its_file(pro, tmp_path, content, options, last_day):
    (file := tmp_path / "m.csv").write_text(content, encoding="utf-8")
    call_command("import_members", file, *options, stdout=io.StringIO())
    assert User.objects.get(pk=pro.pk).last_day == last_day


def test_headings_that_both_languages_share_show_no_date_order(space):
    (line,) = import_members(b"email,plan,last day\npro@example.com,pro,03/04/2027", dry_run=True).lines
    assert "could be day/month or month/day" in line.text


def test_a_username_alone_makes_a_member(space):
    assert [line.verdict for line in import_members(b"username\neva\npro", dry_run=False).lines] == ["new", "same"]
    assert User.objects.filter(username="eva").exists()


@pytest.mark.parametrize("right", ["is_staff", "is_superuser", "groups", "user_permissions"])
def test_an_import_neither_changes_whoever_has_rights_nor_gives_any(pro, right):
    clerk = User.objects.create_user("clerk", is_staff=True)
    clerk.user_permissions.set(Permission.objects.filter(codename__in=["add_user", "change_user"]))
    if right.startswith("is_"):
        User.objects.filter(pk=pro.pk).update(**{right: True})
    else:
        getattr(pro, right).add((Group if right == "groups" else Permission).objects.first())
    before, client = User.objects.values().get(pk=pro.pk), client_for(clerk)
    for row in ("pro,mine@example.com", "PRO,,2027-03-03", ",pro@example.com,,inactive", "eva,,,,1,1,Front desk"):
        file = SimpleUploadedFile("m.csv", f"user,email,last day,status,is_staff,is_superuser,groups\n{row}".encode())
        page = client.post("/admin/accounts/user/import/", {"file": file})
        client.post("/admin/accounts/user/import/", {"store": page.context["ticket"]})
    assert User.objects.values().get(pk=pro.pk) == before
    assert User.objects.values_list("is_staff", "is_superuser", "groups").get(username="eva") == (False, False, None)


def test_the_members_page_asks_for_the_date_order(office, pro):
    file = SimpleUploadedFile("m.csv", b"username,last day\npro,03/04/2027")
    page = office.post("/admin/accounts/user/import/", {"file": file, "date_order": "month-first"})
    office.post("/admin/accounts/user/import/", {"store": page.context["ticket"]})
    assert User.objects.get(pk=pro.pk).last_day == date(2027, 3, 4)


def test_a_long_night_in_closed_hours_is_recorded_when_its_end_date_is_given(space):
    assert store(text_file(["end date"], [*ROW[:3], "18:00", "12:00", "2027-03-10"]))[0].verdict == "new"


@pytest.mark.parametrize("status", ["confirmed", "no-show"])
def test_an_imported_price_lasts_through_a_move(pro, staff, status):
    store(text_file(["status", "price"], [*ROW, status, "12.50"]))
    if status == "no-show":
        actions.undo_no_show(booking=pro.bookings.get(), by=staff, now=NOW)
    later = stay("Focus", "03-10 10:00", "11:00")
    assert actions.move_booking(booking=pro.bookings.get(), stay=later, by=staff, now=NOW).price_cents == 1250
