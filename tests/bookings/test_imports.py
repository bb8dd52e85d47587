import io
from datetime import date, datetime, time

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from reservo_site.accounts.models import User
from reservo_site.bookings.imports.bookings import import_bookings
from reservo_site.bookings.imports.members import import_members
from reservo_site.bookings.imports.tables import LARGEST_BYTES, UnreadableFile
from reservo_site.bookings.imports.values import DAY_FIRST, read_clock, read_date
from reservo_site.bookings.models import Booking
from reservo_site.mail.models import Mail
from tests.support.space import NOW

CLEAN = """member,room,date,start,end,title
pro,Focus,2027-03-15,10:00,13:00,Diseño
basic,Studio,2027-04-02,09:30,11:00,Sync
"""
READ = ["pro: Focus, Monday 15 March, 10:00–13:00 Diseño", "basic: Studio, Friday 2 April, 09:30–11:00 Sync"]
MEMBERS = "usuario;correo;nombre;plan;idioma\nVentas;ventas@example.com;Equipo de Ventas;PRO;Español\n"


def workbook():
    book, output = openpyxl.Workbook(), io.BytesIO()
    rows = [["Bookings for spring"], [], ["Miembro", "Sala", "Fecha", "Inicio", "Fin", "Título"]]
    rows += [["pro", "Focus", datetime.fromisoformat("2027-03-15"), time(10), time(13), "Diseño"], []]
    rows += [["basic", "Studio", date(2027, 4, 2), "9:30", 11 / 24, "Sync"]]
    for row in rows:
        book.active.append(row)
    book.save(output)
    return output.getvalue()


def preview(content, **more):
    return import_bookings(content, dry_run=True, by=None, now=NOW, **more).lines


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(CLEAN.encode("utf-8-sig"), id="byte order mark"),
        pytest.param(CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"), id="Windows"),
        pytest.param(CLEAN.replace(",", "\t").encode("utf-16"), id="Unicode text"),
        pytest.param(
            CLEAN.replace("member,room", "MEMBER, Room ").replace("pro,Focus", "PRO,focus").encode(), id="case"
        ),
        pytest.param(
            CLEAN.replace("2027-03-15", "15/3/27").replace("2027-04-02", "02/04/2027").encode(), id="day first"
        ),
        pytest.param(
            CLEAN.replace("2027-03-15", "3/15/2027").replace("2027-04-02", "4/2/2027").encode(), id="month first"
        ),
        pytest.param(CLEAN.replace("13:00", "1:00 PM").replace("09:30", "9.30").encode(), id="times"),
        pytest.param(("Spring, 2027\n\n" + CLEAN.replace("\nbasic", "\n,,,,,\n\nbasic")).encode(), id="title and gaps"),
        pytest.param(workbook(), id="workbook"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(space, content):
    assert [line.text for line in preview(content)] == READ


def test_a_date_that_could_be_read_two_ways_is_named_until_the_order_is_given(space):
    content = CLEAN.replace("2027-04-02", "02/04/2027").encode()
    problem = preview(content)[1]
    assert (problem.number, problem.verdict) == (3, "wrong")
    assert "“02/04/2027” could be day/month or month/day" in problem.text
    assert [line.text for line in preview(content, date_order=DAY_FIRST)] == READ


@given(
    st.dates(date(2000, 1, 1), date(2099, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%y", "%d %b %Y", "%A, %B %d, %Y"]),
)
def test_a_written_date_reads_back(day, form):
    assert read_date(day.strftime(form), order=DAY_FIRST) == day


@given(st.integers(0, 23), st.integers(0, 59), st.sampled_from(["%H:%M", "%H:%M:%S", "%I:%M %p", "%Hh%M"]))
def test_a_written_time_reads_back(hour, minute, form):
    assert read_clock(time(hour, minute).strftime(form)) == time(hour, minute)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(b"member,room\npro,Focus", "date / fecha", id="columns"),
        pytest.param(b"x" * (LARGEST_BYTES + 1), "larger than 2 MB", id="size"),
        pytest.param(b"PK\x03\x04 broken", "not a workbook", id="damaged"),
        pytest.param(CLEAN.replace("Diseño", '"Diseño').encode(), "Line 2 opens a quotation mark", id="quote"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(space, content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        preview(content)


def test_members_are_added_once_and_invited_only_when_asked(space):
    assert [line.verdict for line in import_members(MEMBERS.encode(), dry_run=False).lines] == ["new"]
    assert [line.verdict for line in import_members(MEMBERS.encode(), dry_run=False).lines] == ["same"]
    member = User.objects.get(username="ventas")
    assert (member.name, member.language, member.membership.plan.name) == ("Equipo de Ventas", "es", "pro")
    assert not member.has_usable_password()
    assert not Mail.objects.exists()
    import_members(MEMBERS.replace("Ventas;v", "legal;v").encode(), dry_run=False, send_invitations=True)
    assert Mail.objects.get().recipient == "ventas@example.com"


def test_an_empty_plan_keeps_a_members_own_and_is_named_for_a_new_one(pro):
    report = import_members(b"username,email,plan\npro,new@example.com,\nana,ana@example.com,\n", dry_run=False)
    pro.refresh_from_db()
    assert (pro.email, pro.membership.plan.name, len(report.problems)) == ("new@example.com", "pro", 1)


def test_bad_member_rows_are_named_and_staff_cannot_be_taken_over(space):
    content = b"username,email,plan\na,not-an-address,pro\nb,b@example.com,gold\nstaff,mine@example.com,pro\n"
    problems = import_members(content, dry_run=False).problems
    assert [line.number for line in problems] == [2, 3, 4]
    assert User.objects.get(username="staff").email == "staff@example.com"


def test_the_command_stores_nothing_on_a_dry_run_and_fails_when_lines_are_left_out(space, tmp_path):
    (file := tmp_path / "bookings.csv").write_text(CLEAN + "nobody,Focus,2027-03-20,10:00,11:00,\n")
    for options, stored in (({"dry_run": True}, 0), ({}, 2)):
        with pytest.raises(CommandError, match="Lines left out: 4"):
            call_command("import_bookings", file, stdout=io.StringIO(), **options)
        assert Booking.objects.count() == stored


def test_the_admin_stores_a_file_only_after_its_preview(office):
    page = office.post("/admin/bookings/booking/import/", {"file": SimpleUploadedFile("b.xlsx", workbook())})
    assert READ[0] in page.text
    assert not Booking.objects.exists()
    office.post("/admin/bookings/booking/import/", {"store": page.context["ticket"]})
    assert Booking.objects.count() == 2
