"""What erasing strikes out of other people's rows, and whom it tells."""

from datetime import date
from unicodedata import normalize

import pytest
from icalendar import Calendar

from reservo_site.accounts.models import User
from reservo_site.bookings import actions
from reservo_site.bookings.models import Block, Holiday, Room
from reservo_site.bookings.staff.leavers import end_membership
from reservo_site.chat.models import Turn
from reservo_site.common.models import SentForm
from reservo_site.mail.models import Mail
from reservo_site.privacy.erasure import erase_member
from tests.support.space import NOW, at, book

NAME, GUEST = "Íñigo Zúñiga", "guest@example.org"


@pytest.fixture
def inigo(pro):
    pro.name = NAME
    pro.save()
    return pro


def erase(member):
    erase_member(member=member, by=None, now=NOW)


def turn_of(member, **fields):
    return Turn.objects.create(conversation=member.conversations.create(), member=member, **fields)


@pytest.mark.parametrize(
    ("name", "written"),
    [
        *((NAME, one) for one in ("ÍÑIGO ZÚÑIGA", "inigo zuniga", "Iñigo \n Zuñiga", normalize("NFD", NAME))),
        ("Inigo Zuniga", NAME),
        ("Jörg Strauß", "JORG STRAUSS"),
        ("Анна Петрова", "АННА ПЕТРОВА"),
        ("𠮷田 花", "𠮷田 花"),
    ],
)
def test_the_name_goes_however_it_is_spelled(pro, basic, name, written):
    pro.name = name
    pro.save()
    turn_of(basic, text=f"Ask {written}.")
    turn_of(basic, facts=[{"title": f"With {written}"}])
    erase(pro)
    assert list(Turn.objects.order_by("pk").values_list("text", "facts")) == [
        ("Ask ….", []),
        ("", [{"title": "With …"}]),
    ]


def test_a_name_that_another_member_has_in_another_spelling_stays(inigo, basic):
    User.objects.filter(pk=basic.pk).update(name="INIGO ZUNIGA")
    turn_of(basic, text="I am Íñigo Zúñiga")
    erase(inigo)
    assert Turn.objects.get().text == "I am Íñigo Zúñiga"


def test_the_name_goes_from_blocks_and_holidays(inigo):
    times = {"starts_at": at("03-09 10:00"), "ends_at": at("03-09 11:00")}
    block = Block.objects.create(room=Room.objects.first(), reason=f"Kept for {NAME}", **times)
    holiday = Holiday.objects.create(date=date(2027, 3, 10), name=f"Farewell to {NAME}")
    erase(inigo)
    assert (Block.objects.get(pk=block.pk).reason, Holiday.objects.get(pk=holiday.pk).name) == (
        "Kept for …",
        "Farewell to …",
    )


def test_the_name_goes_from_the_answers_kept_for_forms_sent_twice(inigo, office):
    office.post(f"/admin/accounts/user/{inigo.pk}/end/", {"last_day": "2027-03-03", "csrfmiddlewaretoken": "a"})
    assert NAME in SentForm.objects.get().page
    erase(inigo)
    assert not SentForm.objects.exists()


@pytest.mark.parametrize("padding", [51, 55, 60])
def test_the_name_goes_where_a_calendar_line_folds(inigo, basic, padding):
    book(basic, "Focus", "03-04 10:00", "11:00", title=f"{'x' * padding} {NAME}, again")
    assert NAME not in Mail.objects.get().calendar
    erase(inigo)
    [event] = Calendar.from_ical(Mail.objects.get().calendar).events
    assert event["summary"] == f"{'x' * padding} …, again"


@pytest.mark.parametrize("earlier", ["nothing", "left", "uninvited"])
def test_guests_are_told_once_with_no_name_and_no_title(pro, earlier):
    pro.name, pro.language = "Cher", "en"
    pro.save()
    booking = book(pro, "Focus", "03-04 10:00", "11:00", title="Zanzibar", guests=[GUEST])
    if earlier == "left":
        end_membership(member=pro, last_day=date(2027, 3, 2), by=None, now=NOW)
    if earlier == "uninvited":
        actions.edit_booking(booking=booking, title="Zanzibar", guests=[], extras={}, by=pro, now=NOW)
    erase(pro)
    mail = Mail.objects.get()
    calendar = Calendar.from_ical(mail.calendar)
    assert (mail.recipient, calendar["method"], calendar.events[0]["uid"]) == (GUEST, "CANCEL", str(booking.uid))
    assert "from a former member" in mail.body
    assert [word for word in ("Cher", "Zanzibar") if word in mail.subject + mail.body + mail.calendar] == []
    assert pro.bookings.get().guests == []
