import json
import sqlite3
from contextlib import closing

import psycopg
import pytest
import zstandard
from django.db import connection

from operations.backups.files import create_backup, open_backup
from operations.backups.scratch import create_scratch_directory
from realmwar.core.errors import ConflictError, ValidationError
from tests.support.servers import wait_until

CREATE_GAMES_SCRIPT = "from tests.formats.games import create_sample_games; create_sample_games()"


def _is_restore_event(row):
    return row["model"] == "realms.event" and row["fields"]["kind"] == "restored"


def _exclude_restore_events(rows):
    """Return `rows` without what a restore changes on purpose: its events, and the games' event counters."""
    counters = {"last_event": None, "last_public_event": None}
    return [
        row | {"fields": row["fields"] | counters} if row["model"] == "realms.game" else row
        for row in rows
        if not _is_restore_event(row)
    ]


def test_a_round_trip_through_postgres_keeps_every_row_while_a_writer_holds_the_lock(
    sqlite_installation, postgres_installation, tmp_path
):
    sqlite_backup, postgres_backup = tmp_path / "sqlite.backup", tmp_path / "postgres.backup"
    sqlite_installation.run_command("shell", "-c", CREATE_GAMES_SCRIPT)
    rows = _dump_rows(sqlite_installation)
    _execute_sql(sqlite_installation, "UPDATE sqlite_sequence SET seq = 900 WHERE name = 'realms_realm'")
    with closing(sqlite3.connect(sqlite_installation.home / "realmwar.sqlite3")) as writer:
        writer.execute("UPDATE realms_game SET name = 'uncommitted'")
        sqlite_installation.run_command("backup", sqlite_backup)
    assert sqlite_backup.stat().st_mode & 0o077 == 0

    postgres_installation.run_command("restore", sqlite_backup, "--keep-webhooks")
    assert _exclude_restore_events(_dump_rows(postgres_installation)) == _exclude_restore_events(rows)
    with psycopg.connect(postgres_installation.env["DATABASE_URL"]) as writer:
        writer.execute("UPDATE realms_game SET name = 'uncommitted'")
        postgres_installation.run_command("backup", postgres_backup)
        writer.rollback()
    digests = [
        [turn["digest"] for turn in installation.run_json_command("turn", "war", "--count", 2)["turns"]]
        for installation in (sqlite_installation, postgres_installation)
    ]
    assert digests[0] == digests[1]

    _execute_sql(sqlite_installation, "DELETE FROM sqlite_sequence")
    assert "add --replace" in sqlite_installation.run_command("restore", postgres_backup, status=2).stderr
    assert sqlite_installation.run_json_command("restore", postgres_backup, "--replace")["replaced"].startswith(
        str(sqlite_installation.home / "replaced-")
    )
    replaced_rows = _dump_rows(sqlite_installation)
    # Each of the two restores records one event in each of the two games.
    assert sum(map(_is_restore_event, replaced_rows)) == 4
    assert _exclude_restore_events(replaced_rows) == _exclude_restore_events(rows)
    # The ids of deleted realms are not reused.
    assert _execute_sql(sqlite_installation, "SELECT seq FROM sqlite_sequence WHERE name = 'realms_realm'") == [(900,)]


def test_a_backup_does_not_overwrite_a_file_by_default(tmp_path):
    (tmp_path / "old").write_text("original")
    with pytest.raises(ConflictError, match="exists already"):
        create_backup(tmp_path / "old")
    assert (tmp_path / "old").read_text() == "original"


def test_a_forced_backup_does_not_overwrite_the_database(tmp_path, monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "NAME", tmp_path / "realmwar.sqlite3")
    with pytest.raises(ConflictError, match="own files"):
        create_backup(tmp_path / "realmwar.sqlite3", overwrite=True)


@pytest.mark.parametrize(("command", "killing_function"), [("backup", "os.fsync"), ("restore", "files.migrate_backup")])
def test_a_killed_backup_or_restore_leaves_no_copy_of_the_secrets(sqlite_installation, command, killing_function):
    sqlite_installation.run_command("backup", "complete.backup")
    script = f"""
import os, pathlib
from operations.backups import files
{killing_function} = lambda *_: os.killpg(0, 9)
if {command == "backup"}:
    files.create_backup(pathlib.Path("new.backup"))
files.open_backup(pathlib.Path("complete.backup"), pathlib.Path.cwd()).__enter__()
"""
    assert sqlite_installation.start_command("shell", "-c", script).wait() == -9
    wait_until(
        lambda: not list(sqlite_installation.directory.glob(".*")),
        "the scratch directory's deletion",
        timeout_seconds=10,
    )
    assert [path.name for path in sqlite_installation.directory.glob("*.backup")] == ["complete.backup"]


def test_stale_scratch_directories_are_deleted_unless_the_parent_is_in_use(tmp_path):
    with create_scratch_directory(tmp_path) as active_directory:
        for name in (f"{active_directory.name}0", ".realmwar-unrelated"):
            (tmp_path / name).mkdir()
        with create_scratch_directory(tmp_path):
            assert active_directory.exists()
    with create_scratch_directory(tmp_path):
        pass
    assert [path.name for path in tmp_path.iterdir()] == [".realmwar-unrelated"]


def _execute_sql(installation, statement):
    with closing(sqlite3.connect(installation.home / "realmwar.sqlite3")) as database, database:
        return database.execute(statement).fetchall()


def _dump_rows(installation):
    """Use `dumpdata`, which covers every model and shares no code with the backup."""
    rows = json.loads(installation.run_command("dumpdata", "--all").stdout)
    return sorted(rows, key=lambda row: (row["model"], str(row["pk"])))


@pytest.mark.parametrize(
    ("corrupt_content", "message"),
    [
        (lambda content: b"", "is not a realmwar backup"),
        (lambda content: b"format: 1\n", "is not a realmwar backup"),
        (lambda content: content.replace(b"backup 1", b"backup 2"), "was made by a later release"),
        (lambda content: content[:-9], "is truncated"),
        (lambda content: content[:-1] + bytes([content[-1] ^ 1]), "is damaged"),
    ],
)
def test_a_corrupt_backup_is_refused_with_its_cause(tmp_path, corrupt_content, message):
    content = b"realmwar backup 1\n" + zstandard.ZstdCompressor(write_checksum=True).compress(b"rows" * 100)
    (tmp_path / "backup").write_bytes(corrupt_content(content))
    with pytest.raises(ValidationError, match=message), open_backup(tmp_path / "backup", tmp_path):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["backup"]


def test_a_backup_from_a_later_release_is_refused(sqlite_installation):
    _execute_sql(
        sqlite_installation, "INSERT INTO django_migrations VALUES (9999, 'turns', '9999_to_come', '2099-01-01')"
    )
    sqlite_installation.run_command("backup", "later.backup")
    assert "upgrade realmwar first" in sqlite_installation.run_command("restore", "later.backup", status=2).stderr
