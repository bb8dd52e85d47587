"""A disk with no room loses nothing, and everyone who should know is told."""

import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command

from reservo_site.operations import database
from tests.support.space import book
from tests.support.troubles import BOTH, doctor, where_shown

pytestmark = [pytest.mark.sqlite_only, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def leave_free(monkeypatch):
    return lambda size: monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=size))


@pytest.fixture
def fill_up(monkeypatch):
    """SQLite's own limit on a file's pages gives the error of a disk that fills in mid-write."""
    connect = sqlite3.connect

    def cramped(path, *args, **options):
        connection = connect(path, *args, **options)
        if connection.execute("PRAGMA page_count").fetchone() == (0,):
            connection.execute("PRAGMA max_page_count=5")
        return connection

    return lambda: monkeypatch.setattr(sqlite3, "connect", cramped)


@pytest.fixture(params=["beforehand", "in mid-write"])
def run_out_of_room(request, leave_free, fill_up):
    return fill_up if request.param == "in mid-write" else lambda: leave_free(100_000)


def test_backup_refuses_and_leaves_no_file(space, tmp_path, run_out_of_room):
    run_out_of_room()
    with pytest.raises(CommandError, match=r"Cannot create .*copy\.sqlite3: .*disk is (too )?full"):
        call_command("backup", tmp_path / "copy.sqlite3")
    assert list(tmp_path.iterdir()) == []


def test_restore_refuses_and_changes_nothing(pro, tmp_path, run_out_of_room):
    call_command("backup", tmp_path / "copy.sqlite3")
    book(pro, "Focus", "03-03 10:00", "11:00")
    live = database.live_file()
    folders = set(live.parent.glob("*/"))
    run_out_of_room()
    with pytest.raises(CommandError, match=r"Nothing was restored: .*disk is (too )?full"):
        call_command("restore", tmp_path / "copy.sqlite3", interactive=False)
    with closing(sqlite3.connect(live)) as space:
        assert space.execute("SELECT COUNT(*) FROM bookings_booking").fetchone() == (1,)
    assert set(live.parent.glob("*/")) == folders


def test_a_damaged_database_stays_until_its_replacement_is_whole(space, tmp_path, monkeypatch, leave_free):
    call_command("backup", backup := tmp_path / "live.sqlite3.bak")
    (live := tmp_path / "live.sqlite3").write_text("Damaged beyond reading. " * 50)
    monkeypatch.setattr(database, "live_file", lambda: live)
    leave_free(backup.stat().st_size // 2)
    with pytest.raises(CommandError, match="Nothing was restored"):
        database.replace_database(backup)
    assert sorted(tmp_path.iterdir()) == [live, backup]
    assert live.read_text().startswith("Damaged")
    leave_free(10**9)
    assert [file.name for file in database.replace_database(backup).iterdir()] == [live.name]
    database.check_is_a_space(live)


@pytest.mark.parametrize(
    ("free", "text", "verdict", "health"),
    [
        (0, "The disk is full", "BROKEN", (503, "disk full")),
        (20_000_000, "The disk is nearly full", "note", (200, "ok")),
    ],
)
def test_it_shows_in_health_doctor_and_today(office, leave_free, free, text, verdict, health):
    leave_free(10**10)
    assert where_shown("The disk", office) == []
    leave_free(free)
    assert where_shown(text, office) == BOTH
    assert f"{verdict:<7} disk: {text}" in doctor()
    response = office.get("/health/")
    assert (response.status_code, response.json()["status"]) == health
