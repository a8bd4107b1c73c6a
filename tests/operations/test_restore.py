"""Restoring across versions of third-party apps, beside other processes, and with webhooks and feed cursors."""

import json
import shutil
import sqlite3
from contextlib import closing

import psycopg
import pytest
import zstandard

from operations.actions.restoring import continue_event_numbers
from realms.actions.events import PendingEvent, record_events
from realms.models import Event, Game
from realms.queries.events import iterate_events
from tests.support.installation import Installation
from tests.support.worlds import make_unit, make_world_file

RECORD_MIGRATION_SQL = "INSERT INTO django_migrations (app, name, applied) VALUES ('{}', '9999_later', '2099-01-01');"
HOLD_CONNECTION_SCRIPT = "import time; Game.objects.count(); print('connected', flush=True); time.sleep(600)"
INSERT_ACCESS_LOG_SQL = """
INSERT INTO axes_accesslog (user_agent, username, http_accept, path_info, attempt_time, session_hash)
VALUES ('', 'ann', '', '/', '2031-01-01', '');
"""


@pytest.fixture(scope="module")
def source_installation(tmp_path_factory, migrated_home):
    """An installation with one game, game master and webhook. Tests only copy it."""
    installation = Installation(tmp_path_factory.mktemp("source"))
    shutil.copytree(migrated_home, installation.home)
    world_file = make_world_file([make_unit("a", 3000), make_unit("b", 2000, "defensive")], {"a b": "war"})
    installation.run_command("game", "create", installation.write_world_file(world_file), "--key", "g")
    installation.run_command("master", "add", "ann", "--game", "g")
    installation.run_command("webhook", "add", "http://127.0.0.1:9/", "--kind", "rolled_back")
    return installation


@pytest.fixture
def write_backup(source_installation, tmp_path):
    """A function that writes a backup of `source_installation`, modified by an SQL script, and returns its path."""

    def write_modified_backup(script=""):
        database_path, backup_path = tmp_path / "modified.sqlite3", tmp_path / "modified.backup"
        shutil.copy(source_installation.home / "realmwar.sqlite3", database_path)
        with closing(sqlite3.connect(database_path)) as database:
            database.executescript(script)
        backup_path.write_bytes(b"realmwar backup 1\n" + zstandard.compress(database_path.read_bytes()))
        return backup_path

    return write_modified_backup


def execute_sql(installation, statement):
    with closing(sqlite3.connect(installation.home / "realmwar.sqlite3")) as database, database:
        return database.execute(statement).fetchall()


def count_rows(installation, *tables):
    return [execute_sql(installation, f"SELECT count(*) FROM {table}")[0][0] for table in tables]


def test_backup_from_newer_third_party_apps_is_restored(sqlite_installation, write_backup):
    script = "".join(RECORD_MIGRATION_SQL.format(app) for app in ("axes", "knox", "auth")) + INSERT_ACCESS_LOG_SQL
    script += "CREATE TABLE axes_later (id integer); ALTER TABLE knox_authtoken ADD COLUMN later text;"
    result = sqlite_installation.run_command("restore", write_backup(script))
    row_counts = count_rows(sqlite_installation, "realms_game", "auth_user", "knox_authtoken", "axes_accesslog")
    assert row_counts == [1, 1, 1, 1]
    assert "newer django-axes" in result.stdout


def test_backup_from_older_axes_is_restored(sqlite_installation, write_backup):
    script = (
        "DROP TABLE axes_accessattemptexpiration; DELETE FROM django_migrations WHERE app = 'axes' AND name > '001';"
    )
    sqlite_installation.run_command("restore", write_backup(script + INSERT_ACCESS_LOG_SQL))
    assert count_rows(sqlite_installation, "realms_game", "axes_accesslog") == [1, 1]


def test_incompatible_login_records_are_omitted_with_a_notice(sqlite_installation, write_backup):
    script = (
        RECORD_MIGRATION_SQL.format("axes")
        + INSERT_ACCESS_LOG_SQL
        + "ALTER TABLE axes_accesslog DROP COLUMN path_info;"
    )
    notices = sqlite_installation.run_json_command("restore", write_backup(script))["notices"]
    assert count_rows(sqlite_installation, "realms_game", "knox_authtoken", "axes_accesslog") == [1, 1, 0]
    assert "login records were not restored" in notices[0]


@pytest.mark.parametrize(
    ("script", "expected_message"),
    [
        (
            RECORD_MIGRATION_SQL.format("knox") + "ALTER TABLE knox_authtoken RENAME COLUMN expiry TO expires_at;",
            "has no column knox_authtoken.expiry; upgrade django-rest-knox first",
        ),
        (RECORD_MIGRATION_SQL.format("axes") + RECORD_MIGRATION_SQL.format("later_app"), "upgrade realmwar first"),
    ],
    ids=["renamed-token-column", "unknown-app"],
)
def test_unreadable_backup_is_refused_naming_the_package(sqlite_installation, write_backup, script, expected_message):
    assert expected_message in sqlite_installation.run_command("restore", write_backup(script), status=2).stderr
    assert count_rows(sqlite_installation, "realms_game") == [0]


def test_database_migrated_by_newer_axes_accepts_a_restore(postgres_installation, write_backup):
    with psycopg.connect(postgres_installation.env["DATABASE_URL"]) as database:
        database.execute("CREATE TABLE axes_later (attempt_id integer REFERENCES axes_accessattempt)")
    assert len(postgres_installation.run_json_command("restore", write_backup())["games"]) == 1


@pytest.mark.parametrize("installation_fixture", ["sqlite_installation", "postgres_installation"])
def test_replace_is_refused_while_a_process_is_connected_and_reuses_no_event_number(
    request, installation_fixture, write_backup
):
    installation, backup_path = request.getfixturevalue(installation_fixture), write_backup()
    installation.run_command("restore", backup_path)
    installation.run_command("schedule", "g", "--every", "12h")
    process = installation.start_command("shell", "-c", HOLD_CONNECTION_SCRIPT)
    installation.wait_for_output(process, "connected")

    assert "stop the servers" in installation.run_command("restore", backup_path, "--replace", status=2).stderr
    assert list(installation.home.glob("replaced-*")) == []

    installation.kill_all_processes()
    installation.run_command("restore", backup_path, "--replace")
    events = [row["fields"] for row in json.loads(installation.run_command("dumpdata", "realms.event").stdout)]
    # The first restore skipped 10**9 numbers. The replaced database then used two, for `restored` and the schedule.
    assert [(event["number"], event["kind"]) for event in events] == [(1, "game_created"), (10**9 + 4, "restored")]


def test_restored_webhook_is_disabled_unless_it_was_enabled_in_this_database(sqlite_installation, write_backup):
    backup_path = write_backup()
    assert "realmwar webhook enable 1" in sqlite_installation.run_command("restore", backup_path).stdout
    sqlite_installation.run_command("restore", backup_path, "--replace")
    assert [webhook["enabled"] for webhook in sqlite_installation.run_json_command("webhook", "list")["webhooks"]] == [
        False
    ]
    sqlite_installation.run_command("webhook", "enable", 1)
    assert sqlite_installation.run_json_command("restore", backup_path, "--replace")["notices"] == []
    assert execute_sql(sqlite_installation, "SELECT disabled_reason FROM operations_webhook") == [("",)]


def test_realm_cursor_from_before_a_restore_misses_and_repeats_no_event(game):
    realm = game.realms.first()
    private_event = PendingEvent("plan_kept", {}, Event.encode_audience([realm.pk]))
    record_events(game, [private_event])
    backup_counters = Game.objects.values("last_event", "last_public_event").get()
    record_events(game, [PendingEvent("schedule_changed", {})])
    cursor, _ = list(iterate_events(game, realm, 0, 100))[-1]
    with continue_event_numbers():
        game.events.filter(number__gt=backup_counters["last_event"]).delete()
        Game.objects.update(**backup_counters)
    game.refresh_from_db()
    record_events(game, [private_event])
    assert [event.kind for _, event in iterate_events(game, realm, cursor, 100)] == ["restored", "plan_kept"]
