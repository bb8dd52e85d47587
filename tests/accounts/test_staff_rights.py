"""What staff who are not superusers cannot do, whatever rights they have."""

import pytest
from django.contrib.auth.models import Group, Permission

from reservo_site.accounts.models import User
from reservo_site.mail.models import Mail
from tests.support.space import client_for

MEMBERS = "/admin/accounts/user/"
NO_PLAN = {"membership-TOTAL_FORMS": 0, "membership-INITIAL_FORMS": 0}


@pytest.fixture
def clerk(space):
    clerk = User.objects.create_user("clerk", is_staff=True)
    clerk.user_permissions.set(Permission.objects.all())
    return client_for(clerk)


@pytest.fixture(params=[{"is_staff": True}, {"is_superuser": True}], ids=["staff", "superuser"])
def colleague(request, space):
    return User.objects.create_user("colleague", "colleague@example.com", "a long phrase", **request.param)


def test_a_staff_account_can_be_seen_and_not_touched(clerk, colleague):
    before = User.objects.values().get(pk=colleague.pk)
    forms = {
        "password": dict.fromkeys(["password1", "password2"], "another phrase"),
        "change": {"username": "colleague", "email": "clerk@example.com", **NO_PLAN},
        "end": {"last_day": "2027-03-01", "end": "2027-03-01 []"},
        "erase": {"username": "colleague"},
        "delete": {"post": "yes"},
    }
    answers = {page: clerk.post(f"{MEMBERS}{colleague.pk}/{page}/", form).status_code for page, form in forms.items()}
    assert answers == dict.fromkeys(forms, 403)
    assert clerk.get(f"{MEMBERS}{colleague.pk}/data/").status_code == 403
    clerk.post(MEMBERS, {"action": "delete_selected", "_selected_action": colleague.pk, "post": "yes"})
    assert User.objects.values().get(pk=colleague.pk) == before
    page = clerk.get(f"{MEMBERS}{colleague.pk}/change/").text
    assert "Only superusers" in page
    assert [text for text in (colleague.password, "../password/", "/erase/", "/data/", "/end/") if text in page] == []


def test_staff_are_left_out_of_invitations(clerk, colleague, pro):
    chosen = {"action": "send_invitations", "_selected_action": [colleague.pk, pro.pk]}
    assert "Only superusers" in clerk.post(MEMBERS, chosen, follow=True).text
    assert [mail.recipient for mail in Mail.objects.all()] == [pro.email]


def test_only_a_superuser_gives_rights(clerk, office):
    member = User.objects.create_user("ana")
    form = {"username": "ana", "name": "Ana", "is_staff": "on", "is_superuser": "on", **NO_PLAN}
    form |= {"groups": Group.objects.get().pk, "user_permissions": Permission.objects.get(codename="change_user").pk}

    def saved_by(client):
        client.post(f"{MEMBERS}{member.pk}/change/", form)
        member.refresh_from_db()
        return member.name, member.is_staff, member.is_superuser, member.groups.count(), member.user_permissions.count()

    assert saved_by(clerk) == ("Ana", False, False, 0, 0)
    assert saved_by(office) == ("Ana", True, True, 1, 1)


def test_staff_cannot_promote_themselves(clerk):
    form = {"username": "clerk", "is_superuser": "on", **NO_PLAN}
    assert clerk.post(f"{MEMBERS}{User.objects.get(username='clerk').pk}/change/", form).status_code == 403


@pytest.mark.parametrize("page", ["", "add/", "{}/change/", "{}/delete/"])
def test_groups_are_for_superusers(clerk, office, page):
    address = "/admin/auth/group/" + page.format(Group.objects.get().pk)
    assert (clerk.get(address).status_code, office.get(address).status_code) == (403, 200)
