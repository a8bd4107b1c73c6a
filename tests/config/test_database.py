"""The checks and settings that every connection to the database gets."""

import json
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import psycopg
import pytest

from common.database.auto_migration import MIGRATION_LOCK_ID
from tests.support.servers import wait_until

MIGRATIONS_TABLE = "CREATE TABLE django_migrations (id serial PRIMARY KEY, app text, name text, applied timestamp)"
OTHER_SITE_SCHEMA = f"{MIGRATIONS_TABLE}; CREATE TABLE shop_order (id integer)"


def run_python(installation, *arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=installation.env | environment, capture_output=True, text=True, timeout=600)


def execute_sqlite(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return [connection.execute(statement).fetchall() for statement in sql.split(";")][-1]


@pytest.mark.parametrize(
    "arguments",
    [
        ["-m", "manage", "game", "list"],
        ["-m", "manage", "migrate"],
        ["-m", "config.wsgi"],
        ["-m", "django", "migrate", "--settings=config.settings"],
    ],
    ids=" ".join,
)
def test_entry_points_refuse_the_database_of_another_site(fresh_installation, postgres, arguments):
    url = postgres.create_database()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(OTHER_SITE_SCHEMA)
        result = run_python(fresh_installation, *arguments, DATABASE_URL=url)
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
    assert sorted(tables) == [("django_migrations",), ("shop_order",)]
    assert result.returncode != 0
    assert "DATABASE_URL" in result.stderr.splitlines()[-1]
    assert "shop_order" in result.stderr.splitlines()[-1]


def test_a_site_with_only_djangos_own_tables_is_refused_and_its_file_is_unchanged(fresh_installation):
    path = fresh_installation.directory / "site.sqlite3"
    execute_sqlite(path, f"{MIGRATIONS_TABLE}; CREATE TABLE auth_user (id integer); INSERT INTO auth_user VALUES (1)")
    original_state = path.read_bytes(), path.stat().st_mode
    result = fresh_installation.run_command("flush", "--no-input", status=2, DATABASE_URL=f"sqlite:///{path}")
    assert (path.read_bytes(), path.stat().st_mode) == original_state
    assert "auth_user" in result.stderr
    assert result.stderr.count("\n") == 1


def test_an_interrupted_first_migration_continues_beside_the_tables_of_extensions(fresh_installation, postgres):
    fresh_installation.env["DATABASE_URL"] = url = postgres.create_database()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(
            "CREATE TABLE spatial_ref_sys AS SELECT 1; ALTER EXTENSION plpgsql ADD TABLE spatial_ref_sys"
        )
    script = (
        "from django.db.migrations.executor import MigrationExecutor; from django.db import connection;"
        "from config.startup import start_django; start_django(migrate=False);"
        "MigrationExecutor(connection).migrate([('auth', '0001_initial')])"
    )
    assert run_python(fresh_installation, "-c", script).returncode == 0
    assert fresh_installation.run_json_command("game", "list") == {"games": []}


def test_commands_run_on_a_database_with_unrelated_tables(sqlite_installation):
    execute_sqlite(sqlite_installation.home / "realmwar.sqlite3", "CREATE TABLE shop_order (id integer)")
    assert sqlite_installation.run_json_command("game", "list") == {"games": []}


def test_migrate_creates_a_private_sqlite_file_in_wal_mode(fresh_installation):
    fresh_installation.home.mkdir(mode=0o755)
    fresh_installation.run_command("migrate")
    path = fresh_installation.home / "realmwar.sqlite3"
    assert execute_sqlite(path, "PRAGMA journal_mode") == [("wal",)]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_an_existing_sqlite_file_is_switched_to_wal_mode(sqlite_installation):
    path = sqlite_installation.home / "realmwar.sqlite3"
    assert execute_sqlite(path, "PRAGMA journal_mode=DELETE") == [("delete",)]
    sqlite_installation.run_command("game", "list")
    assert execute_sqlite(path, "PRAGMA journal_mode") == [("wal",)]


@pytest.mark.skipif(sys.platform != "linux", reason="TCP_USER_TIMEOUT is a Linux socket option")
def test_both_ends_of_a_postgresql_connection_have_tcp_timeouts_unless_the_operator_sets_them(postgres_installation):
    script = """
import json, os, socket
from django.db import connection
cursor = connection.cursor()
cursor.execute("SELECT name, setting FROM pg_settings WHERE starts_with(name, 'tcp_')")
client = socket.socket(fileno=os.dup(connection.connection.fileno()))
print(json.dumps([client.getsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT), dict(cursor.fetchall())]))
"""
    result = postgres_installation.run_command("shell", "-v0", "-c", script, PGOPTIONS="-c tcp_keepalives_count=5")
    client_timeout_ms, server_settings = json.loads(result.stdout)
    assert client_timeout_ms == 60_000
    assert server_settings == {
        "tcp_keepalives_idle": "30",
        "tcp_keepalives_interval": "10",
        "tcp_keepalives_count": "5",
        "tcp_user_timeout": "60000",
    }


def test_migrate_runs_on_postgresql_under_the_migration_lock(postgres_installation):
    with psycopg.connect(postgres_installation.env["DATABASE_URL"], autocommit=True) as connection:
        connection.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK_ID])
        process = postgres_installation.start_command("migrate")
        count_waiters_sql = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
        wait_until(lambda: process.poll() is not None or connection.execute(count_waiters_sql).fetchone()[0], "migrate")
        assert process.poll() is None
    assert process.wait() == 0, process.log.read_text()
