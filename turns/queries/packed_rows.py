"""Serializing a game's rows to a blob. They refer to world entities by key, as a recreated entity has a new id."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Any

import orjson
from django.apps import apps
from django.db.models import Field, Model, QuerySet

from realms.models import Game
from realmwar.core.serialization import compress_payloads, decompress_blob
from turns.retention_policy import SinceTurnCondition

PACKED_ROWS_FORMAT_VERSION = 1
ID_BATCH_SIZE = 5000
_MISSING_TARGET = object()
_STORED_LABELS = {"battles.BattleReportAccess": "battles.Witness", "accounts.Invitation": "realms.Invitation"}
"""The label in a blob, for each model whose own label differs from it."""
_MODEL_LABELS = {stored_label: label for label, stored_label in _STORED_LABELS.items()}


def find_game_lookup(model: type[Model]) -> str | None:
    """Return the shortest ORM lookup from `model` to its game, or None if it belongs to no game."""
    paths, visited_models = [(model, "")], {model}
    for source_model, path in paths:
        for field in source_model._meta.concrete_fields:
            if field.related_model is Game:
                return path + field.name
            if isinstance(field.related_model, type) and field.related_model not in visited_models:
                visited_models.add(field.related_model)
                paths.append((field.related_model, f"{path}{field.name}__"))
    return None


def filter_game_rows(model: type[Model], game: Game) -> QuerySet[Any]:
    """Return the rows of `model` that belong to `game`, including undone ones."""
    return model._base_manager.filter(**{str(find_game_lookup(model)): game.pk})


def filter_rows_since_turn(
    game: Game, conditions: Mapping[type[Model], SinceTurnCondition], turn: int
) -> list[QuerySet[Any]]:
    return [
        filter_game_rows(model, game).filter(build_condition(turn)) for model, build_condition in conditions.items()
    ]


def pack_rows(querysets: list[QuerySet[Any]]) -> bytes:
    """Return the rows of `querysets` as a compressed blob, or empty bytes if there are none."""
    tables = {}
    for rows in querysets:
        label, fields = rows.model._meta.label, rows.model._meta.concrete_fields
        lookups = [f"{field.name}__key" if _is_keyed_reference(field) else field.name for field in fields]
        if values := list(rows.values_list(*lookups)):
            tables[_STORED_LABELS.get(label, label)] = {"fields": [field.name for field in fields], "rows": values}
    json_bytes = orjson.dumps(tables, default=lambda blob: b64encode(blob).decode())
    return compress_payloads([json_bytes], PACKED_ROWS_FORMAT_VERSION)[0] if tables else b""


def unpack_rows(game: Game, blob: bytes) -> dict[type[Model], list[Model]]:
    """Return unsaved rows with their former ids, and with their references resolved in the current world of `game`.

    A row that refers to a missing entity is omitted.
    """
    tables = orjson.loads(decompress_blob(blob, PACKED_ROWS_FORMAT_VERSION)) if blob else {}
    rows_by_model = {}
    for label, table in tables.items():
        model = apps.get_model(_MODEL_LABELS.get(label, label))
        fields = [model._meta.get_field(name) for name in table["fields"]]
        columns = [_decode_column(game, *pair) for pair in zip(fields, zip(*table["rows"], strict=True), strict=True)]
        names = [field.attname for field in fields]
        complete_rows = (row for row in zip(*columns, strict=True) if _MISSING_TARGET not in row)
        rows_by_model[model] = [model(**dict(zip(names, row, strict=True))) for row in complete_rows]
    return rows_by_model


def _is_keyed_reference(field: "Field[Any, Any]") -> bool:
    target_model = field.related_model
    return isinstance(target_model, type) and {"game", "key"} <= {
        target_field.name for target_field in target_model._meta.fields
    }


def _decode_column(game: Game, field: Any, values: tuple[Any, ...]) -> list[Any]:
    if field.related_model in (None, Game):
        return [field.to_python(value) for value in values]
    lookup_field, targets = "key" if _is_keyed_reference(field) else "pk", filter_game_rows(field.related_model, game)
    references, ids = list(set(values) - {None}), dict[Any, Any]({None: None})
    for start in range(0, len(references), ID_BATCH_SIZE):
        batch = references[start : start + ID_BATCH_SIZE]
        ids.update(targets.filter(**{f"{lookup_field}__in": batch}).values_list(lookup_field, "pk"))
    return [ids.get(value, _MISSING_TARGET) for value in values]
