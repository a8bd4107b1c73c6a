"""Bulk reads and writes in raw SQL. Except in `delete_rows`, a call is one query for any number of rows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import orjson
from django.core.exceptions import EmptyResultSet
from django.db import connection, models, transaction
from django.db.models import Model, QuerySet

ColumnValues = Mapping[str, Sequence[Any]]
"""Values by field name. A foreign key's values are ids."""

_IDS_PER_DELETE = 10_000
_ROWS_PER_STATEMENT = 250
"""In SQLite, the overhead of a statement exceeds the cost of a row."""


@contextmanager
def read_transaction() -> Iterator[None]:
    """Run the enclosed queries on one database snapshot, without blocking writers."""
    connection.ensure_connection()
    if connection.in_atomic_block or (connection.vendor == "sqlite" and connection.connection.in_transaction):
        yield
    elif connection.vendor == "sqlite":
        # `transaction.atomic()` would take the write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                connection.connection.rollback()
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield


def read_columns(queryset: QuerySet[Any], field_names: Sequence[str]) -> list[Sequence[Any]]:
    """Return one sequence per field. Django's converters are skipped, so SQLite returns booleans as 0 and 1."""
    try:
        sql, parameters = queryset.values_list(*field_names).query.sql_with_params()
    except EmptyResultSet:
        return [()] * len(field_names)
    return _fetch_columns(queryset.model, field_names, sql, parameters)


def read_columns_where(model: type[Model], field_names: Sequence[str], **filter_values: int) -> list[Sequence[Any]]:
    """Like `read_columns`, for the rows that match `filter_values`, ordered by id.

    It builds no queryset, which would cost more than a small read.
    """
    return _fetch_columns(
        model,
        field_names,
        _build_select_sql(model, tuple(field_names), tuple(filter_values)),
        list(filter_values.values()),
    )


@cache
def _build_select_sql(model: type[Model], field_names: tuple[str, ...], filter_names: tuple[str, ...]) -> str:
    columns = ", ".join(_quote_column_name(model, field_name) for field_name in field_names)
    conditions = " AND ".join(f"{_quote_column_name(model, field_name)} = %s" for field_name in filter_names)
    return f"SELECT {columns} FROM {_quote_table_name(model)} WHERE {conditions} ORDER BY id"


def _fetch_columns(
    model: type[Model], field_names: Sequence[str], sql: str, parameters: Sequence[Any]
) -> list[Sequence[Any]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        columns: list[Sequence[Any]] = list(zip(*cursor.fetchall(), strict=True)) or [()] * len(field_names)
    for index, field_name in enumerate(field_names):
        if isinstance(_get_field(model, field_name), models.JSONField) and any(columns[index]):
            columns[index] = [text and orjson.loads(text) for text in columns[index]]
    return columns


def insert_rows(model: type[Model], columns: ColumnValues, **shared_values: Any) -> None:
    """Insert `columns`. `shared_values` holds non-JSON fields that have the same value in every row."""
    row_count = len(next(iter(columns.values())))
    if not row_count:
        return
    shared_columns = {
        field_name: [_get_field(model, field_name).get_db_prep_save(value, connection)] * row_count
        for field_name, value in shared_values.items()
    }
    values = _prepare_columns(model, {**columns, **shared_columns})
    target = f"{_quote_table_name(model)} ({', '.join(values)})"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            select_sql, batches = _batch_parameters(list(values.values()))
            cursor.executemany(f"INSERT INTO {target} {select_sql}", batches)
        else:
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in zip(*values.values(), strict=True):
                    copy.write_row(row)


def _batch_parameters(columns: Sequence[Sequence[Any]]) -> tuple[str, list[list[Any]]]:
    """Return a SQLite SELECT of one batch of rows, and the parameters of each batch.

    The last batch is padded with NULLs, which the LIMIT removes.
    """
    column_count, batch_size, batches = len(columns), min(len(columns[0]), _ROWS_PER_STATEMENT), []
    for start in range(0, len(columns[0]), batch_size):
        row_count = min(batch_size, len(columns[0]) - start)
        batch: list[Any] = [None] * (batch_size * column_count) + [row_count]
        for index, column in enumerate(columns):
            batch[index : row_count * column_count : column_count] = column[start : start + row_count]
        batches.append(batch)
    placeholders = ", ".join([f"({', '.join(['%s'] * column_count)})"] * batch_size)
    return f"SELECT * FROM (VALUES {placeholders}) LIMIT %s", batches


def update_rows(model: type[Model], ids: Sequence[int], columns: ColumnValues) -> None:
    if not ids:
        return
    table, values = _quote_table_name(model), _prepare_columns(model, columns)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            assignments = ", ".join(f"{column} = new.column{index}" for index, column in enumerate(values, 2))
            select_sql, batches = _batch_parameters([ids, *values.values()])
            cursor.executemany(
                f"UPDATE {table} SET {assignments} FROM ({select_sql}) AS new WHERE id = new.column1", batches
            )
        else:
            assignments = ", ".join(f"{column} = new.{column}" for column in values)
            array_placeholders = ", ".join(
                f"%s::{_get_field(model, field_name).cast_db_type(connection)}[]" for field_name in ("id", *columns)
            )
            source = f"unnest({array_placeholders}) AS new (id, {', '.join(values)})"
            array_parameters = [_to_array_parameter(column) for column in (ids, *values.values())]
            cursor.execute(
                f"UPDATE {table} SET {assignments} FROM {source} WHERE {table}.id = new.id", array_parameters
            )


def delete_rows(model: type[Model], ids: Sequence[int]) -> None:
    """Delete the rows with `ids` and their dependents, in a few queries per `_IDS_PER_DELETE` ids."""
    for start in range(0, len(ids), _IDS_PER_DELETE):
        model._default_manager.filter(pk__in=ids[start : start + _IDS_PER_DELETE]).only("pk").delete()


def _get_field(model: type[Model], field_name: str) -> "models.Field[Any, Any]":
    field = model._meta.get_field(field_name)
    assert isinstance(field, models.Field)
    return field


def _quote_table_name(model: type[Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


@cache
def _quote_column_name(model: type[Model], field_name: str) -> str:
    return connection.ops.quote_name(str(_get_field(model, field_name).column))


def _prepare_columns(model: type[Model], columns: ColumnValues) -> dict[str, Sequence[Any]]:
    """Key `columns` by quoted column name, and encode JSON. For SQLite, booleans become 0 and 1, which bind faster."""
    prepared_columns = {}
    for field_name, values in columns.items():
        field = _get_field(model, field_name)
        if isinstance(field, models.JSONField):
            values = [None if value is None else orjson.dumps(value).decode() for value in values]
        elif isinstance(field, models.BooleanField) and not field.null and connection.vendor == "sqlite":
            values = list(map(int, values))
        prepared_columns[_quote_column_name(model, field_name)] = values
    return prepared_columns


def _to_array_parameter(values: Sequence[Any]) -> Any:
    """Return a PostgreSQL array parameter. For numbers, orjson builds the literal many times faster than psycopg."""
    if isinstance(values[0], int | float):
        return f"{{{orjson.dumps(values).decode()[1:-1]}}}"
    return list(values)
