import pytest

from reservo_site.bookings.models import Policy
from reservo_site.chat.models import Turn
from reservo_site.review.teaching import question_in
from tests.support.space import facts

STUDENTS, SHOWERS, OFF_TOPIC = "Is there a student discount?", "Do you have showers?", "What is the capital of France?"
TEXTS = {"title_en": "More", "text_en": "Ask at reception.", "title_es": "Más", "text_es": "Pregunta en recepción."}


def teach(office, turn, slug=None):
    policy = Policy.objects.get(slug=slug).pk if slug else ""
    question = office.get(f"/admin/chat/turn/{turn['id']}/change/").context["question"]
    return office.post(f"/admin/chat/turn/{turn['id']}/teach/", {"question": question, "policy": policy})


def teach_a_new_policy(office, turn):
    address = teach(office, turn).url
    examples = office.get(address).context["adminform"].form["examples"].value()
    assert office.post(address, {**TEXTS, "slug": "zz-more", "examples": examples}).status_code == 302


def cited(chat, question):
    return facts(chat.say(question), "policy", "slug")


def uncovered(office):
    return [question for question, _ in office.get("/admin/chat/turn/overview/").context["questions"]]


@pytest.mark.parametrize(
    "question",
    [STUDENTS, OFF_TOPIC, "¿Hacéis descuento a estudiantes?", "Can I book a massage?", "¿Quién ganó el partido?"],
)
def test_a_taught_example_wins_at_once(chat, office, question):
    turn = chat.say(question)
    teach_a_new_policy(office, turn)
    assert cited(chat, question) == ["zz-more"]


def test_the_latest_lesson_wins_over_an_earlier_one(chat, office):
    turn = chat.say(STUDENTS)
    for slug in ("parking-policy", "wifi-policy"):
        teach(office, turn, slug)
        assert cited(chat, STUDENTS) == [slug]
    teach_a_new_policy(office, turn)
    assert cited(chat, STUDENTS) == ["zz-more"]


def test_uncovered_questions_include_the_off_topic_and_omit_the_taught(chat, office):
    chat.say("do you have showers")
    showers, off_topic = chat.say(SHOWERS), chat.say(OFF_TOPIC)
    assert facts(showers, "unanswered", "cause") + facts(off_topic, "unanswered", "cause") == ["no_policy", "outside"]
    assert uncovered(office) == [OFF_TOPIC, SHOWERS]
    teach(office, showers, "parking-policy")
    assert uncovered(office) == [OFF_TOPIC]
    teach_a_new_policy(office, off_topic)
    assert uncovered(office) == []


def test_teach_offers_the_next_part_of_a_message_once_the_first_is_taught(space):
    turn = Turn(facts=[{"kind": "unanswered", "part": part} for part in (SHOWERS, STUDENTS)])
    assert question_in(turn) == SHOWERS
    Policy.objects.filter(slug="wifi-policy").update(examples=SHOWERS)
    assert question_in(turn) == STUDENTS
