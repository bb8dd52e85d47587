"""What must hold of any request, through the network and the dialogue together."""

from hypothesis import given, settings, strategies as st

from tests.support.space import Chat, book, facts, proposed

REQUESTS = st.builds(
    lambda form, room, day, hour, hours: (
        form.format(room=room, day=day, start=f"{hour}:00", end=f"{hour + hours}:00", hours=hours),
        [("book", room, f"04-{day:02} {hour}:00", f"{hour + hours}:00")],
    ),
    st.sampled_from(
        [
            "Book {room} on {day} April from {start} to {end}.",
            "Could I have {room} at {start} on April {day} for {hours} hours?",
            "Resérvame {room} el {day} de abril de {start} a {end}.",
            "Necesito {room} {hours} horas el {day} de abril a las {start}.",
        ]
    ),
    st.sampled_from(["Focus", "Studio", "Boardroom"]),
    st.integers(5, 30),
    st.integers(10, 16),
    st.integers(2, 3),
)
EARLIER = [
    "How much is Studio for 3 hours?",
    "Book Boardroom for 12 people with a projector on Friday at 2, and call it Launch",
    "Resérvame Focus los lunes de 9 a 10, cuatro semanas",
    "Move my Thursday booking to 5",
    "cancela lo del jueves",
    "no",
    "What do I have booked?",
    "Find me two hours next week",
    "¿Puedo traer al perro?",
    "book a room",
]
BEFORE = ["", "Good morning!", "My flight only lands at 7 on Monday.", "Perdona la lata, llevo 3 días sin dormir."]
AFTER = ["", "Thanks a million, Sam", "It's for the audit with Mrs Okafor.", "Mi hija cumple 6 el sábado, qué semana."]


def test_a_complete_request_reads_the_same_after_any_earlier_conversation(pro):
    book(pro, "Focus", "03-04 10:00", "11:00")

    @settings(max_examples=40)
    @given(st.lists(st.sampled_from(EARLIER), min_size=1, max_size=3), REQUESTS)
    def converse(earlier, request):
        chat, (text, wanted) = Chat(pro), request
        for message in earlier:
            chat.say(message)
        turn = chat.say(text)
        assert proposed(turn) == wanted
        assert [(one["count"], one["title"]) for one in turn["proposals"]] == [(1, "")]

    converse()


def test_talk_around_a_request_changes_no_proposal(pro):
    @settings(max_examples=60)
    @given(st.sampled_from(BEFORE), REQUESTS, st.sampled_from(AFTER))
    def converse(before, request, after):
        assert proposed(Chat(pro).say(f"{before} {request[0]} {after}")) == request[1]

    converse()


def test_no_value_that_is_asked_for_drops_out_unmentioned(pro):
    more = {
        "Invite ana@example.com.": lambda one: one["guests"] == ["ana@example.com"],
        'Call it "Budget 2028".': lambda one: one["title"] == "Budget 2028",
        "Repeat it every week, 3 times.": lambda one: one["count"] == 3,
        "We are 30 people.": lambda one: False,
        "Only if the client signs first.": lambda one: False,
    }

    @settings(max_examples=60)
    @given(REQUESTS, st.sampled_from(sorted(more)))
    def converse(request, addition):
        turn = Chat(pro).say(f"{request[0]} {addition}")
        is_mentioned = any(facts(turn, kind) for kind in ("unanswered", "question", "refusal"))
        assert all(map(more[addition], turn["proposals"]))
        assert turn["proposals"] or is_mentioned

    converse()
