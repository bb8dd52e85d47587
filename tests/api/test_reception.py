from tests.support.space import at, book


def times(start, end, room="Focus"):
    return {"room": room, "start": at(start).isoformat(), "end": at(end).isoformat()}


def search(chat, **query):
    return chat.client.get("/api/v1/search/", {"minutes": 120, **query})


def test_a_search_gives_priced_options_or_else_the_nearest(chat, basic):
    book(basic, "Studio", "03-04 12:00", "17:00")
    afternoon = {"first": "2027-03-04", "last": "2027-03-04", "not_before": "12:00", "not_after": "18:00", "people": 6}
    found = search(chat, **afternoon).json()
    best = {**times("03-04 12:00", "03-04 14:00", "Boardroom"), "price_cents": 12800}
    assert ({key: found["options"][0][key] for key in best}, found["nearest"]) == (best, [])
    found = search(chat, room="Studio", **afternoon).json()
    nearest = {**times("03-04 17:00", "03-04 19:00", "Studio"), "price_cents": 6400}
    assert (found["options"], {key: found["nearest"][0][key] for key in nearest}) == ([], nearest)


def test_the_cheapest_may_be_later_than_the_earliest(chat, basic):
    book(basic, "Focus", "03-02 10:00", "20:00")
    best = [search(chat, **query).json()["options"][0] for query in ({}, {"cheapest": "true"})]
    assert [(option["room"], option["start"][5:16]) for option in best] == [
        ("Studio", "03-02T09:45"),
        ("Focus", "03-03T08:00"),
    ]


def test_a_search_that_cannot_succeed_says_why(chat):
    queries = {
        "past": {"first": "0001-01-01"},
        "too_far": {"first": "9999-12-31"},
        "too_short": {"not_before": "15:00", "not_after": "12:00"},
        "too_long": {"minutes": 10**20},
        "capacity": {"people": 99},
        "unknown_room": {"room": "Attic"},
    }
    assert [search(chat, **query).json()["reason"] for query in queries.values()] == list(queries)


def test_a_series_is_proposed_without_the_dates_that_are_taken(chat, pro, basic):
    book(basic, "Focus", "03-17 10:00", "11:00")
    body = {**times("03-03 10:00", "03-03 11:00"), "every": 2, "title": "Stand-up"}
    assert list(chat.post("bookings/series/", body).json()["errors"]) == ["count"]
    answer = chat.post("bookings/series/", {**body, "count": 3}).json()
    assert [(entry["date"], entry["reason"]) for entry in answer["skipped"]] == [("2027-03-17", "taken")]
    assert (answer["proposal"]["dates"], pro.bookings.count()) == (["2027-03-03", "2027-03-31"], 0)
    chat.post(f"proposals/{answer['proposal']['id']}/confirm/")
    assert [(b.starts_at, b.title) for b in pro.bookings.order_by("id")] == [
        (at("03-03 10:00"), "Stand-up"),
        (at("03-31 10:00"), "Stand-up"),
    ]


def test_guests_are_booked_then_edited_through_a_proposal(chat):
    body = {**times("03-03 10:00", "03-03 11:00"), "title": "Pitch", "guests": ["Ana@Example.org"]}
    made = chat.post("bookings/", body).json()
    assert made["guests"] == ["ana@example.org"]
    edit = f"bookings/{made['id']}/edit/"
    assert "“bo@”" in chat.post(edit, {"guests": ["bo@"]}).json()["detail"]
    assert chat.post(edit, {"guests": [None]}).json()["errors"] == {"guests": ["This field may not be null."]}
    proposal = chat.post(edit, {"guests": []}).json()
    assert (proposal["action"], proposal["title"], proposal["guests"]) == ("edit", "Pitch", [])
    chat.post(f"proposals/{proposal['id']}/confirm/")
    assert chat.client.get(f"/api/v1/bookings/{made['id']}/").json() == {**made, "guests": []}
