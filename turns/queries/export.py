"""Exporting a game as a world file."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.db.models import QuerySet

from common.bulk import read_columns, read_transaction
from diplomacy.queries import filter_open_offers, filter_pending_treaties
from realms.models import Game
from realmwar.core.schema import parse_schema
from realmwar.formats.world_files.schema import SyncConditions
from realmwar.formats.world_files.source import ExportSource, compute_pending_digest, compute_world_digest
from realmwar.formats.world_files.writer import build_world_file
from realmwar.state.geography import UNSET
from realmwar.turns.pending import PendingState
from turns.queries.world import load_game_world
from turns.table_mappings import PENDING_TABLE_MAPPINGS, IdsByTable

_TURN_COLUMNS = ("turn", "effective_turn", "last_turn")


def export_game(game: Game) -> dict[str, Any]:
    """Return a world file with the current world, the latest ruleset, `pending` and `source`, from one transaction."""
    with read_transaction():
        game = Game.objects.get(pk=game.pk)
        loaded = load_game_world(game)
        pending = _load_pending(game, loaded.ids)
    world_file = build_world_file(replace(loaded.world, pending=pending))
    source = ExportSource(
        game=game.key,
        turn=game.resolved_turn + 1,
        world_digest=compute_world_digest(loaded.world),
        pending_digest=compute_pending_digest(
            parse_schema(SyncConditions, {"pending": world_file.get("pending")}).pending
        ),
    )
    return {"format": world_file["format"], "name": world_file["name"], "source": source.model_dump()} | world_file


def _load_pending(game: Game, ids: IdsByTable) -> PendingState:
    tables = {}
    for name, mapping in PENDING_TABLE_MAPPINGS.items():
        table = mapping.build_table(
            read_columns(_select_pending_rows(game, name).order_by("pk"), [*mapping.column_types]), ids
        )
        relative_turns = {
            column_name: np.where(column == UNSET, UNSET, np.maximum(column - game.resolved_turn, 0))
            for column_name, column in table.get_columns().items()
            if column_name in _TURN_COLUMNS
        }
        tables[name] = table.replace_columns(**relative_turns)
    return PendingState(**tables)


def _select_pending_rows(game: Game, table_name: str) -> QuerySet[Any]:
    if table_name == "treaties":
        return filter_open_offers(game) | filter_pending_treaties(game)
    rows = PENDING_TABLE_MAPPINGS[table_name].model._default_manager.filter(game=game)
    return rows if table_name == "cap_locks" else rows.filter(turn__gt=game.resolved_turn)
