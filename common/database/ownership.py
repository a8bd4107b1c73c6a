"""Refuses another application's database, which an inherited `DATABASE_URL` may name."""

from django.apps import apps
from django.db.backends.base.base import BaseDatabaseWrapper

from realmwar.core.errors import RequestError, format_value

_MARKER_TABLE = "realms_game"
_LISTED_TABLE_COUNT = 3
_SELECT_EXTENSION_TABLES = """
    SELECT relname FROM pg_class JOIN pg_depend ON classid = 'pg_class'::regclass AND objid = pg_class.oid
    WHERE deptype = 'e'
"""


def check_database_ownership(connection: BaseDatabaseWrapper) -> None:
    """Accept a database that is realmwar's, is empty, or holds only the empty tables of an unfinished migration."""
    tables = _list_tables(connection)
    if _MARKER_TABLE in tables:
        return
    own_prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    foreign_tables = [table for table in tables if not table.startswith(own_prefixes)] or [
        table for table in tables if table != "django_migrations" and _has_rows(connection, table)
    ]
    # Another process may have finished the first migration since `tables` was read.
    if foreign_tables and _MARKER_TABLE not in _list_tables(connection):
        raise RequestError(
            f"the database {format_value(str(connection.settings_dict['NAME']))} has another "
            f"application's tables, such as "
            f"{', '.join(map(format_value, foreign_tables[:_LISTED_TABLE_COUNT]))}, and was not changed; "
            "set DATABASE_URL to an empty database, or unset it"
        )


def _list_tables(connection: BaseDatabaseWrapper) -> list[str]:
    """Return the table names, except those of PostgreSQL extensions, which hosting providers preinstall."""
    with connection.cursor() as cursor:
        tables = set(connection.introspection.table_names(cursor))
        if connection.vendor == "postgresql":
            cursor.execute(_SELECT_EXTENSION_TABLES)
            tables -= {name for (name,) in cursor.fetchall()}
    return sorted(tables)


def _has_rows(connection: BaseDatabaseWrapper, table: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
        return cursor.fetchone() is not None
