"""Copies every row from one database to another, preserving primary keys."""

import itertools
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connections, transaction
from django.db.models import BinaryField, Model

from realms.models import Realm

LOGIN_RECORDS_APP = "axes"
"""The app that stores lockout counters and access logs. No other app has foreign keys to them."""

_SELECT_LAST_ID_BY_VENDOR = {
    "sqlite": "SELECT seq FROM sqlite_sequence WHERE name = %s",
    "postgresql": "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))",
}


@contextmanager
def open_sqlite_database(path: Path, alias: str) -> Iterator[None]:
    """Register the temporary SQLite file `path` as the database `alias`. Writes to it are not synced to disk."""
    options = {"init_command": "PRAGMA synchronous=OFF; PRAGMA journal_mode=MEMORY"}
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    connections.settings[alias] = connections.configure_settings({"default": config})["default"]
    try:
        yield
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def migrate_database(alias: str) -> None:
    call_command("migrate", database=alias, verbosity=0, interactive=False, skip_checks=True)


def copy_all_rows(source_alias: str, target_alias: str, omitted_models: Collection[type[Model]] = ()) -> None:
    """Replace all rows of the database `target_alias` with those of `source_alias`, in one transaction.

    The tables of `omitted_models` are left empty. Foreign keys are checked at commit.
    """
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    database = connections[target_alias]
    with transaction.atomic(using=target_alias), database.cursor() as cursor:
        tables = {model._meta.db_table for model in models}
        # A newer django-axes may have left tables with foreign keys to the installed version's tables.
        tables |= {name for name in database.introspection.table_names() if name.startswith(f"{LOGIN_RECORDS_APP}_")}
        for statement in database.ops.sql_flush(no_style(), sorted(tables)):
            cursor.execute(statement)
        for model in models:
            if model not in omitted_models:
                _copy_model_rows(model, source_alias, target_alias)
        for statement in database.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
        _copy_realm_id_sequence(source_alias, target_alias)


def _copy_realm_id_sequence(source_alias: str, target_alias: str) -> None:
    """Prevent the reuse of deleted realms' ids.

    Events list their audience by realm id, so a new realm with a reused id could read the deleted realm's events.
    """
    table = Realm._meta.db_table
    with connections[source_alias].cursor() as cursor:
        cursor.execute(_SELECT_LAST_ID_BY_VENDOR[connections[source_alias].vendor], [table])
        (last_id,) = cursor.fetchone() or [None]
    if last_id:
        with connections[target_alias].cursor() as cursor:
            if connections[target_alias].vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last_id])
            else:
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last_id])


def _copy_model_rows(model: type[Model], source_alias: str, target_alias: str) -> None:
    """Insert with raw SQL, because `bulk_create` would overwrite `auto_now` and `auto_now_add` fields."""
    database, fields = connections[target_alias], model._meta.concrete_fields
    quote_name, batch_size = database.ops.quote_name, _get_batch_size(model)
    table_and_columns = (
        f"{quote_name(model._meta.db_table)} ({', '.join(quote_name(str(field.column)) for field in fields)})"
    )
    queryset = model._base_manager.using(source_alias).order_by("pk").values_list(*(field.name for field in fields))
    rows = (_prepare_row(row, fields, database) for row in queryset.iterator(batch_size))
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            while batch := list(itertools.islice(rows, batch_size)):
                cursor.executemany(f"INSERT INTO {table_and_columns} VALUES ({', '.join(['%s'] * len(fields))})", batch)
        else:
            with database.wrap_database_errors, cursor.copy(f"COPY {table_and_columns} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


def _get_batch_size(model: type[Model]) -> int:
    return 50 if any(isinstance(field, BinaryField) for field in model._meta.concrete_fields) else 5000


def _prepare_row(row: tuple[Any, ...], fields: Any, database: Any) -> list[Any]:
    return [
        value if value is None or type(value) is bytes else field.get_db_prep_save(value, database)
        for field, value in zip(fields, row, strict=True)
    ]
