"""Prepares each new connection to the default database, before any other code can use it."""

import sqlite3
import stat
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.backends.base.base import BaseDatabaseWrapper

from common.database.ownership import check_database_ownership

_WAL_TIMEOUT_SECONDS = 120
_WAL_RETRY_SECONDS = 0.05
# With these, PostgreSQL drops an unreachable client after a minute, which releases that client's locks.
# They are not startup options, because PgBouncer rejects those and they would replace PGOPTIONS.
_SET_SERVER_TCP_TIMEOUTS = """
    SELECT set_config(name, value, false)
    FROM pg_settings JOIN (
        VALUES ('tcp_keepalives_idle', '30'), ('tcp_keepalives_interval', '10'), ('tcp_keepalives_count', '3'),
               ('tcp_user_timeout', '60000')
    ) AS timeouts (name, value) USING (name)
    WHERE source = 'default'
"""

_prepared_databases: set[str] = set()


def prepare_connection(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Handle the `connection_created` signal. Raise RequestError if the database belongs to another application."""
    if connection.alias != DEFAULT_DB_ALIAS:
        return
    try:
        _prepare_database_once(connection)
    except BaseException:
        # Django would reuse an open connection without sending `connection_created` again.
        connection.close()
        raise
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(_SET_SERVER_TCP_TIMEOUTS)


def _prepare_database_once(connection: BaseDatabaseWrapper) -> None:
    database_name = str(connection.settings_dict["NAME"])
    if database_name in _prepared_databases:
        return
    check_database_ownership(connection)
    if connection.vendor == "sqlite":
        _restrict_permissions(Path(database_name))
        with connection.wrap_database_errors:
            _enable_wal(connection.connection)
    _prepared_databases.add(database_name)


def _restrict_permissions(path: Path) -> None:
    """Make a world-readable database private: it holds password hashes and the games' secrets."""
    for suffix in ("", "-wal", "-shm"):
        file_path = path.with_name(path.name + suffix)
        with suppress(OSError):
            if file_path.stat().st_mode & stat.S_IROTH:
                file_path.chmod(0o600)


def _enable_wal(connection: sqlite3.Connection) -> None:
    """Set the journal mode, which persists in the file. The PRAGMA ignores the busy timeout, so it is retried."""
    deadline = time.monotonic() + _WAL_TIMEOUT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL").fetchall()
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(_WAL_RETRY_SECONDS)
        else:
            return
