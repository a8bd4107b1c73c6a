"""Excluding other processes from the database during a restore."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, connection, transaction

from realmwar.core.errors import ConflictError

_SELECT_OTHER_BACKENDS = """
SELECT pid FROM pg_stat_activity
WHERE datname = current_database() AND usename = current_user AND backend_type = 'client backend'
    AND pid <> pg_backend_pid()
"""
_IN_USE_MESSAGE = (
    "another process is connected to the database{}; stop the servers, workers and beat, then restore again"
)


@contextmanager
def require_exclusive_access() -> Iterator[None]:
    """Raise ConflictError if another process is connected, and block those that connect later.

    A table lock alone is not enough: a request or a turn in progress would apply the old ids to the restored rows.
    """
    with _lock_sqlite_file() if connection.vendor == "sqlite" else _lock_postgres_database():
        yield


def lock_all_tables() -> None:
    """Lock until the end of the current transaction. On SQLite, the transaction already holds the write lock."""
    if connection.vendor == "postgresql":
        tables = connection.introspection.django_table_names(only_existing=True, include_views=False)
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {', '.join(map(connection.ops.quote_name, sorted(tables)))}")


@contextmanager
def _lock_postgres_database() -> Iterator[None]:
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute(_SELECT_OTHER_BACKENDS)
            backend_pids = [str(pid) for (pid,) in cursor.fetchall()]
        if backend_pids:
            raise ConflictError(_IN_USE_MESSAGE.format(f" (PostgreSQL backend pid {', '.join(backend_pids)})"))
        lock_all_tables()
        yield


@contextmanager
def _lock_sqlite_file() -> Iterator[None]:
    """In WAL mode every open connection holds a shared file lock, which conflicts with the exclusive locking mode."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA busy_timeout=1000")
            cursor.execute("PRAGMA locking_mode=EXCLUSIVE")
            try:
                cursor.execute("BEGIN EXCLUSIVE")
            except OperationalError as error:
                if getattr(error.__cause__, "sqlite_errorname", None) != "SQLITE_BUSY":
                    raise
                raise ConflictError(_IN_USE_MESSAGE.format("")) from None
            # The file lock outlasts the transaction, inside which the backup's VACUUM INTO could not run.
            cursor.execute("COMMIT")
        yield
    finally:
        connection.close()
