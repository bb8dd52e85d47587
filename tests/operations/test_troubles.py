"""Each failure shows, with its cause, in doctor and on the admin's home page."""

import pytest
from django.core.management import CommandError, call_command

from reservo_site.chat import jobs
from tests.support.provider import QUOTE, Raw
from tests.support.space import facts
from tests.support.troubles import BOTH, doctor, where_shown


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ({"RESERVO_URL": "https://localhost"}, "no proxy is trusted"),
        ({"RESERVO_TRUSTED_PROXY": "10.0.0.1, caddy"}, "Cause: caddy"),
        ({"RESERVO_URL": "rooms.example.com"}, "must start with http"),
        ({"RESERVO_URL": "http://rooms.example.com"}, "RESERVO_ALLOWED_HOSTS leaves out"),
        ({"DEFAULT_FROM_EMAIL": "Acme Coworking"}, "Cause: Acme Coworking"),
    ],
)
def test_a_setting_that_cannot_work(office, settings, given, text):
    for name, value in given.items():
        setattr(settings, name, value)
    assert where_shown(text, office) == BOTH
    assert "BROKEN" in doctor()
    assert text in office.get("/admin/chat/turn/overview/").text


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Raw(400, {"error": {"message": "Your credit is too low."}}), "Your credit is too low."),
        (Raw(404, {"error": {"message": "No such model."}}), "No such model."),
        (Raw(200, b"<html>", {"Content-Type": "text/html"}), "Unreadable answer"),
    ],
)
def test_a_model_that_keeps_failing(chat, llm, office, clock, answer, cause):
    llm.override = answer
    assert [chat.say(QUOTE)["trace"]["fallback"] for _ in range(3)][2] == "outage"
    llm.override = None
    assert where_shown(cause, office) == BOTH
    clock.shift(31)
    chat.say(QUOTE)
    assert where_shown(cause, office) == []


@pytest.mark.django_db(transaction=True)
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # The SDK's, from half a client.
@pytest.mark.parametrize(("port", "proxy", "cause"), [("9x", "", "bad host or port"), ("9", "socks4", "proxy URL")])
def test_a_client_that_cannot_be_made(chat, llm, office, settings, monkeypatch, port, proxy, cause):
    settings.RESERVO_MODEL_URL = f"http://127.0.0.1:{port}"
    if proxy:
        monkeypatch.setenv("all_proxy", f"{proxy}://127.0.0.1:9")
    assert [facts(chat.say(QUOTE), "quote", "price_cents") for _ in range(2)] == [[6000]] * 2
    assert where_shown(cause, office) == BOTH


def test_a_failing_job_until_it_works_again(office, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(vars(jobs.JOBS[0]), "work", lambda now: 1 / 0)
        with pytest.raises(CommandError, match="These jobs failed: turns"):
            call_command("run_jobs")
    assert where_shown("ZeroDivisionError", office) == BOTH
    assert where_shown("sends reminders and mail", office) == []
    call_command("run_jobs")
    assert where_shown("ZeroDivisionError", office) == []
