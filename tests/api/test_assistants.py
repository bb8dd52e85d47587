"""An assistant's token only reads and proposes."""

import re
from importlib import import_module

import pytest
from django.apps import apps
from django.test import Client

from reservo_site.accounts.models import ApiToken
from reservo_site.bookings.models import Proposal
from reservo_site.chat.models import StaffReply
from reservo_site.mcp.tools import call
from tests.support.space import book, client_for, offer

STAY = {"room": "Focus", "start": "2027-03-05T10:00:00+01:00", "end": "2027-03-05T11:00:00+01:00"}


def holder(member, **form):
    token = client_for(member).post("/account/token/", form, follow=True).context["new_token"]
    return Client(headers={"Authorization": f"Token {token}"})


def connect(client):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    return client.post("/mcp", ping, "application/json", headers={"Accept": "application/json"}).status_code


def book_with(client):
    return client.post("/api/v1/bookings/", STAY, "application/json").status_code


@pytest.fixture
def assistant(pro, settings):
    settings.RESERVO_MCP = True
    return holder(pro, holder="assistant")


def test_every_route_that_writes_is_refused_but_those_that_propose(assistant):
    paths = assistant.get("/api/v1/schema/?format=json").json()["paths"]
    open_to_it = {
        path.removeprefix("/api/v1/")
        for path, methods in paths.items()
        for method in methods.keys() - {"get"}
        if assistant.generic(method.upper(), re.sub(r"{\w+}", "1", path)).status_code != 403
    }
    assert open_to_it == {
        "bookings/series/",
        *(f"bookings/{{id}}/{to}/" for to in ("move", "cancel", "edit", "release")),
    }


def test_it_can_neither_confirm_its_proposal_nor_say_yes(assistant, pro, chat):
    booking = book(pro, "Focus", "03-04 10:00", "11:00")
    proposal = assistant.post(f"/api/v1/bookings/{booking.pk}/cancel/").json()
    offer(pro, chat.id, 1)
    for route in (f"proposals/{proposal['id']}/confirm/", f"conversations/{chat.id}/turns/"):
        refusal = assistant.post(f"/api/v1/{route}", {"text": "yes"}, "application/json")
        assert (refusal.status_code, refusal.json()["code"]) == (403, "assistant_token")
    assert [proposal.status for proposal in Proposal.objects.all()] == ["pending", "pending"]


def test_a_reply_that_only_the_assistant_has_read_is_still_news_to_the_member(assistant, pro, chat):
    turn = offer(pro, chat.id, 1)
    StaffReply.objects.create(turn=turn, text="On my way")
    before = list(StaffReply.objects.values())
    for route in (f"turns/{turn.pk}/", f"conversations/{chat.id}/turns/"):
        assert "On my way" in assistant.get(f"/api/v1/{route}").text
    assert list(StaffReply.objects.values()) == before


def test_a_program_has_a_token_of_its_own_that_books(assistant, pro):
    program = holder(pro)
    assert (connect(assistant), book_with(assistant), book_with(program)) == (200, 403, 201)
    client_for(pro).post("/account/token/revoke/", {"holder": "assistant"})
    assert (connect(assistant), program.get("/api/v1/bookings/").status_code) == (401, 200)


def test_a_programs_token_that_is_given_to_an_assistant_becomes_the_assistants(assistant, pro):
    program = holder(pro)
    assert (connect(program), book_with(program), connect(assistant)) == (200, 403, 401)


def test_upgrading_leaves_to_assistants_the_tokens_that_have_made_mcp_calls(pro, basic, clock):
    call(basic, "get_plan", {})  # With an earlier token.
    clock.shift(60)
    used, unused = holder(pro), holder(basic)
    call(pro, "get_plan", {})
    import_module("reservo_site.accounts.migrations.0005_tokens_in_assistants_hands").leave_to_assistants(apps, None)
    assert (book_with(used), book_with(unused)) == (403, 201)


def test_an_assistants_token_can_be_revoked_while_mcp_is_off(assistant, pro, settings):
    settings.RESERVO_MCP = False
    assert "Revoke the token" in client_for(pro).get("/account/").text


def test_a_token_for_nobody_known_is_refused(pro):
    assert client_for(pro).post("/account/token/", {"holder": "robot"}).status_code == 400
    assert not ApiToken.objects.exists()
