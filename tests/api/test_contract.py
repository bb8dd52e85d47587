import json

import pytest
from django.core.management import call_command
from django.test import Client

from reservo_site.chat.intake import accept_message
from tests.support.space import NOW, Chat, at, book, offer

BODY = {"room": "Focus", "start": at("03-03 10:00").isoformat(), "end": at("03-03 13:00").isoformat()}


def test_a_turn_has_its_facts_and_its_trace(chat):
    turn = chat.say("Cotiza Focus pro 3h. ¿Qué pasa si no llego?")
    sender, receiver = turn["trace"]["runs"]
    assert (turn["language"], turn["trace"]["pattern"], turn["trace"]["model_calls"]) == ("es", "handoff", 5)
    assert [fact["kind"] for fact in turn["facts"]] == ["quote", "policy", "fee"]
    assert sender["handoff"]["context"] == {"room": "Focus", "tier": "pro", "minutes": 180, "price_cents": 6000}
    assert [block["type"] for said in receiver["history"] for block in said["content"]] == [
        "text",
        "text",
        "tool_use",
        "tool_result",
        "text",
    ]
    assert chat.client.get(f"{turn['url']}trace/").json() == turn["trace"]
    assert chat.client.get(f"/api/v1/conversations/{chat.id}/turns/").json()["results"] == [turn]


def test_posting_a_booking_gives_201_then_409_or_400(chat):
    made = chat.post("bookings/", BODY)
    assert made.status_code == 201
    assert made.json().items() >= {**BODY, "price_cents": 6000, "fee_cents": 0, "status": "confirmed"}.items()
    taken = chat.post("bookings/", BODY)
    assert (taken.status_code, len(taken.json()["alternatives"])) == (409, 3)
    assert chat.post("bookings/", {**BODY, "room": "Attic"}).json()["reason"] == "unknown_room"
    assert chat.post("bookings/", {**BODY, "end": at("03-03 23:00").isoformat()}).status_code == 400


def test_confirming_repeats_harmlessly_and_is_409_once_it_cannot_be_done(chat, basic):
    other = Chat(basic)
    mine, theirs = (one.say("Book Focus tomorrow 10 to 11")["proposals"][0]["id"] for one in (chat, other))
    first, again = (chat.post(f"proposals/{mine}/confirm/") for _ in range(2))
    assert (first.status_code, first.json()["status"], again.json()) == (200, "confirmed", first.json())
    assert other.post(f"proposals/{theirs}/confirm/").status_code == 409
    assert chat.post(f"proposals/{mine}/decline/").json()["status"] == "confirmed"


def test_declining_says_so_if_the_proposal_was_already_confirmed(chat, pro):
    confirmed, pending = (proposal.pk for proposal in offer(pro, chat.id, 2).proposals.order_by("pk"))
    chat.post(f"proposals/{confirmed}/confirm/")
    late, in_time = (chat.post(f"proposals/{pk}/decline/") for pk in (confirmed, pending))
    assert (late.status_code, late.json()["status"]) == (200, "confirmed")
    assert late.json()["detail"] == "That was already confirmed, so declining it has changed nothing."
    assert (in_time.json()["status"], in_time.json()["detail"]) == ("declined", "")


def test_a_booking_is_moved_and_cancelled_through_proposals(chat, pro):
    booking = book(pro, "Studio", "03-04 10:00", "11:00")
    for route, body in (("move", BODY), ("cancel", {})):
        proposal = chat.post(f"bookings/{booking.pk}/{route}/", body).json()
        chat.post(f"proposals/{proposal['id']}/confirm/")
    (row,) = chat.client.get("/api/v1/bookings/").json()["results"]
    assert (row["room"], row["status"]) == ("Focus", "cancelled")


def test_the_read_routes(chat, basic):
    book(basic, "Focus", "03-03 10:00", "11:00")

    def get(route):
        return chat.client.get(f"/api/v1/{route}").json()

    assert [room["name"] for room in get("rooms/")["results"]] == ["Focus", "Studio", "Boardroom"]
    (quote,) = get("quotes/?room=focus&minutes=180")
    assert quote.items() >= {"room": "Focus", "tier": "pro", "minutes": 180, "price_cents": 6000}.items()
    assert get("availability/?room=Focus&date=2027-03-03")[0]["free"] == [["08:00", "10:00"], ["11:00", "20:00"]]
    assert get("bookings/")["results"] == []


def test_lists_are_paginated(chat, pro):
    for _ in range(55):
        pro.conversations.create()
    first = chat.client.get("/api/v1/conversations/").json()
    assert (len(first["results"]), len(chat.client.get(first["next"]).json()["results"])) == (50, 6)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        pytest.param('{"text": " "}', 400, "blank", id="empty"),
        pytest.param(json.dumps({"text": "a" * 2001}), 400, "2000", id="long"),
        pytest.param('{"text": "a\\u0007b"}', 400, "control characters", id="control"),
        pytest.param('{"text": "a\\u0000b"}', 400, "Null", id="null"),
        pytest.param('{"text": "\\ud800"}', 400, "Surrogate", id="surrogate"),
        pytest.param('{"text": ', 400, "JSON parse error", id="broken"),
        pytest.param("[1]", 400, "dictionary", id="list"),
        pytest.param("[" * 100_000, 400, "nested", id="deep"),
        pytest.param('{"text": ' + "[" * 500 + "]" * 500 + "}", 400, "valid string", id="nested"),
        pytest.param(b'{"text": "\xff"}', 400, "JSON parse error", id="not UTF-8"),
        pytest.param(json.dumps({"text": "a" * 300_000}), 413, "too large", id="oversized"),
    ],
)
def test_bad_input_gets_its_cause(chat, body, status, cause):
    response = chat.client.post(f"/api/v1/conversations/{chat.id}/turns/", body, "application/json")
    assert response.status_code == status
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("charset", ["zlib", "rot13", "utf-16"])
def test_a_wrong_charset_is_a_400(chat, charset):
    kind = f"application/json; charset={charset}"
    assert chat.client.generic("POST", f"/api/v1/conversations/{chat.id}/turns/", b"{}", kind).status_code == 400


def test_the_rate_limit_is_each_members_own(chat, basic, settings, clock):
    settings.RESERVO_TURNS_PER_MINUTE = 2
    assert [chat.send("hello").status_code for _ in range(3)] == [201, 201, 429]
    assert Chat(basic).send("hello").status_code == 201
    clock.shift(61)
    assert chat.send("hello").status_code == 201


def test_a_retry_with_the_same_key_runs_once(chat, pro):
    first, again = (chat.send("Book Focus tomorrow 10 to 11", idempotency_key="k1").json() for _ in range(2))
    assert (again, pro.proposals.count()) == (first, 1)
    assert chat.send("Something else", idempotency_key="k1").status_code == 409


def test_the_schema_is_valid_and_its_page_needs_no_cdn(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    page = Client().get("/api/v1/docs/").text
    assert "swagger-ui-bundle.js" in page
    assert "//" not in page


def test_an_error_may_repeat_half_a_surrogate_pair(chat):
    answer = chat.post(f"turns/{chat.say('hello')['id']}/feedback/", '{"feedback": "\\ud800"}')
    assert (answer.status_code, list(answer.json()["errors"])) == (400, ["feedback"])


def test_feedback_waits_for_the_answer(chat, pro):
    turn, _ = accept_message(member=pro, conversation=None, text="hello", now=NOW)
    assert chat.post(f"turns/{turn.pk}/feedback/", {"feedback": "down"}).status_code == 409
