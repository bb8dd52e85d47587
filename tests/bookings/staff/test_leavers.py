import json
from datetime import date

import pytest
from django.db import connection
from django.test import Client

from agents.models import AgentRun, Trace
from reservo_site.accounts.models import User
from reservo_site.bookings import proposals, refusals
from reservo_site.bookings.actions.wait import join_waitlist
from reservo_site.bookings.billing.ledger import post_adjustment
from reservo_site.bookings.billing.month_closing import close_month
from reservo_site.bookings.mail.notices import queue_reminders
from reservo_site.bookings.models import Booking, Charge, IssuedStatement, Wait
from reservo_site.bookings.staff import rule_exceptions
from reservo_site.bookings.staff.leavers import end_membership, see_leavers_out
from reservo_site.chat.models import StaffReply, Turn
from reservo_site.mail.models import Mail
from reservo_site.mail.outbox import queue_mail
from tests.support.space import NOW, at, book, client_for, stay

pytestmark = pytest.mark.both_databases

DETAILS = {"username": "zuniga", "name": "Íñigo Zúñiga", "email": "zuniga@example.com", "phone": "600111222"}
SECRETS = ["zuniga@", "Zúñiga", "600111222", "Zanzibar", "Xylophone", "quentin@", "Marzipan"]


def say(member, text):
    trace = Trace.objects.create(pattern="route", model="builtin")
    AgentRun.objects.create(trace=trace, is_specialist=True, task=text, start_ms=0, history=[{"text": text}], steps=[])
    return Turn.objects.create(
        conversation=member.conversations.create(title=text), member=member, text=text, trace=trace
    )


@pytest.fixture
def leaver(pro, basic, staff, office):
    """Has left a mark in every table that can hold one."""
    User.objects.filter(pk=pro.pk).update(**DETAILS)
    pro.refresh_from_db()
    past = stay("Focus", "02-10 10:00", "11:00")
    rule_exceptions.book_by_exception(member=pro, stay=past, title="Zanzibar", reason="Marzipan", by=staff, now=NOW)
    post_adjustment(payer=pro, amount_cents=500, reason="Marzipan", by=staff, now=NOW)
    close_month(date(2027, 2, 1), by=staff, now=NOW)
    book(pro, "Focus", "03-04 10:00", "11:00", title="Zanzibar", guests=["quentin@example.org"])
    guests = [pro.email, "azuniga@example.com.ar"]
    (
        draft := proposals.propose_booking(
            member=basic, stays=[stay("Studio", "03-04 10:00", "11:00")], guests=guests, now=NOW
        )
    ).save()
    proposals.confirm_proposal(proposal=draft, now=NOW)
    join_waitlist(member=pro, stay=draft.stays[0], now=NOW)
    StaffReply.objects.create(turn=say(pro, "Is there a Xylophone?"), text="No Xylophone")
    say(basic, "Invite Íñigo Zúñiga, at Zuniga@example.com.")
    queue_mail(recipient="staff@example.com", subject="Help", body=f"{pro}: asked for a person")
    Client().post("/account/sign-in/", {"username": "zuniga", "password": "wrong"})
    office.post(f"/admin/accounts/user/{pro.pk}/password/", dict.fromkeys(["password1", "password2"], "a long phrase"))
    pro.refresh_from_db()
    return pro


def tables_with(*words):
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            text = " ".join(str(value) for row in cursor.fetchall() for value in row).lower()
            text = text.replace("azuniga@example.com.ar", "")
            if any(form.lower() in text for word in words for form in (word, json.dumps(word)[1:-1])):
                found.add(table)
    return found


def test_ending_shows_what_it_affects_and_then_cancels_it_free(pro, basic, office):
    kept = book(pro, "Focus", "03-03 10:00", "11:00")
    book(pro, "Focus", "03-04 10:00", "11:00", guests=["guest@example.org"])
    join_waitlist(member=pro, stay=book(basic, "Studio", "03-05 10:00", "11:00").stay, now=NOW)
    Mail.objects.all().delete()
    address, day = f"/admin/accounts/user/{pro.pk}/end/", {"last_day": "2027-03-03"}
    page = office.post(address, day)
    assert ["3 March, 10" in page.text, "4 March, 10" in page.text, "5 March, 10" in page.text] == [False, True, True]
    book(pro, "Focus", "03-06 10:00", "11:00")
    page = office.post(address, {**day, "end": page.context["shown"]})
    assert pro.bookings.filter(status="confirmed").count() == 3  # It is shown again, with the new one.
    Mail.objects.all().delete()
    office.post(address, {**day, "end": page.context["shown"]})
    assert (pro.bookings.get(status="confirmed"), Wait.objects.get().status) == (kept, "left")
    assert sum(charge.amount_cents for charge in pro.charges.all()) == kept.price_cents
    assert Mail.objects.get().recipient == "guest@example.org"
    with pytest.raises(refusals.MembershipEnds, match="Wednesday 3 March"):
        book(pro, "Focus", "03-04 10:00", "11:00")


def test_after_the_last_day_there_is_no_sign_in_and_no_mail_but_the_statement(pro, staff):
    book(pro, "Focus", "03-03 10:00", "11:00")
    end_membership(member=pro, last_day=date(2027, 3, 3), by=staff, now=NOW)
    for moment, is_active in (("03-03 23:59", True), ("03-04 00:00", False)):
        see_leavers_out(now=at(moment))
        assert User.objects.get(pk=pro.pk).is_active == is_active
    assert close_month(NOW.date(), by=staff, now=at("04-01 09:00")) == 1
    assert Mail.objects.get().subject == "Statement 1, for March 2027"


def test_a_deactivated_member_is_not_reminded(pro):
    book(pro, "Focus", "03-02 10:00", "11:00")
    User.objects.filter(pk=pro.pk).update(is_active=False)
    queue_reminders(now=at("03-02 09:59"))
    assert not Mail.objects.filter(subject__startswith="Reminder").exists()


def test_the_download_holds_their_data_and_no_secret(leaver, basic, office):
    own = client_for(leaver).get("/account/data/")
    assert [word for word in SECRETS if word not in own.text] == []
    assert [secret for secret in (leaver.password, leaver.feed_key, basic.email) if secret in own.text] == []
    assert office.get(f"/admin/accounts/user/{leaver.pk}/data/").json()["bookings"] == own.json()["bookings"]
    assert "Zanzibar" not in client_for(basic).get("/account/data/").text


def test_erasing_leaves_them_in_no_table_but_the_issued_statements(leaver, basic, office):
    assert len(tables_with(*SECRETS, "zuniga")) >= 13
    issued, amounts = list(IssuedStatement.objects.values()), set(Charge.objects.values_list("id", "amount_cents"))
    office.post(f"/admin/accounts/user/{leaver.pk}/erase/", {"username": "zuniga"})
    assert tables_with(*{*SECRETS, "zuniga"} - {"quentin@"}) == {"bookings_issuedstatement"}
    assert tables_with("quentin@") == {"mail_mail"}  # The guest is told that the meeting is off.
    assert list(IssuedStatement.objects.values()) == issued
    assert amounts < set(Charge.objects.values_list("id", "amount_cents"))
    assert Booking.objects.get(member=basic).guests == ["azuniga@example.com.ar"]
    assert Turn.objects.get().text == "Invite …, at …."
    assert office.get(f"/admin/accounts/user/{leaver.pk}/change/").status_code == 200


def test_erasing_takes_the_username_and_spares_staff(pro, staff, office):
    assert "Their username is pro" in office.post(f"/admin/accounts/user/{pro.pk}/erase/", {"username": "x"}).text
    assert "is staff" in office.post(f"/admin/accounts/user/{staff.pk}/erase/", {"username": "staff"}).text
    assert not User.objects.exclude(erased_at=None).exists()


@pytest.mark.parametrize("text", ["Can I get a copy of my personal data?", "Please erase all my data"])
def test_the_chat_points_to_both(chat, text):
    turn = chat.say(text)
    assert ([fact["kind"] for fact in turn["facts"]], turn["proposals"]) == (["account"], [])
