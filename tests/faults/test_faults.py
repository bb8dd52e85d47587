"""Real processes under races, kills and outages. `make soak` has more racers and more kills."""

import itertools
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import httpx2
import psycopg
import pytest

from tests.support.environment import SOAK
from tests.support.processes import HTTP, Member, wait_until
from tests.support.space import MADRID

pytestmark = pytest.mark.processes

SLOTS_A_DAY = 24
KILLS = 20 if SOAK else 2
LEDGER = """SELECT b.id, b.price_cents, COUNT(c.id), SUM(c.amount_cents) FROM bookings_booking b
            LEFT JOIN bookings_charge c ON c.booking_id = b.id GROUP BY b.id, b.price_cents"""
RUNNING = "SELECT id FROM chat_turn WHERE status = 'running'"
UNFINISHED = "SELECT id FROM chat_turn WHERE status IN ('queued', 'running')"


def day(ahead):
    return (datetime.now(MADRID) + timedelta(days=ahead)).date().isoformat()


def request_for(number):
    """A half hour that no other number asks for."""
    slot, room = divmod(number, 3)
    ahead, half_hours = divmod(slot, SLOTS_A_DAY)
    start = f"{8 + half_hours // 2:02}:{half_hours % 2 * 30:02}"
    return f"Book {('Focus', 'Studio', 'Boardroom')[room]} on {day(2 + ahead % 170)} at {start} for 30 minutes"


def assert_one_charge_each(space):
    assert all((count, total) == (1, price) for _, price, count, total in space.rows(LEDGER))


def assert_killed_workers_are_cleared_and_reported(space, last_worker):
    last_worker.kill()
    last_worker.wait()
    with psycopg.connect(space.environment["DATABASE_URL"]) as database:
        database.execute("UPDATE procrastinate_workers SET last_heartbeat = now() - interval '1 minute'")
    space.run("run_jobs")
    assert space.rows("SELECT id FROM procrastinate_jobs WHERE status = 'doing'") == []
    told = space.run("doctor", check=False)
    assert all(text in told for text in ("a worker was killed", "No worker is running"))


def test_of_many_members_who_confirm_overlapping_slots_through_two_processes_one_gets_the_room(deployment):
    tokens = deployment.with_members(64 if SOAK else 16)
    servers = [deployment.serve("--threads", "32") for _ in range(2)]
    members = [Member(token, servers[number % 2]) for number, token in enumerate(tokens)]
    for round_ in range(5 if SOAK else 1):
        times = itertools.cycle(["10:00 to 11:00", "10:30 to 11:30", "10:15 to 12:00"])
        proposals = [
            m.say(f"Book Studio on {day(3 + round_)} from {next(times)}")["proposals"][0]["id"] for m in members
        ]
        start = threading.Barrier(len(members))

        def confirm(member, proposal, start=start):
            start.wait()
            return member.post(f"proposals/{proposal}/confirm/")

        with ThreadPoolExecutor(len(members)) as pool:
            answers = list(pool.map(confirm, members, proposals))
        assert Counter(answer.status_code for answer in answers) == {200: 1, 409: len(members) - 1}
        assert all(answer.json()["alternatives"] for answer in answers if answer.status_code == 409)
        assert len(deployment.rows(LEDGER)) == round_ + 1
    assert_one_charge_each(deployment)


@pytest.mark.slow
@pytest.mark.parametrize("deployment", ["postgresql"], indirect=True)
def test_web_processes_share_the_rate_limit(deployment):
    deployment.environment["RESERVO_TURNS_PER_MINUTE"] = "3"
    (token,) = deployment.with_members(1)
    members = [Member(token, deployment.serve()) for _ in range(2)] * 3
    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(lambda member: member.post(member.open_conversation(), {"text": "hello"}), members)
    assert Counter(answer.status_code for answer in answers) == {201: 3, 429: 3}


class Crowd:
    """Members who keep booking by chat, retrying with the same key, and who note what was acknowledged."""

    def __init__(self, members):
        self.members, self.numbers, self.stopping = members, itertools.count(), threading.Event()
        self.messages, self.booked, self.statuses = [], [], Counter()

    def __enter__(self):
        self.pool = ThreadPoolExecutor(len(self.members))
        self.jobs = [self.pool.submit(self.keep_booking, member) for member in self.members]
        return self

    def __exit__(self, *error):
        self.stopping.set()
        for job in self.jobs if error[0] is None else []:
            job.result()

    def insist(self, send):
        def attempt():
            with suppress(httpx2.TransportError):
                answer = send()
                self.statuses[answer.status_code] += 1
                assert answer.status_code != 503 or "database" in answer.json()["detail"]
                return answer.is_success and answer.json()

        return wait_until(attempt, seconds=120, pause=0.25)

    def say(self, member, route, text, key):
        turn = self.insist(lambda: member.post(route, {"text": text}, Prefer="respond-async", Idempotency_Key=key))
        self.messages.append(turn["id"])

        def finished():
            polled = self.insist(lambda: member.get(f"turns/{turn['id']}/"))
            return polled["status"] not in ("queued", "running") and polled

        return wait_until(finished, seconds=120, pause=0.15)

    def keep_booking(self, member):
        route = f"conversations/{self.insist(lambda: member.post('conversations/'))['id']}/turns/"
        while not self.stopping.is_set():
            number = next(self.numbers)
            for proposal in self.say(member, route, request_for(number), f"ask-{number}")["proposals"]:
                if number % 2:
                    self.insist(lambda id_=proposal["id"]: member.post(f"proposals/{id_}/confirm/"))
                    self.booked.append(number)
                elif self.say(member, route, "yes", f"yes-{number}")["answer"].startswith("Booked"):
                    self.booked.append(number)

    def wait_for_progress(self):
        wanted = len(self.booked) + 3
        wait_until(lambda: len(self.booked) >= wanted or [job.result() for job in self.jobs if job.done()], seconds=120)

    def check(self, space):
        wait_until(lambda: not space.rows(UNFINISHED))
        assert sorted(self.messages) == [row[0] for row in space.rows("SELECT id FROM chat_turn ORDER BY id")]
        assert len(space.rows(LEDGER)) == len(self.booked)
        assert_one_charge_each(space)
        assert 500 not in self.statuses, space.log.read_text()[-3000:]


@pytest.mark.slow
@pytest.mark.parametrize("deployment", ["sqlite", "workers", "postgresql"], indirect=True)
def test_what_was_acknowledged_survives_sigkill_once_and_no_turn_spins(deployment, provider):
    # The provider's small talk is no answer to a request, so each turn waits for it and then falls back.
    provider.delay_seconds = 0.1
    deployment.environment |= provider.settings("openai")
    tokens, chance = deployment.with_members(4), random.Random(1)
    server = deployment.serve()
    worker = deployment.has_workers and deployment.start("worker")
    with Crowd([Member(token, server) for token in tokens]) as crowd:
        kills = hits = 0
        while kills < KILLS or (not hits and kills < 20):  # A kill may fall between two turns.
            crowd.wait_for_progress()
            time.sleep(chance.random() / 5)
            (worker or server).kill()
            (worker or server).wait()
            kills, hits = kills + 1, hits + len(deployment.rows(RUNNING))
            if worker:
                worker = deployment.start("worker")
            else:
                server = deployment.serve(port=server.port)
        crowd.wait_for_progress()
    crowd.check(deployment)
    assert deployment.rows("SELECT id FROM chat_turn WHERE attempts > 1"), "No kill hit a running turn."
    wait_until(lambda: len(deployment.rows("SELECT id FROM mail_mail WHERE attempts > 0")) == len(crowd.booked))
    if worker:
        assert_killed_workers_are_cleared_and_reported(deployment, worker)


@pytest.mark.slow
@pytest.mark.parametrize("deployment", ["postgresql", "workers"], indirect=True)
def test_a_database_restart_gives_clear_errors_and_needs_no_restart_of_ours(deployment, postgres):
    tokens = deployment.with_members(4)
    server = deployment.serve()
    if deployment.has_workers:
        deployment.start("worker")
    with Crowd([Member(token, server) for token in tokens]) as crowd:
        for _ in range(3):
            crowd.wait_for_progress()
            postgres.stop()
            try:
                assert HTTP.get(f"{server.url}/health/").status_code == 503
                wait_until(lambda: crowd.statuses[503])
            finally:
                postgres.start()
        crowd.wait_for_progress()
    crowd.check(deployment)
    assert [process.poll() for process in deployment.processes] == [None] * len(deployment.processes)


@pytest.mark.slow
@pytest.mark.parametrize("deployment", ["sqlite"], indirect=True)
def test_a_backup_taken_under_load_is_whole_and_comes_back(deployment, tmp_path):
    tokens = deployment.with_members(3)
    server = deployment.serve()
    with Crowd([Member(token, server) for token in tokens]) as crowd:
        crowd.wait_for_progress()
        at_least = len(crowd.booked)
        deployment.run("backup", "copy.sqlite3")
        crowd.wait_for_progress()  # These may be in the copy, made before it and acknowledged after.
        crowd.wait_for_progress()
    (tmp_path / "notes.txt").write_text("Not a database, but long enough to be read as one." * 9)
    assert "is not a Reservo database" in deployment.run("restore", "notes.txt", check=False)
    deployment.run("restore", "copy.sqlite3", "--no-input")
    assert at_least <= len(deployment.rows(LEDGER)) < len(crowd.booked)
    assert_one_charge_each(deployment)
    assert crowd.members[0].get("bookings/").is_success


@pytest.mark.slow
def test_schemathesis_finds_no_500_and_no_breach_of_the_schema(deployment):
    (token,) = deployment.with_members(1)
    server = deployment.serve()
    member = Member(token, server)
    member.post(f"proposals/{member.say(request_for(0))['proposals'][0]['id']}/confirm/")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{server.url}/api/v1/schema/",
        "--checks",
        checks,
    ]
    command += ["--header", f"Authorization: Token {token}", "--seed", "1", "--max-examples", "100"]
    done = subprocess.run(command, cwd=deployment.folder, env=deployment.environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:]


@pytest.mark.slow
@pytest.mark.parametrize("deployment", ["workers"], indirect=True)
def test_evaluate_needs_no_worker(deployment):
    assert "1/1" in deployment.run("evaluate", "--limit", "1")
