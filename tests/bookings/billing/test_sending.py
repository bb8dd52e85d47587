"""Who gets a statement, and sending it again."""

from datetime import date
from io import StringIO

import pytest
from django.contrib.auth.models import Permission
from django.core.management import call_command

from reservo_site.accounts.models import User
from reservo_site.bookings.billing.ledger import post_adjustment
from reservo_site.bookings.billing.month_closing import close_month
from reservo_site.bookings.models import IssuedStatement
from reservo_site.bookings.staff.leavers import end_membership
from reservo_site.mail.models import Mail
from tests.support.space import NOW, at, client_for

MARCH, APRIL = date(2027, 3, 1), at("04-01 09:00")


@pytest.fixture
def owner(people):
    people.owner.email = "owner@example.com"
    people.owner.save()
    return people.owner


def charge(payer, day=MARCH):
    post_adjustment(payer=payer, amount_cents=500, reason="Locker", by=None, now=NOW, day=day)


def leave(*members):
    for member in members:
        end_membership(member=member, last_day=date(2027, 3, 31), by=None, now=APRIL)


def recipients():
    return sorted(Mail.objects.values_list("recipient", flat=True))


def test_a_leaver_gets_their_last_statement_with_no_link_that_they_cannot_open(people):
    charge(people.dora)
    leave(people.dora)
    close_month(MARCH, by=None, now=APRIL)
    mail = Mail.objects.get()
    assert (mail.recipient, "Total: $5.00" in mail.body, "http" in mail.body) == ("dora@example.com", True, False)


def test_a_statement_that_waits_to_be_sent_outlasts_the_membership(people):
    charge(people.dora)
    close_month(MARCH, by=None, now=APRIL)
    leave(people.dora)
    assert recipients() == ["dora@example.com"]


def test_the_superusers_are_asked_to_pass_on_the_statement_of_a_company_with_no_manager(people, owner):
    charge(people.marta.membership.company)
    leave(people.marta)
    close_month(MARCH, by=None, now=APRIL)
    assert recipients() == ["owner@example.com"]
    assert "Example Marine has no manager" in Mail.objects.get().body


def test_a_company_that_has_left_gets_its_last_statement_through_its_manager(people, owner):
    charge(company := people.marta.membership.company)
    leave(*User.objects.filter(membership__company=company))
    close_month(MARCH, by=None, now=APRIL)
    assert recipients() == ["marta@example.com"]


@pytest.fixture
def page(people):
    charge(people.dora)
    close_month(MARCH, by=None, now=APRIL)
    Mail.objects.all().delete()
    return f"/admin/bookings/issuedstatement/{IssuedStatement.objects.get().pk}/change/"


@pytest.mark.parametrize(("typed", "sent_to"), [("", "dora@example.com"), ("books@example.org", "books@example.org")])
def test_a_statement_is_sent_again_to_its_payer_or_to_any_address(owner, page, typed, sent_to):
    assert f"on its way to {sent_to}" in client_for(owner).post(page, {"address": typed}, follow=True).text
    assert (recipients(), "Total: $5.00" in Mail.objects.get().body) == ([sent_to], True)


def test_sending_again_needs_an_address_and_the_right_to_close_a_month(people, owner, page):
    User.objects.filter(pk=people.dora.pk).update(email="")
    assert "valid email address" in client_for(owner).post(page, {"address": "books"}).text
    assert "required" in client_for(owner).post(page, {"address": ""}).context["form"].errors["address"][0]
    reader = User.objects.create_user("reader", is_staff=True)
    reader.user_permissions.add(Permission.objects.get(codename="view_issuedstatement"))
    assert "Send again" not in client_for(reader).get(page).text
    assert (client_for(reader).post(page, {"address": "books@example.org"}).status_code, recipients()) == (403, [])


def test_closing_names_the_earlier_months_that_have_lines_and_are_open(people, owner, clock):
    for day in (date(2026, 10, 31), date(2026, 12, 1), date(2027, 2, 28), MARCH):
        charge(people.dora, day)
    close_month(date(2026, 12, 1), by=None, now=NOW)
    clock.move_to(APRIL.timestamp())
    warning = "Earlier months are still open: October 2026 and February 2027."
    preview = "/admin/bookings/issuedstatement/close/?month="
    assert warning in client_for(owner).get(preview + "2027-03").text
    assert "still open" not in client_for(owner).get(preview + "2026-10").text
    for options in (["--dry-run"], []):
        call_command("close_month", "2027-03", *options, stdout=StringIO(), stderr=(said := StringIO()))
        assert warning in said.getvalue()
