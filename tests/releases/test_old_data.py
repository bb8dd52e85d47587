"""Each release keeps a dump of its data here, and every later version must open them all.

To add one: run `demo --activity` in a new data folder, and save the database's `iterdump()` as VERSION.sql.gz.
That of commit f73f6c2 also has the harbour example, a closed month, a wait, a picture and members who wrote to staff.
"""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.processes import Space

pytestmark = pytest.mark.any_database

KEPT = {
    "accounts_user": "username, email, name",
    "bookings_booking": "member_id, room_id, starts_at, ends_at, status, price_cents, fee_cents, uid",
    "bookings_charge": "member_id, booking_id, kind, amount_cents, day",
    "bookings_policy": "slug, text_es, text_en",
    "chat_turn": "text, answer, facts",
    "agents_agentrun": "agent, task, history",
    "agents_handoff": "sender, receiver, context",
}
OPEN_PAGES = """
from django.test import Client
from reservo_site.accounts.models import User
from reservo_site.chat.models import Turn
member, staff = Client(headers={"host": "localhost"}), Client(headers={"host": "localhost"})
staff.force_login(User.objects.get(username="staff"))
for turn in Turn.objects.all():
    member.force_login(turn.member)
    print(member.get(f"/chat/{turn.conversation_id}/").status_code)
    print(staff.get(f"/admin/chat/turn/{turn.pk}/change/").status_code)
"""
CLOSE_MONTHS = """
from datetime import timedelta
from reservo_site.bookings.closing import close_month
from reservo_site.bookings.models import Booking, Charge
for month in Charge.objects.dates("day", "month"):
    close_month(month, by=None, now=Booking.objects.latest("ends_at").ends_at + timedelta(days=40))
print(all(sum(line.amount_cents for line in b.lines) == b.price_cents for b in Booking.objects.all()))
"""
READ_PARTS = """
from reservo_site.chat.models import Turn
from reservo_site.concierge.parts import as_text, read_part
for turn in Turn.objects.exclude(parts=[]):
    print(as_text([read_part(row, turn.facts) for row in turn.parts]) == turn.answer)
"""
OWED = "SELECT member_id, date(day, 'start of month'), SUM(amount_cents) FROM bookings_charge GROUP BY 1, 2"


def released(version, folder):
    (folder / "data").mkdir()
    with closing(sqlite3.connect(folder / "data/reservo.sqlite3")) as database:
        database.executescript(gzip.decompress(Path(__file__).with_name(f"{version}.sql.gz").read_bytes()).decode())
    return Space(folder)


def test_faults_stay_on_staffs_list_and_answers_keep_their_words(tmp_path):
    space = released("f73f6c2", tmp_path)
    space.run("migrate")
    messages = space.rows("SELECT topic, room, text, reply_id IS NOT NULL FROM chat_message ORDER BY id")
    assert [*map(tuple, messages)][-2:] == [
        ("fault", "Deck", "The screen in Deck is broken", 0),
        ("help", "", "I'd like to talk to a person", 1),
    ]
    assert set(space.run("shell", "-v0", "-c", READ_PARTS).split()) == {"True"}


@pytest.mark.parametrize("version", ["1.0.0", "f73f6c2"])
def test_a_releases_data_opens_whole(version, tmp_path):
    space = released(version, tmp_path)

    def contents():
        return {table: space.rows(f"SELECT {columns} FROM {table} ORDER BY id") for table, columns in KEPT.items()}

    before, owed = contents(), {tuple(row) for row in space.rows(OWED) if row[2]}
    space.run("migrate")
    assert all(before.values())
    assert contents() == before
    rights = space.rows("SELECT codename FROM auth_permission p JOIN auth_group_permissions ON permission_id = p.id")
    assert {"waive_fee", "add_block", "answer_members"} <= {name for (name,) in rights}
    assert set(space.run("shell", "-v0", "-c", OPEN_PAGES).split()) == {"200"}
    assert space.run("shell", "-v0", "-c", CLOSE_MONTHS).split() == ["True"]
    issued = space.rows("SELECT member_id, month, total_cents FROM bookings_issuedstatement WHERE total_cents <> 0")
    assert set(map(tuple, issued)) == owed
