"""Creates and migrates the tables on first use, so that an installation needs no setup step."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

MIGRATION_LOCK_ID = 0x7265616C6D776172
"""The key of the PostgreSQL advisory lock: "realmwar" in ASCII."""


def apply_pending_migrations() -> None:
    """Migrate the default database if necessary. Several processes may call this concurrently."""
    if _has_pending_migrations():
        with lock_migrations():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def lock_migrations() -> Iterator[None]:
    """Block until no other process is migrating the default database, and hold the lock until exit."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            from filelock import FileLock

            with FileLock(f"{connection.settings_dict['NAME']}.lock"):
                yield
        else:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK_ID])
            try:
                yield
            finally:
                # Django's commands close the connection when they finish, which releases the lock.
                if not cursor.connection.closed:
                    cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK_ID])
