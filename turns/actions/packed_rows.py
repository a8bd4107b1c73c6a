"""Restoring packed rows into their game, which must be locked."""

from typing import Any

from django.db.models import Model

from diplomacy.models import Treaty
from realms.models import Game
from turns.queries.packed_rows import ID_BATCH_SIZE, unpack_rows


def restore_packed_rows(game: Game, blob: bytes) -> None:
    for model, rows in unpack_rows(game, blob).items():
        for start in range(0, len(rows), ID_BATCH_SIZE):
            _insert_batch(game, model, rows[start : start + ID_BATCH_SIZE])


def _insert_batch(game: Game, model: type[Model], rows: list[Any]) -> None:
    ids = [row.pk for row in rows]
    if model is Treaty:
        # Only treaties are mutable, so only they can already exist, in a later state.
        game.treaties.filter(pk__in=ids).delete()
    # After a backup is restored, the id of a deleted row may have been reused.
    used_ids = set(model._base_manager.filter(pk__in=ids).values_list("pk", flat=True))
    for row in rows:
        row.pk = None if row.pk in used_ids else row.pk
    model._base_manager.bulk_create(rows)
