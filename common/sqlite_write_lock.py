"""A file lock that gives SQLite writers fair access.

SQLite has no wait queue: a blocked writer only retries at intervals. A writer that runs transactions back to back, as
the sweep and pruning do, would therefore starve the others. Here a writer holds a file lock while it waits, and every
writer must acquire that lock before it begins a transaction.
"""

import fcntl
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.backends.base.base import BaseDatabaseWrapper

POLL_INTERVAL_SECONDS = 0.0005
LOCK_TIMEOUT_SECONDS = 1
"""After this time a writer proceeds without the file lock, so that a suspended holder blocks no other process."""
_WRITE_STATEMENT_PREFIXES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")


def install_write_lock(connection: BaseDatabaseWrapper, **_: Any) -> None:
    is_default_sqlite = connection.alias == DEFAULT_DB_ALIAS and connection.vendor == "sqlite"
    if is_default_sqlite and _execute_with_write_lock not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _execute_with_write_lock)


def _execute_with_write_lock(
    execute: Callable[..., Any], sql: str, parameters: Any, many: bool, context: dict[str, Any]
) -> Any:
    connection = context["connection"]
    if connection.connection.in_transaction or not sql.startswith(_WRITE_STATEMENT_PREFIXES):
        return execute(sql, parameters, many, context)
    lock_descriptor = os.open(f"{connection.settings_dict['NAME']}.turnstile", os.O_RDONLY | os.O_CREAT, 0o666)
    try:
        _acquire_file_lock(lock_descriptor)
        return execute(sql, parameters, many, context)
    finally:
        os.close(lock_descriptor)


def _acquire_file_lock(lock_descriptor: int) -> None:
    """Poll with backoff. The fixed interval of `filelock` is too slow for short waits or too busy for long ones."""
    start_time = time.monotonic()
    while (elapsed_seconds := time.monotonic() - start_time) < LOCK_TIMEOUT_SECONDS:
        with suppress(BlockingIOError):
            return fcntl.flock(lock_descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        time.sleep(POLL_INTERVAL_SECONDS + elapsed_seconds / 10)
    return None
