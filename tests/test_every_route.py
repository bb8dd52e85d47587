"""Walks every route as people who have no right to one member's things, and finds none of them."""

import re
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import Group
from django.core.management.color import no_style
from django.db import connection
from django.test import Client
from django.urls import URLResolver, get_resolver

from reservo_site.accounts.models import User
from reservo_site.bookings.models import Booking, Proposal
from reservo_site.chat.models import Conversation, Turn
from tests.support.space import Chat, book, client_for

TITLE, WORDS = "Zanzibar merger", "Xylophone"


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


@pytest.fixture
def owner(pro, basic):
    """Its things all have one id, so that a single number fills every route."""
    with connection.cursor() as cursor:  # PostgreSQL's counters outlive each test's rollback.
        for statement in connection.ops.sequence_reset_sql(no_style(), [Booking, Conversation, Turn, Proposal]):
            cursor.execute(statement)
    booking = book(pro, "Focus", "03-04 10:00", "11:00", title=TITLE)
    chat = Chat(pro)
    turn = chat.say(f"Book Studio tomorrow 10 to 11. What if I don't show up? Do you have a {WORDS}?")
    ids = {booking.pk, chat.id, turn["id"], turn["proposals"][0]["id"]}
    return SimpleNamespace(ids=ids, turn=turn["id"], proposal=turn["proposals"][0]["id"])


def addresses(owner):
    for route in routes():
        if not route.startswith(("admin/(?P", "admin/^")):
            known = route.replace("<int:turn_id>", str(owner.turn)).replace("<int:proposal_id>", str(owner.proposal))
            yield from {"/" + re.sub(r"<[^>]+>", str(pk), known) for pk in owner.ids}


def walk(user, owner, *, posts):
    pages = {}
    for address in addresses(owner):
        client = client_for(user) if user else Client()
        for method in (client.get, client.post) if posts(address) else (client.get,):
            response = method(
                address, {"answer": "yes", "feedback": "down", "text": "hello"} if method == client.post else {}
            )
            assert response.status_code < 500, address
            pages[address] = pages.get(address, "") + response.getvalue().decode()
    return pages


def state():
    turns = Turn.objects.filter(member__username="pro").values_list("status", "feedback", "needs_review", "replies")
    return list(Booking.objects.values()), list(Proposal.objects.values()), list(turns)


def showing(pages, secret):
    return [address for address, page in pages.items() if secret in page]


def test_the_walk_does_find_the_owners_things_for_those_who_may_see_them(owner, pro, staff):
    for user in (pro, staff):
        pages = walk(user, owner, posts=lambda address: False)
        assert showing(pages, TITLE)
        assert showing(pages, WORDS)


@pytest.mark.parametrize("username", [None, "basic"])
def test_strangers_and_other_members_see_and_change_nothing(owner, username):
    before = state()
    pages = walk(User.objects.filter(username=username).first(), owner, posts=lambda address: True)
    assert (showing(pages, TITLE), showing(pages, WORDS), showing(pages, "pro@example.com")) == ([], [], [])
    assert state() == before


def test_the_front_desk_sees_bookings_and_no_conversation_or_account(owner):
    clerk = User.objects.create_user("desk", is_staff=True)
    clerk.groups.add(Group.objects.get(name="Front desk"))
    before = state()
    pages = walk(clerk, owner, posts=lambda address: not address.startswith("/admin/bookings/booking/"))
    assert all(address.startswith("/admin/bookings/booking/") for address in showing(pages, TITLE))
    assert (showing(pages, WORDS), showing(pages, "pro@example.com"), state()) == ([], [], before)
