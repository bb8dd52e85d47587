import io
from contextlib import nullcontext
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command

from reservo_site.operations.backups import back_up_nightly
from reservo_site.operations.database import back_up
from reservo_site.operations.troubles import checks
from reservo_site.privacy.erasure import erase_member
from tests.support.space import NOW, at, book

pytestmark = [pytest.mark.sqlite_only, pytest.mark.django_db(transaction=True)]


@pytest.fixture(autouse=True)
def folder(settings, tmp_path, space):
    settings.DATA_DIR, settings.RESERVO_BACKUP_DIR, settings.RESERVO_BACKUPS_KEPT = tmp_path, tmp_path / "backups", 2
    return settings.RESERVO_BACKUP_DIR


def test_one_backup_is_made_each_night_and_only_old_ones_of_ours_go(folder):
    folder.mkdir()
    (folder / "mine.sqlite3").touch()
    for moment in ("03-02 03:00", "03-03 03:10", "03-04 12:00", "03-05 02:59"):
        back_up_nightly(now=at(moment))
    assert sorted(file.stem for file in folder.iterdir()) == ["mine", "nightly-2027-03-03", "nightly-2027-03-04"]


def test_doctor_warns_until_there_is_a_recent_one(clock):
    assert checks()["backup"].test().verdict == "note"
    back_up_nightly(now=NOW)
    assert checks()["backup"].test().verdict == "ok"
    clock.shift(timedelta(days=2))
    assert "no recent backup" in checks()["backup"].test().text


@pytest.mark.parametrize(
    ("is_terminal", "typed", "flags", "left"),
    [(True, "no", [], 1), (True, "", [], 1), (True, "yes", [], 0), (False, "", [], 1), (False, "", ["--no-input"], 0)],
)
def test_restore_says_what_is_lost_and_needs_a_yes_or_no_input(
    pro, basic, tmp_path, monkeypatch, is_terminal, typed, flags, left
):
    back_up(file := tmp_path / "copy.sqlite3")
    book(pro, "Focus", "03-03 10:00", "11:00")
    erase_member(member=basic, by=None, now=NOW)
    keyboard, output = io.StringIO(typed), io.StringIO()
    keyboard.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stdin", keyboard)
    with pytest.raises(CommandError, match="Nothing was restored") if left else nullcontext():
        call_command("restore", file, *flags, stdout=output)
    assert all(text in output.getvalue() for text in ("from 2027-03-02 09:30", "New bookings: 1", f"ids {basic.pk}."))
    assert pro.bookings.count() == left


def test_a_backup_is_private_and_overwrites_nothing(tmp_path):
    call_command("backup", file := tmp_path / "copy.sqlite3")
    assert file.stat().st_mode & 0o777 == 0o600
    with pytest.raises(CommandError, match="File exists"):
        call_command("backup", file)
