"""A space is backed up before it is migrated."""

import sqlite3
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command

from reservo_site.operations.database import check_is_a_space, migrate, pending_migrations

pytestmark = [pytest.mark.sqlite_only, pytest.mark.django_db(transaction=True)]


@pytest.fixture(autouse=True)
def folder(settings, tmp_path, space):
    settings.RESERVO_BACKUP_DIR = tmp_path / "backups"
    call_command("migrate", "sessions", "zero", verbosity=0)
    yield settings.RESERVO_BACKUP_DIR
    settings.RESERVO_BACKUP_DIR = tmp_path / "afterwards"
    migrate()


@pytest.mark.parametrize("upgrade", [migrate, lambda: call_command("migrate", verbosity=0)], ids=["serve", "migrate"])
def test_the_backup_holds_the_space_as_it_was(folder, upgrade):
    call_command("migrate", plan=True)
    assert not folder.exists()
    upgrade()
    upgrade()
    (backup,) = folder.iterdir()
    assert backup.name == "before-sessions.0001_initial.sqlite3"
    check_is_a_space(backup)
    with closing(sqlite3.connect(backup)) as old:
        assert old.execute("SELECT name FROM django_migrations WHERE app = 'sessions'").fetchall() == []
    assert not pending_migrations()


def test_with_no_backup_nothing_is_migrated_unless_that_is_asked_for(folder):
    folder.touch()
    with pytest.raises(CommandError, match=r"(?s)Nothing was migrated.*--no-backup"):
        migrate()
    assert pending_migrations()
    call_command("migrate", "--no-backup", verbosity=0)
    assert not pending_migrations()


def test_restoring_an_older_releases_backup_makes_no_other(folder, tmp_path):
    call_command("backup", tmp_path / "old.sqlite3")
    call_command("restore", tmp_path / "old.sqlite3", interactive=False)
    assert (pending_migrations(), folder.exists()) == ([], False)
