"""A member's own assistant, played by the official SDK's client."""

import asyncio
from dataclasses import replace
from urllib.parse import urlsplit

import httpx2
import pytest
from django.test import Client as Browser
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError

from reservo_site.accounts.credentials import make_api_token
from reservo_site.bookings.models import Booking, Proposal, Room
from reservo_site.chat.models import Turn
from reservo_site.concierge.capability import registry
from reservo_site.mcp.tools import call, offered
from tests.support.collector import Collector
from tests.support.processes import Space, wait_until
from tests.support.space import NOW, book, client_for

FOCUS = {"room": "Focus", "date": "2027-03-03", "start": "10:00", "minutes": 60}
QUOTE = {"room": "Focus", "minutes": 180}


def connected(url, token, ask, mode="auto"):
    async def session():
        http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60)
        async with http, Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client:
            return await ask(client)

    return asyncio.run(session())


@pytest.fixture(autouse=True)
def switched_on(settings):
    settings.RESERVO_MCP = True


@pytest.fixture
def token(pro):
    return make_api_token(user=pro, holder="assistant", now=NOW)


@pytest.fixture
def assistant(live_server, token):
    return lambda ask, **options: connected(live_server.url, token, ask, **options)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_tools_are_the_registrys_with_hints_and_typed_results(assistant, mode):
    async def ask(client):
        return await client.list_tools(), await client.call_tool("get_quote", QUOTE), client.instructions

    listed, quote, instructions = assistant(ask, mode=mode)
    assert {tool.name for tool in listed.tools} == {c.tool.name for c in registry().values() if not c.chat_only}
    changing = {tool.name for tool in listed.tools if not tool.annotations.read_only_hint}
    assert changing >= {"book_room", "book_again", "move_booking", "cancel_booking", "edit_booking"}
    assert not changing & {"get_quote", "list_bookings", "search_docs"}
    assert not {"ask_member", "ask_for_person", "undo_last_change"} & {tool.name for tool in listed.tools}
    assert all("QuoteFact" in tool.output_schema["$defs"] for tool in listed.tools)
    assert quote.structured_content["facts"][0]["price_cents"] == 6000
    assert "Tuesday 2027-03-02 09:30" in instructions


def test_every_tool_fits_its_schema_and_its_hint_and_changes_no_booking(assistant, pro):
    booking = book(pro, "Studio", "03-04 10:00", "11:00")
    known = {**FOCUS, "booking_ids": [booking.pk], "title": "Plans", "query": "Can I cancel?"}
    before = list(Booking.objects.values())

    async def ask(client):  # The client checks each result against the tool's schema.
        return [
            (
                tool,
                await client.call_tool(
                    tool.name, {k: known[k] for k in known.keys() & tool.input_schema["properties"]}
                ),
            )
            for tool in (await client.list_tools()).tools
        ]

    answers = assistant(ask)
    assert [tool.name for tool, result in answers if result.is_error] == []
    proposing = {tool.name for tool, result in answers if result.structured_content["proposals"]}
    assert proposing | {"leave_waitlist", "release_room"} == {
        tool.name for tool, result in answers if not tool.annotations.read_only_hint
    }
    assert list(Booking.objects.values()) == before


def test_a_change_is_a_link_that_only_its_signed_in_member_can_confirm(assistant, token, pro, basic):
    [proposal] = assistant(lambda client: client.call_tool("book_room", FOCUS)).structured_content["proposals"]
    link, yes = urlsplit(proposal["confirm_url"]).path, {"answer": "yes"}
    assert proposal["change"]["price_cents"] == 2000
    assert "sign-in" in Browser().post(link, yes, headers={"Authorization": f"Bearer {token}"}).url
    assert (client_for(basic).post(link, yes).status_code, Booking.objects.count()) == (404, 0)
    client_for(pro).post(link, yes)
    assert Booking.objects.get().member == pro


def test_a_tool_that_is_not_offered_is_a_protocol_error(assistant):
    async def ask(client):
        with pytest.raises(MCPError) as refused:
            await client.call_tool("undo_last_change", {})
        return str(refused.value)

    assert "no such tool" in assistant(ask)


def test_a_new_capability_is_a_tool_with_no_edit(pro, monkeypatch):
    plan = registry()["plan"]
    monkeypatch.setitem(registry(), "perks", replace(plan, name="perks", tool=replace(plan.tool, name="get_perks")))
    assert "get_perks" in offered()
    assert "pro" in call(pro, "get_perks", {}).structured_content["text"]


def test_a_corrected_proposal_withdraws_the_first(pro):
    [first] = call(pro, "book_room", FOCUS).structured_content["proposals"]
    second = call(pro, "book_room", FOCUS | {"start": "15:00", "replaces": first["id"]}).structured_content
    assert second["text"].endswith(second["proposals"][0]["confirm_url"])
    assert list(Proposal.objects.order_by("id").values_list("status", flat=True)) == ["replaced", "pending"]


def test_a_booking_that_awaits_approval_is_never_called_confirmed(assistant, pro):
    Room.objects.update(needs_approval=True)
    book(pro, "Studio", "03-04 10:00", "11:00")

    async def ask(client):
        tools = {"list_bookings": {}, "get_booking": {}, "book_room": FOCUS}
        return client.instructions, [(await client.call_tool(*one)).structured_content for one in tools.items()]

    instructions, (listed, described, proposed) = assistant(ask)
    assert "`awaits_approval` is only held" in instructions
    assert listed["facts"][0]["bookings"][0]["awaits_approval"] is described["facts"][0]["awaits_approval"] is True
    assert proposed["proposals"][0]["change"]["needs_approval"] is True
    assert all("approval" in result["text"] for result in (listed, described, proposed))


def test_another_members_booking_is_out_of_reach(pro, basic):
    theirs = book(basic, "Focus", "03-04 10:00", "11:00")
    result = call(pro, "cancel_booking", {"booking_ids": [theirs.pk]}).structured_content
    assert ([fact["reason"] for fact in result["facts"]], result["proposals"]) == (["no_booking"], [])


@pytest.mark.parametrize("arguments", [{"minutes": 10**400}, {"date": "0001-01-01"}, {"room": [{"x": None}] * 5000}])
def test_absurd_arguments_are_a_tool_error(pro, arguments):
    assert call(pro, "book_room", FOCUS | arguments).is_error
    assert (Turn.objects.get().outcome, Proposal.objects.count()) == ("refused", 0)


def test_calls_and_messages_share_one_rate_limit(pro, chat, settings, clock):
    settings.RESERVO_TURNS_PER_MINUTE = 2
    results = [call(pro, "get_plan", arguments) for arguments in ({}, {"wrong": 1}, {})]
    assert [result.is_error for result in results] == [False, True, True]
    assert "too many" in results[-1].content[0].text
    assert chat.send("hello").status_code == 429
    clock.shift(61)
    assert not call(pro, "get_plan", {}).is_error


def test_good_bad_and_crashing_calls_are_traced_for_the_member_and_for_staff(pro, office, monkeypatch):
    plan = registry()["plan"]
    monkeypatch.setitem(registry(), "plan", replace(plan, tool=replace(plan.tool, function=lambda *given: 1 / 0)))
    call(pro, "book_room", FOCUS)
    bad, crashed = call(pro, "get_quote", {"minutes": "long", "\x00": "\ud800"}), call(pro, "get_plan", {})
    assert (bad.is_error, crashed.is_error, "division" in crashed.content[0].text) == (True, True, False)
    turns = list(Turn.objects.order_by("id"))
    assert [turn.outcome for turn in turns] == ["answered", "refused", "failed"]
    assert {(turn.trace.model, turn.trace.model_calls, turn.conversation) for turn in turns} == {
        ("mcp", 0, pro.conversations.get())
    }
    assert "Focus" in client_for(pro).get(turns[0].conversation.get_absolute_url()).text
    pages = [f"/admin/chat/turn/{turn.pk}/change/" for turn in turns] + ["/admin/chat/turn/overview/"]
    assert {office.get(page).status_code for page in pages} == {200}


def test_the_endpoint_wants_a_live_token_and_answers_in_the_members_language(pro, token, settings):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_quote", "arguments": QUOTE}}
    browser, bearer = client_for(pro), {"Authorization": f"Bearer {token}"}

    def post(body=request, **headers):
        return browser.post("/mcp", body, "application/json", headers={"Accept": "application/json", **headers})

    assert (post().status_code, post()["WWW-Authenticate"]) == (401, "Bearer")
    assert post(Authorization="Bearer wrong").status_code == 401
    assert post(Origin="https://elsewhere.example", **bearer).status_code == 403
    assert post("{not json", **bearer).status_code == 400
    assert browser.get("/mcp", headers=bearer).status_code == 405
    pro.language = "es"
    pro.save()
    assert "60,00" in post(**bearer).json()["result"]["structuredContent"]["text"]
    pro.is_active = False
    pro.save()
    assert post(**bearer).status_code == 401
    settings.RESERVO_MCP = False
    assert post(**bearer).status_code == 404


def test_the_account_page_and_doctor_give_the_address_only_when_it_is_on(pro, settings, doctor):
    assert "http://testserver/mcp" in client_for(pro).get("/account/").text
    assert doctor("mcp").startswith(f"ok: {len(offered())} tools are served at {settings.RESERVO_URL}/mcp")
    settings.RESERVO_MCP = False
    assert "/mcp" not in client_for(pro).get("/account/").text
    assert "Off, until RESERVO_MCP is set" in doctor("mcp")


@pytest.mark.processes
@pytest.mark.slow
def test_the_real_server_serves_calls_side_by_side_and_exports_each(tmp_path):
    async def ask(client):
        return await asyncio.gather(*(client.call_tool("get_quote", QUOTE) for _ in range(6)))

    with Collector() as collector, Space(tmp_path, RESERVO_MCP="1", RESERVO_TURNS_PER_MINUTE="4") as space:
        [token] = space.with_members(1)
        space.environment |= {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url, "OTEL_BSP_SCHEDULE_DELAY": "20"}
        results = connected(space.serve().url, token, ask)
        assert sorted(result.is_error for result in results) == [False] * 4 + [True] * 2
        wait_until(lambda: [span.name for span in collector.spans].count("execute_tool get_quote") == 4)
