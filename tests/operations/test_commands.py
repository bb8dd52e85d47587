import io
import json
import re
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command

from agents.models import Handoff
from reservo_site.bookings.mail.notices import queue_reminders
from reservo_site.bookings.models import Booking, Room
from reservo_site.chat.models import Turn
from reservo_site.concierge.builtin.network import pieces
from reservo_site.operations import checks
from tests.support.processes import Space, free_port
from tests.support.space import NOW


def printed(*arguments, **options):
    output = io.StringIO()
    call_command(*arguments, stdout=output, **options)
    return output.getvalue()


def test_ask_prints_the_answer_and_with_trace_each_agents_history(space):
    text = "Cotiza Focus pro 3h y dime la política de cancelación."
    plain, traced = printed("ask", text, member="pro"), printed("ask", text, member="pro", trace=True)
    assert "60,00" in plain
    assert "get_quote" not in plain
    assert re.search(r"booking_agent.*get_quote.*policy_agent.*get_terms", traced, re.DOTALL)


def test_the_demo_runs_again_without_changing_anything(space):
    assert not Booking.objects.exists()
    printed("demo", activity=True)
    Room.objects.filter(name="Focus").update(name="Nook")
    before = [list(table.objects.values()) for table in (Room, Booking, Turn)]
    printed("demo", activity=True)
    assert [list(table.objects.values()) for table in (Room, Booking, Turn)] == before
    assert Booking.objects.count() > 20
    assert Handoff.objects.exists()
    assert not any(queue_reminders(now=NOW + timedelta(hours=hours)) for hours in range(0, 24, 3))


def test_the_demo_keeps_out_of_a_real_space(db):
    Room.objects.create(name="Ático", seats=2, rate_cents=100)
    with pytest.raises(CommandError, match="rooms or accounts of its own"):
        printed("demo")


def test_doctor_passes_a_sound_space_and_says_how_to_mend_a_broken_one(space, llm, settings):
    assert re.search(r"^ok +database", printed("doctor"), re.MULTILINE)
    settings.RESERVO_MODEL_KEY = "another-dummy-key"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    output = io.StringIO()
    with pytest.raises(CommandError, match="To mend: mail, model"):
        call_command("doctor", stdout=output)
    assert all(remedy in output.getvalue() for remedy in ("EMAIL_URL", "RESERVO_MODEL_KEY", "fetch_encoder"))
    assert "another-dummy-key" not in output.getvalue()


def test_system_checks_name_a_bad_model_and_the_clash_with_openai_agents(settings, monkeypatch):
    assert checks.check_settings() == []
    settings.RESERVO_MODEL = "claude"
    monkeypatch.setattr(checks.metadata, "distributions", lambda name: [name])
    assert [problem.id for problem in checks.check_settings()] == ["reservo.E001", "reservo.E003"]


def test_evaluate_tells_right_from_wrong_and_leaves_the_real_database_alone(tmp_path):
    asked = {"say": "Book Focus tomorrow 10 to 11", "proposals": [{"room": "Focus", "price_cents": 2000}]}
    cases = [
        {"id": "right", "kind": "a", "turns": [asked, {"say": "yes"}], "bookings": [{"room": "Focus"}]},
        {"id": "wrong proposal", "kind": "b", "turns": [{**asked, "proposals": [{"room": "Studio"}]}]},
        {"id": "wrong write", "kind": "b", "turns": [asked, {"say": "yes"}]},
    ]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    space = Space(tmp_path)
    report = space.run("evaluate", "cases.jsonl", check=False)
    assert re.search(r"^a +1/1.*^b +0/2", report, re.MULTILINE | re.DOTALL)
    assert "Wrong proposals: 1. Wrong writes: 1." in report
    assert space.rows("SELECT name FROM sqlite_master") == []


def test_behind_a_tls_proxy_the_deployment_check_passes(tmp_path):
    settings = {"RESERVO_URL": "https://rooms.example.com", "RESERVO_TRUSTED_PROXY": "127.0.0.1"}
    settings["EMAIL_URL"] = "smtp://127.0.0.1"
    assert "no issues" in Space(tmp_path, **settings).run("check", "--deploy", "--fail-level", "WARNING")


def test_a_backup_comes_back_over_a_damaged_database(tmp_path):
    space = Space(tmp_path)
    space.with_members(1)
    space.run("backup", "copy.sqlite3")
    for file in tmp_path.glob("data/reservo.sqlite3*"):
        file.write_text("Damaged beyond reading. " * 50)
    space.run("restore", "copy.sqlite3", "--no-input")
    assert space.rows("SELECT username FROM accounts_user WHERE username LIKE 'member%'") == [("member0",)]
    assert "Damaged" in next(tmp_path.glob("data/replaced-*/reservo.sqlite3")).read_text()


def test_the_encoder_is_downloaded_at_one_commit(monkeypatch):
    asked = []
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *names, revision, local_dir: asked.append(revision))
    pieces.download_encoder()
    assert re.fullmatch(r"([0-9a-f]{40})\1\1", "".join(asked))


def test_https_binds_only_the_sites_own_host(tmp_path):
    script = """
from django.test import Client
print(Client().get("/static/none", secure=True, headers={"host": "localhost"})["Strict-Transport-Security"])
"""
    space = Space(tmp_path, RESERVO_URL="https://rooms.example.com")
    assert space.run("shell", "-v0", "-c", script) == "max-age=31536000\n"


def test_output_is_whole_even_where_the_environment_asks_for_ascii(tmp_path):
    space = Space(tmp_path, PYTHONIOENCODING="ascii")
    assert space.run("shell", "-v0", "-c", "print('Ático 10:00–11:00')") == "Ático 10:00–11:00\n"
